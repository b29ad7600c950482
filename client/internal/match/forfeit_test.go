package match

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestWhoeverWalksOutOfAMatchLosesItInBothRecords(t *testing.T) {
	var (
		won, lost, nothing = archive.Record{Won: 1}, archive.Record{Lost: 1}, archive.Record{}

		guestLeaves = func(_ *party, bo *goer) { bo.Leave() }
		hostLeaves  = func(p *party, _ *goer) { p.host.Leave() }
		sendsAway   = func(p *party, _ *goer) { p.must(p.host.SendAway()) }
	)
	duringAnOutage := func(end func(*party, *goer)) func(*party, *goer) {
		return func(p *party, bo *goer) {
			p.network.Filter = func(*netsim.Node, datagram.Datagram) bool { return false }
			p.network.Run(2 * time.Second)
			end(p, bo)
		}
	}
	for name, c := range map[string]struct {
		annsRounds uint32 // of the two that she needs
		end        func(*party, *goer)
		anns, bos  archive.Record
	}{
		"the guest leaves":                    {1, guestLeaves, won, lost},
		"the host leaves, though ahead":       {1, hostLeaves, lost, won},
		"the host sends the guest away":       {1, sendsAway, lost, won},
		"the winner leaves in the last pause": {2, hostLeaves, won, lost},
		"no round has been won":               {0, guestLeaves, won, lost},
		"the guest tires of an outage":        {1, duringAnOutage(guestLeaves), nothing, nothing},
		"the host frees the seat in one":      {1, duringAnOutage(sendsAway), nothing, nothing},
		"both wait one out":                   {1, duringAnOutage(func(*party, *goer) {}), nothing, nothing},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host, guest := person("Ann", Fighter(sim.Hard, 1)), person("Bo", idle{})
			host.Lobby, host.Wish = false, modes.Plan{Variant: duel.OneHit, FirstTo: 2}.Wish()
			host.Replays.Dir, guest.Replays.Dir = t.TempDir(), t.TempDir()
			p := throwParty(t, host)
			bo := p.join(guest)
			p.await("the score", func() bool {
				return bo.status.Started() && bo.status.ConfirmedWorld.Fought() && bo.status.ConfirmedWorld.Score[0] == c.annsRounds
			})
			p.network.Run(100 * time.Millisecond)
			c.end(p, bo)
			p.network.Run(time.Minute)
			p.host.finish()
			bo.finish()

			anns, bos := new(archive.Scorer).Records(t.Context(), host.Replays.Dir), new(archive.Scorer).Records(t.Context(), guest.Replays.Dir)
			if anns["Bo"] != c.anns || bos["Ann"] != c.bos {
				t.Errorf("Ann has %+v and Bo %+v, want %+v and %+v", anns, bos, c.anns, c.bos)
			}
			if len(replaysIn(t, host.Replays.Dir)) != 1 || len(replaysIn(t, guest.Replays.Dir)) != 1 {
				t.Error("one of them has no replay of it")
			}
		})
	}
}
