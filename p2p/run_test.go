package p2p_test

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

type seat = p2p.Seat[toy.State, toy.Input]

var loopback = p2p.Network{Bind: netip.MustParseAddr("127.0.0.1")}

// playOnLoopback plays a short match over real sockets, and returns both results.
func playOnLoopback(t *testing.T, network p2p.Network, atStart func()) (results [2]p2p.Finished) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cfg := config{Game: toy.Game{}, Input: func(s *toy.State) toy.Input { return toy.Input(s.Tick) }, Wish: toy.Lasting(5)}
	var guest sync.WaitGroup
	var guestErr error
	var step func(*seat)
	step = func(s *seat) {
		for _, event := range s.Events() {
			switch event := event.(type) {
			case p2p.Hosting:
				guest.Go(func() { guestErr = p2p.Join(ctx, event.Invite, cfg, network, step) })
			case p2p.Started:
				if s.Player() == rollback.Host {
					atStart()
				}
			case p2p.Finished:
				results[s.Player()] = event
				s.Leave()
			}
		}
	}
	hostErr := p2p.Host(ctx, cfg, network, step)
	guest.Wait()
	if err := errors.Join(hostErr, guestErr, ctx.Err()); err != nil {
		t.Fatal(err)
	}
	return results
}

// TestMain checks that no goroutine is left, and a socket that was left would use up the default ports.
func TestTwentyMatchesInOneProcessLeakNothing(t *testing.T) {
	t.Parallel()
	network := loopback
	network.SeatDir = filepath.Join(t.TempDir(), "seats")
	for range 20 {
		results := playOnLoopback(t, network, func() {
			keys, _ := filepath.Glob(filepath.Join(network.SeatDir, "*"))
			for _, key := range keys {
				if info, err := os.Stat(key); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
					t.Errorf("%s: %v, %v", key, info, err)
				}
			}
			wantEqual(t, len(keys), 4) // a key and a memo each
		})
		wantEqual(t, results, [2]p2p.Finished{{Tick: 5, Hash: results[1].Hash}, results[0]})
	}
	if left, err := os.ReadDir(network.SeatDir); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

// With a saved match, a guest who came back by the same code would be told that it had been lost.
func TestAGuestWhoIsSentAwayKeepsNoSeatToRejoin(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cfg, saving := config{Game: toy.Game{}, Input: func(*toy.State) toy.Input { return 1 }, Wish: toy.Lasting(6000)}, loopback
	saving.SeatDir = t.TempDir()
	var guest sync.WaitGroup
	var guestErr error
	hostErr := p2p.Host(ctx, cfg, loopback, func(s *seat) {
		for _, event := range s.Events() {
			if room, opened := event.(p2p.Hosting); opened {
				guest.Go(func() { guestErr = p2p.Join(ctx, room.Invite, cfg, saving, func(*seat) {}) })
			}
		}
		if s.State() != nil && s.Confirmed() >= 30 {
			_ = s.SendAway() // it is refused once the guest has gone
		}
	})
	guest.Wait()
	wantReason(t, guestErr, p2p.SentAway)
	if left, err := os.ReadDir(saving.SeatDir); err != nil || hostErr != nil || len(left) > 0 {
		t.Errorf("left %v, %v, and the host got %v", left, err, hostErr)
	}
}

func TestASeatThatCannotBeSavedStillPlays(t *testing.T) {
	t.Parallel()
	network := loopback
	network.SeatDir = filepath.Join(os.DevNull, "seats")
	wantEqual(t, playOnLoopback(t, network, func() {})[1].Tick, 5)
}

func TestWhatCannotWorkFailsAtOnceWithItsReason(t *testing.T) {
	t.Parallel()
	taken, err := udp.Listen(loopback.Bind, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = taken.Close() }()
	cfg := config{Game: toy.Game{}, Input: toy.Random(1)}
	never := func(*seat) { t.Fatal("the seat ran") }
	join := func(invite string) error { return p2p.Join(t.Context(), invite, cfg, loopback, never) }
	host := func(change func(*p2p.Network)) error {
		network := loopback
		change(&network)
		return p2p.Host(t.Context(), cfg, network, never)
	}
	wantReason(t, join("K7M4Q-X9P3T"), p2p.BadInvite, "typo")
	wantReason(t, join("W-K7M4Q-X9P2T"), p2p.BadInvite, "can only watch")
	wantReason(t, p2p.Join(t.Context(), "K7M4Q-X9P2T@relay.invalid", cfg, loopback, func(*seat) {}), p2p.NameUnresolved, "relay.invalid")
	wantReason(t, p2p.Join(t.Context(), "K7M4Q-X9P2T@192.0.2.1", cfg, loopback, func(*seat) {}), p2p.RelayUnreachable, "leave out --bind")
	wantReason(t, host(func(n *p2p.Network) { n.Port = taken.Addr().Port() }), p2p.CannotListen, taken.Addr().String())
	wantReason(t, host(func(n *p2p.Network) { n.Relay = "a b" }), p2p.BadConfig, "HOST:PORT")
	wantReason(t, host(func(n *p2p.Network) { n.Relay, n.Internet = "127.0.0.1", true }), p2p.BadConfig, "not both")
	wantReason(t, host(func(n *p2p.Network) { n.ClockRate = -1 }), p2p.BadConfig, "clock rate")
	wantReason(t, host(func(n *p2p.Network) { n.Resume = "K7M4Q-X9P2T@127.0.0.1" }), p2p.BadConfig, "no saved seat")
	wantReason(t, p2p.Host(t.Context(), cfg, loopback, nil), p2p.BadConfig, "no step function")
}

func TestAPanicLeavesTheKeyToRejoinWith(t *testing.T) {
	t.Parallel()
	network := loopback
	network.SeatDir = t.TempDir()
	defer func() {
		keys, err := filepath.Glob(filepath.Join(network.SeatDir, "*.seat"))
		if recover() == nil || err != nil || len(keys) != 1 {
			t.Errorf("left %v, %v", keys, err)
		}
	}()
	cfg := config{Game: toy.Game{}, Input: toy.Random(1)}
	t.Error(p2p.Host(t.Context(), cfg, network, func(*seat) { panic("a fault in the game") }))
}
