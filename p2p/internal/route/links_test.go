package route

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

func TestALinkIsMadeOnlyWhereABrowserCanFollowIt(t *testing.T) {
	to, _ := invite.Parse("K7M4Q-X9P2T-8HW3C")
	keys, static := roomkey.Keys{Code: to.Code, Watch: invite.WatchCode([8]byte{})}, invite.Link{Page: "https://example.org/"}
	local := []netip.AddrPort{netip.MustParseAddrPort("203.0.113.5:7847"), netip.MustParseAddrPort("192.168.1.5:7847")}
	for name, c := range map[string]struct {
		route   Route
		relay   protocol.Admitted
		want    string
		watches bool
	}{
		"the relay's page":         {Route{RelayName: "r.example:7000", Link: static}, protocol.Admitted{WebPort: 443, ServesPage: true}, "https://r.example/#CODE@r.example:7000", true},
		"at another port":          {Route{RelayName: "r.example"}, protocol.Admitted{WebPort: 8443, ServesPage: true}, "https://r.example:8443/#CODE@r.example", true},
		"a relay with no page":     {Route{RelayName: "r.example", Link: static}, protocol.Admitted{WebPort: 443}, "https://example.org/#CODE@r.example", true},
		"a relay with only UDP":    {Route{RelayName: "r.example", Link: static, ServesPage: true, Local: local}, protocol.Admitted{}, "", false},
		"an internet code":         {Route{Extra: to.Extra, Link: static}, protocol.Admitted{}, "https://example.org/#CODE-8HW3C", false},
		"no page":                  {Route{Extra: to.Extra}, protocol.Admitted{}, "", false},
		"a static page on the LAN": {Route{Link: static, Local: local}, protocol.Admitted{}, "", false},
		"the host's own page":      {Route{ServesPage: true, Local: local}, protocol.Admitted{}, "http://192.168.1.5:7847/#CODE@192.168.1.5", true},
		"only a public address":    {Route{ServesPage: true, Local: local[:1]}, protocol.Admitted{}, "", false},
	} {
		c.route.Keys = keys
		links := c.route.Links(c.relay, reach.Internet)
		wantWatch := ""
		if c.watches {
			wantWatch = strings.Replace(c.want, "CODE", keys.Watch.String(), 1)
		}
		if links.Play != strings.Replace(c.want, "CODE", to.Code.String(), 1) || links.Watch != wantWatch {
			t.Errorf("%s: got %+v, want %s", name, links, c.want)
		}
	}
}
