package doctor

import (
	"net/netip"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

func TestAServiceIsAProblemIfItWasNamedOrWasTheLastHope(t *testing.T) {
	var (
		works, fails = []rendezvous.News{{Answers: true}}, []rendezvous.News{{}}
		usual        services.Config
		chosen       = services.Config{DHT: []string{"a"}, Mailbox: "ws://b"}
		two          = services.Config{Mailbox: "ws://a", MoreMailboxes: []string{"ws://b"}}
	)
	for name, c := range map[string]struct {
		tried    triedServices
		asked    role
		problems int
	}{
		"one of the usual two fails":   {triedServices{usual, fails, works}, defaultSTUN, 0},
		"both do":                      {triedServices{usual, fails, fails}, defaultSTUN, 1},
		"the only one does":            {triedServices{usual, nil, fails}, defaultSTUN, 1},
		"both do, with a relay":        {triedServices{usual, fails, fails}, relayRole, 0},
		"neither was tried":            {triedServices{}, defaultSTUN, 0},
		"a named one fails":            {triedServices{chosen, works, fails}, defaultSTUN, 1},
		"two named ones do":            {triedServices{chosen, fails, fails}, relayRole, 2},
		"one of two mailboxes is down": {triedServices{two, nil, append(works, fails...)}, defaultSTUN, 1},
	} {
		e := newWorld(t, relayAt).examineBehind(netsim.FullCone, named(c.asked, relayAt))
		if e.services = c.tried; len(e.report().Problems) != c.problems {
			t.Errorf("%s: %+v", name, e.report().Problems)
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
