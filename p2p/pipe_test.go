package p2p_test

import (
	"cmp"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/toy/party"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// These open no socket, and so run on a virtual clock, and under js/wasm too.

type (
	partyConfig = p2p.Config[party.State, party.Pads]
	partyConn   = p2p.Conn[party.State, party.Pads]
	partySeat   = p2p.Seat[party.State, party.Pads]
)

// line is a transport between two machines, which delays, reorders and loses a tenth.
type line struct {
	t     *testing.T
	inbox [2]chan []byte
}

func newLine(t *testing.T) *line {
	t.Cleanup(func() { time.Sleep(time.Second) }) // for what is still on its way
	return &line{t, [2]chan []byte{make(chan []byte, 256), make(chan []byte, 256)}}
}

// end is one program's hold on a line.
type end struct {
	*line
	player rollback.Player
	random *rand.Rand
	closed chan struct{}
	once   sync.Once
}

func (l *line) end(player rollback.Player) *end {
	return &end{line: l, player: player, random: rand.New(rand.NewPCG(uint64(player), 0)), closed: make(chan struct{})}
}

func (e *end) Read(b []byte) (int, error) {
	select {
	case data := <-e.inbox[e.player]:
		return copy(b, data), nil
	case <-e.closed:
		return 0, io.EOF
	}
}

func (e *end) Write(b []byte) (int, error) {
	if len(b) > 1200 {
		e.t.Errorf("a datagram of %d bytes", len(b))
	}
	select {
	case <-e.closed:
		return 0, io.ErrClosedPipe
	default:
	}
	if data := slices.Clone(b); e.random.IntN(10) > 0 {
		time.AfterFunc(time.Duration(30+e.random.IntN(30))*time.Millisecond, func() {
			select {
			case e.inbox[e.player.Other()] <- data:
			default:
			}
		})
	}
	return len(b), nil
}

func (e *end) Close() error {
	e.once.Do(func() { close(e.closed) })
	return nil
}

// viewer is the one piece of code that is given every kind of match.
type viewer struct {
	update func() p2p.View[party.State]
	view   p2p.View[party.State]
	party.Audience
	events []p2p.Event
	frames map[rollback.Tick]int // how many played so many ticks
}

func (v *viewer) frame(t *testing.T) {
	var before rollback.Tick
	if v.view != nil {
		before = v.view.Tick()
	}
	v.view = v.update()
	v.Take(v.view.Effects())
	v.events = append(v.events, v.view.Events()...)
	if tick := v.view.Tick(); before > 0 && tick > before {
		if v.frames == nil {
			v.frames = map[rollback.Tick]int{}
		}
		v.frames[tick-before]++
		last, sure, fraction := v.view.StateAt(tick-1), v.view.StateAt(v.view.Confirmed()), v.view.Fraction()
		if last == nil || last.Tick != int32(tick)-1 || v.view.State().Tick != int32(tick) || sure == nil || fraction < 0 || fraction > 1 {
			t.Fatalf("tick %d cannot be drawn: %v, %v, %v", tick, last, sure, fraction)
		}
	}
}

// until runs frames, which wobble, until the first viewer has had an event of type E.
func until[E p2p.Event](t *testing.T, period time.Duration, viewers ...*viewer) (none E) {
	t.Helper()
	began := time.Now()
	for frame := 0; time.Since(began) < time.Minute; frame++ {
		time.Sleep(time.Until(began.Add(period*time.Duration(frame) + time.Duration(frame*7%5)*time.Millisecond)))
		for _, v := range viewers {
			v.frame(t)
		}
		for _, event := range viewers[0].events {
			if event, ok := event.(E); ok {
				return event
			}
		}
	}
	t.Fatalf("no %T came, but %+v", none, viewers[0].events)
	return none
}

func connect(t *testing.T, invite string, cfg partyConfig, network p2p.Network) (*viewer, *partyConn) {
	t.Helper()
	conn, err := p2p.Connect(invite, cfg, network)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { wantEqual(t, conn.Close(), nil) })
	return &viewer{update: func() p2p.View[party.State] { return conn.Update() }}, conn
}

func partyOf(seed uint64, ticks int32) partyConfig {
	return partyConfig{Game: party.Game{Ticks: ticks}, Input: party.Restless(seed)}
}

func TestAPipeKeepsMessagesRepairAndFramePacing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wire, cfg := newLine(t), partyOf(2, 600)
		cfg.Tamper = func(tick rollback.Tick, s *party.State) {
			if tick == 200 {
				s.Mix++
			}
		}
		host, conn := connect(t, "", partyOf(1, 600), p2p.Network{Pipe: wire.end(rollback.Host)})
		hosting := until[p2p.Hosting](t, rollback.TickPeriod, host)
		wantEqual(t, hosting, p2p.Hosting{Code: hosting.Code, Invite: hosting.Code, Reach: p2p.ReachPipe})
		guest, _ := connect(t, hosting.Invite, cfg, p2p.Network{Pipe: wire.end(rollback.Guest)})
		until[p2p.Started](t, rollback.TickPeriod, host, guest)
		wantEqual(t, conn.Update().Send([]byte("hello")), nil)
		wantEqual(t, until[p2p.Message](t, rollback.TickPeriod, guest, host).Data, []byte("hello"))
		wantEqual(t, until[p2p.Resync](t, rollback.TickPeriod, host, guest).Wrong, []p2p.Party{p2p.GuestParty})
		wantEqual(t, until[p2p.Finished](t, rollback.TickPeriod, host, guest), until[p2p.Finished](t, rollback.TickPeriod, guest, host))
		for _, v := range []*viewer{host, guest} {
			if !v.Saw(host.view.State().Shots) || v.frames[1] < 550 {
				t.Errorf("played %d effects and undid %d; frames by their ticks: %v", v.Played, v.Undone, v.frames)
			}
		}
	})
}

func TestEitherPlayerRejoinsOverAPipe(t *testing.T) {
	for _, crashes := range []rollback.Player{rollback.Host, rollback.Guest} {
		dir := t.TempDir()
		synctest.Test(t, func(t *testing.T) {
			wire := newLine(t)
			ends := [2]*end{wire.end(rollback.Host), wire.end(rollback.Guest)}
			var players [2]*viewer
			players[0], _ = connect(t, "", partyOf(1, 600), p2p.Network{Pipe: ends[0], SeatDir: dir})
			code := until[p2p.Hosting](t, rollback.TickPeriod, players[0]).Invite
			players[1], _ = connect(t, code, partyOf(2, 600), p2p.Network{Pipe: ends[1], SeatDir: dir})
			until[p2p.Started](t, rollback.TickPeriod, players[:]...)
			for range 200 {
				time.Sleep(rollback.TickPeriod)
				players[0].frame(t)
				players[1].frame(t)
			}
			wantEqual(t, ends[crashes].Close(), nil)
			survivor := players[crashes.Other()]
			until[p2p.Interrupted](t, rollback.TickPeriod, survivor)

			invite, again := code, p2p.Network{SeatDir: dir}
			if crashes == rollback.Host {
				invite, again.Resume = "", code
			}
			withNoPipe, _ := connect(t, invite, partyOf(3, 600), again)
			wantReason(t, until[*p2p.Failure](t, rollback.TickPeriod, withNoPipe), p2p.BadConfig, "pipe")

			again.Pipe = wire.end(crashes)
			rejoiner, _ := connect(t, invite, partyOf(3, 600), again)
			if started := until[p2p.Started](t, rollback.TickPeriod, rejoiner, survivor); started.Tick < 150 {
				t.Errorf("it went on from %+v", started)
			}
			wantEqual(t, until[p2p.Finished](t, rollback.TickPeriod, rejoiner, survivor), until[p2p.Finished](t, rollback.TickPeriod, survivor, rejoiner))
		})
	}
}

func TestHostAndJoinPlayOverAPipeThatBlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		invites, results := make(chan string, 1), make(chan p2p.Finished, 2)
		step := func(seat *partySeat) {
			for _, event := range seat.Events() {
				switch event := event.(type) {
				case p2p.Hosting:
					invites <- event.Invite
				case p2p.Finished:
					results <- event
					seat.Leave()
				}
			}
		}
		hosted := make(chan error)
		go func() { hosted <- p2p.Host(t.Context(), partyOf(1, 100), p2p.Network{Pipe: near}, step) }()
		if err := cmp.Or(p2p.Join(t.Context(), <-invites, partyOf(2, 100), p2p.Network{Pipe: far}, step), <-hosted); err != nil {
			t.Fatal(err)
		}
		wantEqual(t, <-results, <-results)
	})
}

func TestTheInviteIsStillTheSecretOverAPipe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wire := newLine(t)
		host, _ := connect(t, "", partyOf(1, 100), p2p.Network{Pipe: wire.end(rollback.Host)})
		stranger, _ := connect(t, "K7M4Q-X9P2T", partyOf(2, 100), p2p.Network{Pipe: wire.end(rollback.Guest)})
		wantReason(t, until[*p2p.Failure](t, rollback.TickPeriod, stranger, host), p2p.UnknownCode, "the pipe")

		_, err := p2p.Open(partyOf(1, 100), p2p.Network{Pipe: wire.end(rollback.Host), Internet: true})
		wantReason(t, err, p2p.BadConfig, "pipe")
	})
}
