package scenario

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

type (
	setup  = p2ptest.Setup[toy.State, toy.Input]
	player = p2ptest.Player[toy.State, toy.Input]
	config = p2p.Config[toy.State, toy.Input]
	option func(*setup)
)

// table is two random players of a ten-second toy match on the wifi profile,
// with the relay inside the host, unless options say otherwise.
type table struct {
	*p2ptest.Table[toy.State, toy.Input]
	t           *testing.T
	host, guest *player
	// dealt is the host's latest set-up, as a liar would have kept it.
	dealt protocol.Setup
	// withheld is a kind of message that nobody sends, so that the phase which waits for it lasts.
	withheld wire.Kind
}

func newTable(t *testing.T, options ...option) *table {
	t.Helper()
	skipIfShort(t)
	s := setup{Seed: 1, Profile: netsim.WiFi()}
	for i := range s.Players {
		s.Players[i] = config{Game: toy.Game{}, Input: toy.Random(uint64(i)), Wish: toy.Lasting(600)}
	}
	for _, apply := range options {
		apply(&s)
	}
	m := &table{t: t}
	m.overhearSetups(&s)
	var err error
	if m.Table, err = p2ptest.New(s); err != nil {
		t.Fatal(err)
	}
	m.host, m.guest = m.Players[0], m.Players[1]
	return m
}

func (m *table) overhearSetups(s *setup) {
	change := s.Route
	s.Route = func(player rollback.Player, r *route.Route) {
		if change != nil {
			change(player, r)
		}
		lie := r.Lie
		r.Lie = func(message wire.Message) (said []wire.Message) {
			if setup, ok := message.(*protocol.Setup); ok {
				m.dealt = *setup
			}
			if message.Kind() != m.withheld {
				lie.Send(message, func(message wire.Message) { said = append(said, message) })
			}
			return said
		}
	}
}

// playing returns a table whose match has started.
func playing(t *testing.T, options ...option) *table {
	t.Helper()
	m := newTable(t, options...)
	m.must(m.Meet())
	return m
}

func seed(n uint64) option             { return func(s *setup) { s.Seed = n } }
func profile(p netsim.Profile) option  { return func(s *setup) { s.Profile = p } }
func behind(nats ...netsim.NAT) option { return func(s *setup) { s.NATs = nats } }
func lasting(ticks int32) option       { return func(s *setup) { s.Players[0].Wish = toy.Lasting(ticks) } }

func viaRelay(s *setup) { relayPlaying(toy.Game{})(s) }

func relayPlaying(game toy.Game) option {
	return func(s *setup) { s.Relay = &relay.Config{Games: []referee.Game{referee.For(game)}} }
}

func relayOnly(s *setup) {
	viaRelay(s)
	s.Route = func(_ rollback.Player, r *route.Route) { r.RelayOnly = true }
}

func both(change func(*config)) option {
	return func(s *setup) { change(&s.Players[0]); change(&s.Players[1]) }
}

var noDelay = both(func(c *config) { c.Delay = rollback.FixedDelay(0) })

func corrupt(who rollback.Player, ticks ...rollback.Tick) option {
	return func(s *setup) {
		s.Players[who].Tamper = func(tick rollback.Tick, state *toy.State) {
			if slices.Contains(ticks, tick) {
				state.Mix ^= 1 << who
			}
		}
	}
}

// eachRelay runs test with the relay inside the host, and with a separate one.
func eachRelay(t *testing.T, test func(*testing.T, option)) {
	t.Run("inside the host", func(t *testing.T) { test(t, func(*setup) {}) })
	t.Run("separate", func(t *testing.T) { test(t, viaRelay) })
}

func (m *table) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// within runs until done, which must come before limit.
func (m *table) within(limit time.Duration, what string, done func() bool) {
	m.t.Helper()
	if !m.Net.RunUntil(limit, done) {
		m.t.Fatalf("waited %v for %s\nhost: %+v\nguest: %+v", limit, what, events(m.host), events(m.guest))
	}
}

func (m *table) runTo(tick rollback.Tick) {
	m.t.Helper()
	m.within(time.Minute, "the tick", func() bool { return m.host.Tick() >= tick })
}

// cut drops the datagrams that match, until the returned function is called.
func (m *table) cut(match func(from *netsim.Node, d datagram.Datagram) bool) (mend func()) {
	m.Net.Filter = func(from *netsim.Node, d datagram.Datagram) bool { return !match(from, d) }
	return func() { m.Net.Filter = nil }
}

func everything(*netsim.Node, datagram.Datagram) bool { return true }

// wantSameResult plays the match out, and checks it against an offline run.
func (m *table) wantSameResult() {
	m.t.Helper()
	m.within(3*time.Minute, "the result", func() bool { return finished(m.host) && finished(m.guest) })
	wantEqual(m.t, last[p2p.Finished](m.guest), last[p2p.Finished](m.host))
	m.must(errors.Join(m.host.Err(), m.guest.Err(), m.Audit()))
}

func (m *table) wantMatchOf(ticks rollback.Tick) {
	m.t.Helper()
	m.wantSameResult()
	wantEqual(m.t, last[p2p.Finished](m.host).Tick, ticks)
}

// finished reports whether p's latest match has finished.
func finished(p *player) bool {
	for _, logged := range slices.Backward(p.Log) {
		switch logged.Event.(type) {
		case p2p.Finished:
			return true
		case p2p.Started:
			return false
		}
	}
	return false
}

func (m *table) wantFailure(p *player, limit time.Duration, reason p2p.Reason, words ...string) {
	m.t.Helper()
	m.within(limit, string(reason), func() bool { return p.Err() != nil })
	wantReason(m.t, p.Err(), reason, words...)
}

func wantReason(t *testing.T, err error, reason p2p.Reason, words ...string) {
	t.Helper()
	failure, ok := errors.AsType[*p2p.Failure](err)
	if !ok || failure.Reason != reason {
		t.Fatalf("got %#v, want the reason %s", err, reason)
	}
	for _, word := range words {
		if !strings.Contains(failure.Message, word) {
			t.Errorf("%q does not say %q", failure.Message, word)
		}
	}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func events(p *player) []p2p.Event { return p2ptest.Events[p2p.Event](p) }

func count[E p2p.Event](p *player) int { return len(p2ptest.Events[E](p)) }

func last[E p2p.Event](p *player) (event E) {
	if all := p2ptest.Events[E](p); len(all) > 0 {
		event = all[len(all)-1]
	}
	return event
}

func noticed(p *player, reason p2p.Reason) bool {
	return slices.ContainsFunc(p2ptest.Events[p2p.Notice](p), func(n p2p.Notice) bool { return n.Reason == reason })
}

// skipIfShort spares the race detector, which runs with -short, minutes of tests in which it can find nothing.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("a simulated match runs on one goroutine")
	}
}

// cutOff drops all that p sends or is sent, until the returned function is called.
func (m *table) cutOff(p *player) (mend func()) {
	return m.cut(func(from *netsim.Node, d datagram.Datagram) bool { return from == p.Node || d.Remote == p.Node.Addr() })
}
