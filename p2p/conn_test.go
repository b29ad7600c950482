package p2p_test

import (
	"bytes"
	"net/netip"
	"runtime/debug"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var thisMachine = p2p.Network{Bind: netip.MustParseAddr("127.0.0.1")}

// engine is a Conn, and the events that it has had.
type engine struct {
	*p2p.Conn[toy.State, toy.Input]
	seat   *p2p.Seat[toy.State, toy.Input]
	events []p2p.Event
}

func startEngine(t *testing.T, invite string, cfg config, network p2p.Network) *engine {
	t.Helper()
	var e engine
	var err error
	if invite == "" {
		e.Conn, err = p2p.Open(cfg, network)
	} else {
		e.Conn, err = p2p.Dial(invite, cfg, network)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { wantEqual(t, e.Close(), nil) })
	return &e
}

// await updates all the engines, on this goroutine, until the first has had an event of type E.
func await[E p2p.Event](t *testing.T, engines ...*engine) (none E) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(rollback.TickPeriod) {
		for _, e := range engines {
			e.seat = e.Update()
			e.events = append(e.events, e.seat.Events()...)
		}
		for _, event := range engines[0].events {
			if event, ok := event.(E); ok {
				return event
			}
		}
	}
	t.Fatalf("no %T came, but %+v", none, engines[0].events)
	return none
}

func TestTwoEnginesPlayInOneLoopAndOnlyThereDoesGameCodeRun(t *testing.T) {
	t.Parallel()
	onlyInUpdate := func(*toy.State) {
		if !bytes.Contains(debug.Stack(), []byte("]).Update(")) {
			t.Errorf("the game was stepped from %s", debug.Stack())
		}
	}
	cfg := config{Game: toy.Game{Bug: onlyInUpdate}, Input: toy.Random(1), Wish: toy.Lasting(60)}
	host := startEngine(t, "", cfg, thisMachine)
	cfg.Tamper = func(tick rollback.Tick, s *toy.State) {
		if tick == 20 {
			s.Mix++
		}
	}
	guest := startEngine(t, await[p2p.Hosting](t, host).Invite, cfg, thisMachine)
	wantEqual(t, await[p2p.Finished](t, host, guest), await[p2p.Finished](t, guest, host))
	wantEqual(t, await[p2p.Resync](t, guest).Wrong, []p2p.Party{p2p.GuestParty})

	wantEqual(t, guest.Close(), nil)
	await[p2p.PeerLeft](t, host)
	if seat := guest.Update(); !seat.Done() || seat.Err() != nil {
		t.Errorf("after Close: %v", seat.Err())
	}
}

func TestAnEngineThatStopsToLoadStillGetsIn(t *testing.T) {
	t.Parallel()
	cfg := config{Game: toy.Game{}, Input: toy.Random(1)}
	host := startEngine(t, "", cfg, thisMachine)
	guest := startEngine(t, await[p2p.Hosting](t, host).Invite, cfg, thisMachine)
	for guest.Update(); guest.Preparing(); guest.Update() {
		time.Sleep(time.Millisecond)
	}
	guest.Pause(20 * time.Second)
	await[p2p.Started](t, guest, host)

	wantEqual(t, host.Close(), nil)
	wantReason(t, await[*p2p.Failure](t, guest), p2p.PeerQuit)
}

func TestAnEngineWhoseGamePanicsCanRejoinThoughItClosed(t *testing.T) {
	t.Parallel()
	cfg := config{Game: toy.Game{}, Input: toy.Random(1), Wish: toy.Lasting(6000)}
	host := startEngine(t, "", cfg, thisMachine)
	invite := await[p2p.Hosting](t, host).Invite
	saving := thisMachine
	saving.SeatDir = t.TempDir()
	broken, buggy := false, cfg
	buggy.Game = toy.Game{Bug: func(*toy.State) {
		if broken {
			panic("a bug in Step")
		}
	}}
	guest := startEngine(t, invite, buggy, saving)
	first := await[p2p.Started](t, guest, host)

	broken = true
	func() {
		defer func() { wantEqual(t, recover(), any("a bug in Step")) }()
		defer func() { wantEqual(t, guest.Close(), nil) }()
		await[p2p.Finished](t, guest, host)
	}()
	if seat := guest.Update(); !seat.Done() {
		t.Error("the seat went on after Close")
	}
	guest = startEngine(t, invite, cfg, saving)
	wantEqual(t, await[p2p.Started](t, guest, host).ID, first.ID)
}

func TestAConnTellsEachMistakeWhenItCan(t *testing.T) {
	t.Parallel()
	cfg := config{Game: toy.Game{}, Input: toy.Random(1), Wish: []byte("no toy's")}
	_, err := p2p.Open(config{}, thisMachine)
	wantReason(t, err, p2p.BadConfig, "no Game")
	_, err = p2p.Dial("nonsense", cfg, thisMachine)
	wantReason(t, err, p2p.BadInvite)

	host := startEngine(t, "", cfg, thisMachine)
	wantReason(t, await[*p2p.Failure](t, host), p2p.BadConfig, "four bytes")
	// Nothing may be asked of this seat that it cannot answer.
	seat := host.Update()
	wantEqual(t, seat.SetWish(toy.Lasting(1)), nil)
	if !seat.Done() || seat.State() != nil || seat.Stats() != (p2p.Stats{}) || seat.AcceptReply("") == nil || seat.Rematch(nil) == nil {
		t.Error("a seat that never was has something to show")
	}
	startEngine(t, "", cfg, thisMachine) // and is closed while it is still preparing
}

func TestAWishSetBeforeAConnIsReadyIsKept(t *testing.T) {
	t.Parallel()
	host := startEngine(t, "", config{Game: toy.Game{}, Input: toy.Random(1), Wish: toy.Lasting(1)}, thisMachine)
	wantEqual(t, host.Update().SetWish(toy.Lasting(2)), nil)
	await[p2p.Hosting](t, host)
	wantEqual(t, host.seat.Wish(), toy.Lasting(2))
}
