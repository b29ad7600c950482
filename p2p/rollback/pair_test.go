package rollback

import (
	"errors"
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/inspect"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

type (
	largeConfig = Config[toy.Estate, toy.Input]
	toyConfig   = Config[toy.State, toy.Input]
)

// side runs a session on netsim with nothing between them.
type side[S any] struct {
	*Session[S, toy.Input]
	frames    *frames       // nil unless an engine owns the loop
	lag       time.Duration // how far its clock has been put back
	node      *netsim.Node
	peer      netip.AddrPort
	out       [1]datagram.Datagram
	err       error
	confirmed [][2]toy.Input
}

func (s *side[S]) Receive(now time.Time, d datagram.Datagram) {
	if err := s.Session.Receive(now.Add(-s.lag), d.Data); errors.Is(err, ErrInputsDiffer) {
		s.err = err
	}
}

func (s *side[S]) advanceOrUpdate(now time.Time) ([]byte, time.Time) {
	if s.frames == nil {
		return s.Session.Advance(now)
	}
	if now.Before(s.frames.next) {
		return nil, s.frames.next
	}
	before := s.Tick()
	payload := s.Update(now)
	return payload, s.frames.count(now, s.Tick()-before)
}

func (s *side[S]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	payload, wake := s.advanceOrUpdate(now.Add(-s.lag))
	wake = wake.Add(s.lag)
	if payload == nil {
		return nil, wake
	}
	s.out[0] = datagram.Datagram{Remote: s.peer, Data: payload}
	return s.out[:], wake
}

// pair is two sessions of an endless toy match.
type pair[S any] struct {
	t           *testing.T
	net         *netsim.Network
	host, guest *side[S]
}

func oneWay(d time.Duration) netsim.Profile { return netsim.Profile{RTT: 2 * d} }

// newPair starts two random players with an input delay of 2, as changed by configure.
func newPair(t *testing.T, profile netsim.Profile, configure func(host, guest *toyConfig)) *pair[toy.State] {
	t.Helper()
	return newPairOf(t, toy.Game{}, toy.Random, profile, configure)
}

// newLargePair is newPair for a game with slices, a prediction and this rate, and an automatic delay.
func newLargePair(t *testing.T, rate int, profile netsim.Profile, configure func(*largeConfig)) *pair[toy.Estate] {
	t.Helper()
	return newPairOf(t, toy.Large{Size: 100, Rate: rate}, toy.RandomOnEstate, profile, func(host, guest *largeConfig) {
		host.Delay, guest.Delay = Delay{}, Delay{}
		if configure != nil {
			configure(host)
			configure(guest)
		}
	})
}

func newPairOf[S any](t *testing.T, game Game[S, toy.Input], player func(seed uint64) func(*S) toy.Input,
	profile netsim.Profile, configure func(host, guest *Config[S, toy.Input]),
) *pair[S] {
	t.Helper()
	m := &pair[S]{t: t, net: netsim.New(1, profile), host: &side[S]{}, guest: &side[S]{}}
	addrs := [2]netip.AddrPort{netip.MustParseAddrPort("192.0.2.1:1"), netip.MustParseAddrPort("192.0.2.2:1")}
	var configs [2]Config[S, toy.Input]
	for i, s := range []*side[S]{m.host, m.guest} {
		configs[i] = Config[S, toy.Input]{
			Game: game, Player: Player(i), Input: player(uint64(i)), Options: Options{Delay: FixedDelay(2)},
			OnConfirm: func(_ Tick, inputs [2]toy.Input, _ *S, _ uint64) { s.confirmed = append(s.confirmed, inputs) },
		}
	}
	if configure != nil {
		configure(&configs[0], &configs[1])
	}
	for i, s := range []*side[S]{m.host, m.guest} {
		var err error
		if s.Session, err = NewSession(configs[i], nil); err != nil {
			t.Fatal(err)
		}
		s.peer, s.node = addrs[1-i], m.net.Add(addrs[i], datagram.Skew(s, 1+float64(i)*profile.Drift))
	}
	return m
}

func idle(*toy.State) toy.Input { return 0 }

func resting(host, guest *toyConfig) { host.Input, guest.Input = idle, idle }

// pressAt returns a player who starts to hold one button when asked at tick.
func pressAt(tick int32) func(*toy.State) toy.Input {
	return func(s *toy.State) toy.Input { return toy.Input(min(max(s.Tick-tick+1, 0), 1)) }
}

func (m *pair[S]) until(done func() bool) {
	m.t.Helper()
	if !m.net.RunUntil(10*time.Minute, done) {
		m.t.Fatalf("stuck at ticks %d and %d", m.host.Tick(), m.guest.Tick())
	}
}

func (m *pair[S]) runTo(tick Tick) {
	m.t.Helper()
	m.until(func() bool { return m.host.Tick() >= tick })
}

func (m *pair[S]) mute(s *side[S]) {
	m.net.Filter = func(from *netsim.Node, _ datagram.Datagram) bool { return from != s.node }
}

// offline returns the state that s's confirmed inputs lead to.
func (s *side[S]) offline() S {
	state, _ := s.cfg.Game.Start(nil) // a toy takes an empty set-up
	for _, inputs := range s.confirmed {
		s.cfg.Game.Step(&state, inputs)
	}
	return state
}

func (m *pair[S]) wantSameAsOffline() {
	m.t.Helper()
	for _, s := range []*side[S]{m.host, m.guest} {
		if got, want := *s.StateAt(s.Confirmed()), s.offline(); len(inspect.Diff(&got, &want, 1)) > 0 || s.err != nil || s.Stats().Desyncs > 0 {
			m.t.Errorf("player %d confirmed %+v, offline gives %+v; %v, %+v", s.cfg.Player+1, got, want, s.err, s.Stats())
		}
	}
}

// meanRollbacks returns each side's mean rollback over the next d.
func (m *pair[S]) meanRollbacks(d time.Duration) (means [2]float64) {
	before := [2]Stats{m.host.Stats(), m.guest.Stats()}
	m.net.Run(d)
	for i, after := range [2]Stats{m.host.Stats(), m.guest.Stats()} {
		means[i] = share(after.Resimulated-before[i].Resimulated, after.Rollbacks-before[i].Rollbacks)
	}
	return means
}
