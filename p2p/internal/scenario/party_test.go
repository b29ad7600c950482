package scenario

import (
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/toy/party"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// fourPlayers is a match with the largest inputs, whose effects are taken once a frame.
type fourPlayers struct {
	*p2ptest.Table[party.State, party.Pads]
	t         *testing.T
	frame     time.Duration
	views     []p2p.View[party.State] // the host's, the guest's and a spectator's
	audiences [3]party.Audience
}

const partyTicks = 1500

func newFourPlayers(t *testing.T, profile netsim.Profile, change func(*p2ptest.Setup[party.State, party.Pads])) *fourPlayers {
	t.Helper()
	game := party.Game{Ticks: partyTicks}
	setup := p2ptest.Setup[party.State, party.Pads]{
		Seed: 1, Profile: profile, Relay: &relay.Config{Games: []referee.Game{referee.For(game)}},
		Players: [2]p2p.Config[party.State, party.Pads]{{Game: game, Input: party.Restless(1)}, {Game: game, Input: party.Restless(2)}},
	}
	change(&setup)
	table, err := p2ptest.New(setup)
	if err != nil {
		t.Fatal(err)
	}
	if err := table.Meet(); err != nil {
		t.Fatal(err)
	}
	spectator, _, err := table.Watch(netip.MustParseAddrPort("192.0.2.100:1"))
	if err != nil {
		t.Fatal(err)
	}
	return &fourPlayers{Table: table, t: t, frame: rollback.TickPeriod, views: []p2p.View[party.State]{table.Players[0].Seat, table.Players[1].Seat, spectator}}
}

func (p *fourPlayers) play(d time.Duration) {
	for end := p.Net.Now().Add(d); p.Net.Now().Before(end); {
		p.Net.Run(p.frame)
		for i, view := range p.views {
			p.audiences[i].Take(view.Effects())
		}
	}
}

// finish requires one result everywhere, and that each has been told just the shots that were fired
// while they were there. All but those who came late were there from the start.
func (p *fourPlayers) finish(within time.Duration, cameLate ...int) {
	p.t.Helper()
	p.play(within)
	truth := p.views[0].State()
	if err := errors.Join(p.views[0].Err(), p.views[1].Err(), p.views[2].Err(), p.Audit()); err != nil {
		p.t.Fatal(err)
	}
	for i, view := range p.views {
		shots, saw := truth.Shots, &p.audiences[i]
		if late := i == 2 || slices.Contains(cameLate, i); late && len(saw.Certain) > len(shots)/3 {
			shots = shots[len(shots)-min(len(saw.Certain), len(shots)):]
		}
		if state := view.State(); state.Tick != partyTicks || state.Mix != truth.Mix || !saw.Saw(shots) {
			p.t.Errorf("view %d is at tick %d. Of %d shots it played %d, undid %d, was sure of %d, and had out of turn %v",
				i, state.Tick, len(shots), saw.Played, saw.Undone, len(saw.Certain), saw.Broken)
		}
	}
}

func TestTheLargestInputsAndTheirEffectsOnEveryNetwork(t *testing.T) {
	for _, profile := range netsim.Profiles() {
		for _, relayed := range []bool{false, true} {
			p := newFourPlayers(t, profile, func(s *p2ptest.Setup[party.State, party.Pads]) { s.RelayOnly[0] = relayed })
			p.finish(55 * time.Second)
			host := p.audiences[0]
			t.Logf("%s, relayed %v: %d shots played %d times, with %d stalls, at %d bytes a tick", profile.Name, relayed,
				len(host.Certain), host.Played, p.Players[0].Stats().StalledTicks, (p.Players[0].Stats().SentDirect+p.Players[0].Stats().SentRelay)/partyTicks)
			if profile.Name == "far" && host.Undone == 0 {
				t.Error("no rollback undid an effect")
			}
			// Forwarded, the worst network takes longer than the prediction limit allows for any input.
			if beyondReach := relayed && profile.Name == "awful"; !beyondReach && p.Players[0].Stats().StalledTicks > partyTicks/100 {
				t.Error("play was slowed")
			}
		}
	}
}

func TestEffectsHoldThroughSlowFramesAndAnOutage(t *testing.T) {
	p := newFourPlayers(t, netsim.Far(), func(*p2ptest.Setup[party.State, party.Pads]) {})
	p.frame = 200 * time.Millisecond
	p.play(5 * time.Second)
	p.SetDirectPath(&netsim.Profile{Loss: 1})
	p.finish(40 * time.Second)
}

func TestARepairUndoesTheEffectsOfAWrongState(t *testing.T) {
	for _, separate := range []bool{true, false} {
		p := newFourPlayers(t, netsim.WiFi(), func(s *p2ptest.Setup[party.State, party.Pads]) {
			if !separate {
				s.Relay = nil
			}
			s.Players[rollback.Guest].Tamper = func(tick rollback.Tick, state *party.State) {
				if tick%300 == 1 {
					state.Cooling = [4]int8{} // so that whoever holds the trigger fires too soon
				}
			}
		})
		p.finish(30 * time.Second)
		if repairs := p2ptest.Events[p2p.Resync](p.Players[rollback.Guest]); len(repairs) < 4 {
			t.Errorf("there were %d repairs", len(repairs))
		}
	}
}

func TestPlayersWithTheLargestInputsRejoin(t *testing.T) {
	for _, crashed := range [][]int{{0}, {1}, {0, 1}} {
		p := newFourPlayers(t, netsim.WiFi(), func(*p2ptest.Setup[party.State, party.Pads]) {})
		p.play(6 * time.Second)
		for _, player := range crashed {
			p.Kill(rollback.Player(player))
		}
		p.play(time.Second)
		for _, player := range crashed {
			if err := p.Start(rollback.Player(player)); err != nil {
				t.Fatal(err)
			}
			p.views[player], p.audiences[player] = p.Players[player].Seat, party.Audience{}
		}
		p.finish(30*time.Second, crashed...)
		if again := p2ptest.Events[p2p.Started](p.Players[crashed[0]]); len(again) != 2 || again[1].Source == "" {
			t.Errorf("after %v crashed: %+v", crashed, again)
		}
	}
}
