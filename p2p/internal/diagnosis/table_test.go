package diagnosis

import (
	"slices"
	"testing"
)

// The scenarios apply the remedies for two programs, and the NAT lab plays browsers through a relay.
func TestABrowserIsOfferedOnlyWhatABrowserCanDo(t *testing.T) {
	program, browser := Side{IPv4: true, Strict: true}, Side{IPv4: true, Browser: true}
	for name, c := range map[string]struct {
		evidence Evidence
		want     []Remedy
	}{
		"as a guest": {Evidence{Step: Punching, Mine: browser, Theirs: program}, []Remedy{HostUPnP, ForwardPort, UseWebRelay, InstallGame}},
		"as a host":  {Evidence{Step: Punching, Hosts: true, Mine: browser, Theirs: program}, []Remedy{GuestUPnP, UseWebRelay, InstallGame}},
		"no mailbox": {Evidence{Step: Looking, Mine: browser, Services: Services{Fail: true}}, []Remedy{UseWebRelay, InstallGame}},
		"no WebRTC":  {Evidence{Step: Punching, Mine: Side{Browser: true, NoWebRTC: true, NoUDP: true}}, []Remedy{UseOtherBrowser, UseWebRelay}},
	} {
		if found := Of(c.evidence); !slices.Equal(Offered(found.Message), c.want) {
			t.Errorf("%s: told %q, want %q", name, found.Message, c.want)
		}
	}
}
