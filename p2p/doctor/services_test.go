package doctor

import (
	"net/netip"
	"testing"

	"github.com/backtrack-game/backtrack/p2p"
)

func TestAServiceIsAProblemIfItWasNamedOrWasTheLastHope(t *testing.T) {
	named := Config{Services: p2p.Services{DHT: []string{"a"}, Mailbox: "ws://b"}}
	for name, c := range map[string]struct {
		cfg      Config
		tried    Services
		problems int
	}{
		"one of the usual two fails": {Config{}, Services{Fails, Works}, 0},
		"both do":                    {Config{}, Services{Fails, Fails}, 1},
		"the only one does":          {Config{}, Services{Untested, Fails}, 1},
		"both do, with a relay":      {Config{Relay: "r"}, Services{Fails, Fails}, 0},
		"neither was tried":          {Config{}, Services{Untested, Untested}, 0},
		"a named one fails":          {named, Services{Works, Fails}, 1},
		"two named ones do":          {named, Services{Fails, Fails}, 2},
	} {
		var r Report
		if r.judgeServices(c.cfg, c.tried); len(r.Problems) != c.problems {
			t.Errorf("%s: %+v", name, r.Problems)
		}
	}
}

func TestProbingImprovesTheForecastByOneStep(t *testing.T) {
	for nat, want := range map[NAT][2]Outlook{Cone: {MostlyDirect, Direct}, Symmetric: {OftenRelayed, MostlyDirect}} {
		r := Report{NAT: nat, Public: make([]netip.AddrPort, 1), Mapping: Mapping{Public: netip.MustParseAddrPort("10.0.0.1:1")}}
		if got := [2]Outlook{r.outlook(false), r.outlook(true)}; got != want {
			t.Errorf("%s: %v", nat, got)
		}
	}
}
