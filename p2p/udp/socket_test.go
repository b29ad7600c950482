package udp

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/ipv4"

	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var loopback = netip.MustParseAddr("127.0.0.1")

func listen(t *testing.T, ip netip.Addr) *Socket {
	t.Helper()
	s, err := Listen(ip, 0)
	if err != nil {
		t.Skipf("this machine cannot: %v", err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// pinger sends to one address on every turn, and keeps what it hears.
type pinger struct {
	to    netip.AddrPort
	heard []datagram.Datagram
}

func (p *pinger) Receive(_ time.Time, d datagram.Datagram) { p.heard = append(p.heard, d) }

func (p *pinger) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	return []datagram.Datagram{{Remote: p.to, TTL: 2, Data: []byte("ping")}}, now.Add(time.Millisecond)
}

func (p *pinger) runUntilHeard(t *testing.T, s *Socket) datagram.Datagram {
	t.Helper()
	giveUp := time.Now().Add(time.Minute)
	if err := s.Run(p, func() bool { return len(p.heard) == 0 && time.Now().Before(giveUp) }); err != nil || len(p.heard) == 0 {
		t.Fatalf("heard nothing: %v", err)
	}
	return p.heard[0]
}

// failing makes a socket's first sends and reads fail.
type failing struct {
	conn
	sends, reads int
}

func (f *failing) WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error) {
	if f.sends > 0 {
		f.sends--
		return 0, syscall.ENETUNREACH
	}
	return f.conn.WriteToUDPAddrPort(b, to)
}

func TestErrorsAreLossAndTheLoopEndsOnlyOnClose(t *testing.T) {
	s := listen(t, loopback)
	faults := &failing{conn: s.conn, sends: 120, reads: 60}
	read := s.readWire
	s.conn, s.readWire = faults, func() ([]datagram.Datagram, error) {
		if faults.reads > 0 {
			faults.reads--
			return nil, syscall.ECONNRESET
		}
		return read()
	}
	p := &pinger{to: s.Addr()}
	if d := p.runUntilHeard(t, s); d.Remote != s.Addr() || faults.sends+faults.reads > 0 {
		t.Errorf("heard %+v with %+v to go", d, faults)
	}
	if ttl, err := ipv4.NewPacketConn(s.raw).TTL(); err == nil && ttl == 2 {
		t.Error("the low TTL was left on the socket")
	}
	if err := s.Run(p, func() bool { _ = s.Close(); return true }); !errors.Is(err, net.ErrClosed) {
		t.Error(err)
	}
}

func TestASlowStepDoesNotStarveTheSocket(t *testing.T) {
	s, sender := listen(t, loopback), listen(t, loopback)
	const waiting = 100
	for range waiting {
		sender.SendPlain(datagram.Datagram{Remote: s.Addr(), Data: []byte("?")})
	}
	// The pinger always wants to wake sooner than the step returns.
	p, steps := &pinger{}, 0
	err := s.Run(p, func() bool { time.Sleep(2 * slowStep); steps++; return len(p.heard) < waiting && steps < waiting/2 })
	if err != nil || len(p.heard) < waiting {
		t.Errorf("heard %d in %d steps: %v", len(p.heard), steps, err)
	}
}

func TestADualStackSocketGivesEachPeerOneIdentity(t *testing.T) {
	for _, ip := range []netip.Addr{loopback, netip.IPv6Loopback()} {
		t.Run(ip.String(), func(t *testing.T) {
			listen(t, ip)
			s := listen(t, netip.Addr{})
			self := netip.AddrPortFrom(ip, s.Addr().Port())
			if d := (&pinger{to: self}).runUntilHeard(t, s); d.Remote != self {
				t.Errorf("%v was heard as %v", self, d.Remote)
			}
		})
	}
}

func TestAnAnswerLeavesFromTheAddressThatWasAsked(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tracks the address")
	}
	for _, every := range []netip.Addr{{}, netip.IPv4Unspecified()} {
		server, client := listen(t, every), listen(t, loopback)
		asked := netip.AddrPortFrom(netip.MustParseAddr("127.0.0.7"), server.Addr().Port())
		client.SendPlain(datagram.Datagram{Remote: asked, Data: []byte("?")})
		server.SendPlain((&pinger{}).runUntilHeard(t, server).Reply([]byte("!")))
		if d := (&pinger{}).runUntilHeard(t, client); d.Remote != asked {
			t.Errorf("asked %v, answered by %v", asked, d.Remote)
		}
	}
}

func TestASocketOnLoopbackReachesNothingElse(t *testing.T) {
	s := listen(t, loopback)
	if s.Reaches(netip.MustParseAddr("192.0.2.1")) || len(s.Broadcasts()) > 0 || !slices.Equal(s.LocalAddrs(), []netip.AddrPort{s.Addr()}) {
		t.Errorf("%v, %v", s.Broadcasts(), s.LocalAddrs())
	}
	if _, err := s.Resolve(context.Background(), "relay.invalid", 1); !errors.As(err, new(*ResolveError)) {
		t.Error(err)
	}
	if _, err := s.Resolve(context.Background(), "192.0.2.1", 1); err == nil || !strings.Contains(err.Error(), "bound to 127.0.0.1") {
		t.Error(err)
	}
}

func TestAPortInUseIsNamed(t *testing.T) {
	taken := listen(t, loopback).Addr()
	if _, err := Listen(loopback, taken.Port()); err == nil || !strings.Contains(err.Error(), "UDP "+taken.String()) {
		t.Error(err)
	}
}

func TestEverySuitableInterfaceIsUsedRealOnesFirst(t *testing.T) {
	adapter := func(name, prefix string, broadcast bool) adapterAddr {
		return adapterAddr{name, netip.MustParsePrefix(prefix), broadcast}
	}
	all := []adapterAddr{
		adapter("lo", "127.0.0.1/8", false), adapter("docker0", "172.17.0.1/16", true), adapter("tun0", "10.8.0.2/32", false),
		adapter("eth0", "192.168.1.20/23", true), adapter("eth0", "fe80::1/64", true), adapter("eth0", "2001:db8::20/64", true),
	}
	for bound, want := range map[string]string{
		"[::]:9":         "192.168.1.20:9 [2001:db8::20]:9 172.17.0.1:9 10.8.0.2:9 192.168.1.255 172.17.255.255",
		"0.0.0.0:9":      "192.168.1.20:9 172.17.0.1:9 10.8.0.2:9 192.168.1.255 172.17.255.255",
		"192.168.1.20:9": "192.168.1.20:9 192.168.1.255",
	} {
		s := &Socket{addr: netip.MustParseAddrPort(bound)}
		var got []string
		for _, addr := range s.localAddrs(all) {
			got = append(got, addr.String())
		}
		for _, addr := range s.broadcastAddrs(all) {
			got = append(got, addr.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("bound to %s: %v", bound, got)
		}
	}
}
