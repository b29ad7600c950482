package doctor_test

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/doctor"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var loopback = netip.MustParseAddr("127.0.0.1")

func listen(t *testing.T) *udp.Socket {
	t.Helper()
	socket, err := udp.Listen(loopback, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() }) // the test may have closed it already
	return socket
}

func TestARelayOnARealSocketIsFoundHealthy(t *testing.T) {
	server, err := relay.NewServer(relay.Config{})
	if err != nil {
		t.Fatal(err)
	}
	socket := listen(t)
	var running sync.WaitGroup
	running.Go(func() {
		if err := socket.Run(server, func() bool { return true }); !errors.Is(err, net.ErrClosed) {
			t.Error(err)
		}
	})
	r, err := doctor.Run(t.Context(), doctor.Config{Bind: loopback, Relay: socket.Addr().String()})
	err = errors.Join(err, socket.Close())
	if running.Wait(); err != nil {
		t.Fatal(err)
	}
	if len(r.Problems) != 0 || r.UDP != doctor.Works || r.Relay.Protocol != p2p.ProtocolVersion || r.Relay.RTTMillis <= 0 || r.Expect != doctor.LocalOnly {
		t.Errorf("got %+v with the relay %+v", r, r.Relay)
	}
}

func TestOnLoopbackNoServerOrRouterIsAskedByDefault(t *testing.T) {
	r, err := doctor.Run(t.Context(), doctor.Config{Bind: loopback})
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"udp":"untested","public":[],"nat":"unknown","mapping":{"outcome":"untested"},"ipv6":"absent",` +
		`"relay":null,"stun":[],"expect":"local","problems":[]}`
	if got, err := json.Marshal(r); err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestANameThatDoesNotResolveIsAProblem(t *testing.T) {
	r, err := doctor.Run(t.Context(), doctor.Config{Bind: loopback, Relay: "relay.invalid"})
	if err != nil || len(r.Problems) != 1 || r.Problems[0].Reason != p2p.NameUnresolved {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestABadConfigurationIsRefusedByName(t *testing.T) {
	for words, c := range map[string]struct {
		cfg    doctor.Config
		reason p2p.Reason
	}{
		"not HOST or HOST:PORT": {doctor.Config{Relay: "a b"}, p2p.BadConfig},
		"from 1 to 65535":       {doctor.Config{STUN: []string{"localhost:0"}}, p2p.BadConfig},
		"at most 4":             {doctor.Config{STUN: make([]string, 5)}, p2p.BadConfig},
		"choose another port":   {doctor.Config{Port: listen(t).Addr().Port()}, p2p.CannotListen},
	} {
		c.cfg.Bind = loopback
		_, err := doctor.Run(t.Context(), c.cfg)
		if failure, ok := errors.AsType[*p2p.Failure](err); !ok || failure.Reason != c.reason || !strings.Contains(failure.Message, words) {
			t.Errorf("got %v, want %s with %q", err, c.reason, words)
		}
	}
}

func TestCancellingEndsTheExaminationWithNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := doctor.Run(ctx, doctor.Config{Bind: loopback, Relay: listen(t).Addr().String()}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", r, err)
	}
}
