package match

import (
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A party is one host and whoever comes by its code, on a simulated network.
type party struct {
	t       *testing.T
	network *netsim.Network
	host    *goer
	comers  byte
}

// A goer is one program at a party.
type goer struct {
	*simulatedSeat
	publisher *publisher
	status    *OnlineStatus
}

func (g *goer) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	send, wake := g.simulatedSeat.Advance(now)
	g.status = g.publisher.follow(g.Seat, now)
	return send, wake
}

var partyHost = netip.MustParseAddrPort("192.0.2.1:7847")

func throwParty(t *testing.T, config OnlineConfig) *party {
	p := &party{t: t, network: netsim.New(1, netsim.Profile{RTT: 60 * time.Millisecond, Loss: 0.02})}
	config.Stay = true
	p.host = p.add(config, rollback.Host, partyHost)
	return p
}

func (p *party) join(config OnlineConfig) *goer {
	p.comers++
	addr := netip.AddrPortFrom(netip.AddrFrom4([4]byte{198, 51, 100, p.comers}), 7847)
	return p.add(config, rollback.Guest, addr)
}

func (p *party) add(config OnlineConfig, player rollback.Player, addr netip.AddrPort) *goer {
	f := newPublisher(config, player)
	s, err := p2ptest.SeatAt(p.network, f.seatConfig(), addr, partyHost)
	p.must(err)
	g := &goer{s, f, &f.status}
	p.network.Add(addr, g)
	p.t.Cleanup(func() { g.finish() })
	return g
}

func (g *goer) finish() {
	g.publisher.stop(nil)
	g.publisher.close()
}

func (p *party) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *party) await(what string, done func() bool) {
	p.t.Helper()
	for deadline := p.network.Now().Add(3 * time.Minute); !done(); p.network.Run(50 * time.Millisecond) {
		if p.network.Now().After(deadline) {
			p.t.Fatalf("waited in vain for %s; the host's lobby is %+v", what, p.host.status.Lobby)
		}
	}
}

// play has both say that they are ready, and runs until each has counted the match.
func (p *party) play(guest *goer, mode string) {
	p.t.Helper()
	before := p.host.status.Lobby.Tally
	p.host.publisher.setReady(true)
	guest.publisher.setReady(true)
	p.await("a result", func() bool { return p.host.status.Lobby.Tally != before && guest.status.Over() })
	p.network.Run(time.Second)
	if world := guest.status.ConfirmedWorld; world.Rules.Mode != mode || world.Hash() != p.host.status.ConfirmedWorld.Hash() {
		p.t.Fatalf("they played %s, want %s; or they disagree on the result", world.Rules.Mode, mode)
	}
}

// idle is a pilot who loses.
type idle struct{}

func (idle) Input(*modes.State, int) modes.Input { return 0 }

func person(name string, pilot model.Pilot) OnlineConfig {
	return OnlineConfig{Player: Player{Name: name, Pilot: pilot, Person: true}, Lobby: true}
}

func TestALobbyOutlastsItsMatchesItsModeAndItsGuest(t *testing.T) {
	if testing.Short() {
		t.Skip("it simulates minutes, which is slow under the race detector")
	}
	t.Parallel()
	config, dir := person("Ann", Fighter(sim.Hard, 1)), t.TempDir()
	config.Wish, config.Replays = modes.Plan{FirstTo: 1}.Wish(), archive.Place{Dir: dir}
	p := throwParty(t, config)
	ann, bo := p.host, p.join(person("Bo", idle{}))
	p.await("the room", func() bool { return ann.status.Lobby.Talks && bo.status.Lobby.Talks })

	const secret = "this is off the record"
	p.must(bo.publisher.lobby.Say(p.network.Now(), 1, secret))
	ann.publisher.setReady(true)
	p.network.Run(time.Minute)
	if chat := ann.status.Lobby.Chat; ann.status.Started() || len(chat) != 1 || chat[0].Text != secret {
		t.Fatalf("the match did not wait for Bo, or the chat is %v", chat)
	}
	p.play(bo, "duel")

	p.must(ann.publisher.lobby.SetPlan(modes.Plan{Mode: modes.Ricochet, FirstTo: 1}))
	pillars := maze.BuiltIn()[1].Layout
	p.must(bo.publisher.lobby.PickMaze("pillars", &pillars))
	p.network.Run(time.Minute)
	for _, g := range []*goer{ann, bo} {
		if net := g.status.Net; g.status.Silence > 2*time.Second || (net.RTT-60*time.Millisecond).Abs() > 20*time.Millisecond {
			t.Errorf("after a minute in the room: %v of silence, and a round trip of %v", g.status.Silence, net.RTT)
		}
	}
	p.play(bo, "ricochet")
	if lobby := bo.status.Lobby; bo.status.ConfirmedWorld.Dealt != pillars.Grid || lobby.Tally.Wins != [2]uint16{2, 0} {
		t.Errorf("it was not played on the loser's maze, or the tally is %v", lobby.Tally)
	}

	bo.Leave()
	p.await("the seat to open", func() bool { return ann.status.Vacant })
	cy := p.join(person("Cy", idle{}))
	p.await("the room", func() bool { return cy.status.Lobby.Talks })
	if lobby := cy.status.Lobby; ann.status.Started() || lobby.Plan.Maze != nil || lobby.Tally.Wins != [2]uint16{} {
		t.Errorf("Cy found what Bo left: %+v", lobby)
	}
	p.play(cy, "ricochet")

	ann.finish()
	replays := replaysIn(t, dir)
	for _, path := range replays {
		if data, err := os.ReadFile(path); err != nil || strings.Contains(string(data), secret) {
			t.Errorf("%s holds the chat, or cannot be read: %v", path, err)
		}
	}
	if len(replays) != 3 {
		t.Errorf("the replays are %q", replays)
	}
}

// heard is an observer that keeps the events.
type heard struct {
	nobody
	events []p2p.Event
}

func (h *heard) Event(event p2p.Event, _ *OnlineStatus) { h.events = append(h.events, event) }

func TestABotThatStaysIsAlwaysReadyAndPlaysWhoeverComes(t *testing.T) {
	t.Parallel()
	p := throwParty(t, OnlineConfig{Player: Player{Pilot: Fighter(sim.Hard, 1)}, Wish: modes.Plan{FirstTo: 2}.Wish()})
	var told heard
	config := person("Bo", idle{})
	config.Observer = &told
	bo := p.join(config)
	p.await("the first match, with no lobby, and an offer", func() bool { return bo.status.RematchOffered() })
	if !slices.Contains(told.events, p2p.Event(p2p.RematchOffered{})) {
		t.Errorf("the guest's observer was told only %v", told.events)
	}
	bo.publisher.setReady(true)
	p.await("the rematch", func() bool { return bo.status.Serial == 2 })

	p.await("a round", func() bool { return p.host.status.ConfirmedWorld.AtStake() })
	bo.Leave()
	p.await("the seat to open", func() bool { return p.host.status.Vacant })
	if final := p.host.status.ConfirmedWorld; final.Ending != model.Forfeited || final.Winner != sim.Player1Won || p.host.status.Stopped {
		t.Error("the host stopped, or has not won the match that was left")
	}
	once := p.join(OnlineConfig{Player: Player{Pilot: idle{}}, Once: true})
	p.await("one match and a goodbye", func() bool { return once.status.Over() && p.host.status.Vacant })
}

func TestAHostWhoResumesHasTheRoomsTermsAndNotItsOwn(t *testing.T) {
	pillars := maze.BuiltIn()[1].Layout
	p := throwParty(t, OnlineConfig{Player: Player{Pilot: idle{}}, Wish: modes.Plan{Mode: modes.Ricochet, Maze: &pillars}.Wish()})
	p.await("the code", func() bool { return p.host.status.Room != nil })
	again := OnlineConfig{Wish: modes.Plan{}.Wish(), Network: p2p.Network{Resume: p.host.status.Room.Code + "@relay.example.org"}}
	m := &Online{publisher: newPublisher(again, rollback.Host)}
	m.step(p.host.Seat)
	if plan := m.Status().Lobby.Plan; plan.Mode != modes.Ricochet || plan.Maze == nil || plan.Maze.Grid != pillars.Grid {
		t.Errorf("the room shows %+v", plan)
	}
	if next := m.publisher.config.Network; next.Resume != "" {
		t.Errorf("a new code would be opened with %+v", next)
	}
}
