package portmap

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"testing"
)

func TestTheRouterIsTheGatewayOnTheSocketsOwnPrivateLAN(t *testing.T) {
	gateways := []net.IP{net.ParseIP("198.51.100.1"), net.ParseIP("fe80::1"), net.ParseIP("192.168.1.1"), net.ParseIP("10.0.0.1")}
	var lans []netip.Prefix
	for _, lan := range []string{"127.0.0.1/8", "172.17.0.1/16", "198.51.100.7/24", "10.0.0.5/24", "192.168.1.20/24"} {
		lans = append(lans, netip.MustParsePrefix(lan))
	}
	for bind, want := range map[string][2]string{
		"[::]:7847":       {"192.168.1.1", "192.168.1.20:7847"},
		"0.0.0.0:7847":    {"192.168.1.1", "192.168.1.20:7847"},
		"10.0.0.5:9":      {"10.0.0.1", "10.0.0.5:9"},
		"127.0.0.1:9":     {},
		"172.17.0.1:9":    {},
		"198.51.100.7:9":  {},
		"[2001:db8::7]:9": {},
	} {
		r, err := chooseRouter(netip.MustParseAddrPort(bind), gateways, lans)
		var got [2]string
		if !errors.Is(err, ErrNoRouter) {
			got = [2]string{r.ip.String(), r.socket.String()}
		}
		if got != want {
			t.Errorf("bound to %s: got %v, want %v", bind, got, want)
		}
	}
}

// loopbackRouter is a router at ip that a socket on 127.0.0.1 uses.
func loopbackRouter(ip netip.Addr, searchAt ...netip.AddrPort) router {
	return router{ip: ip, socket: netip.AddrPortFrom(loopback, gamePort), searchAt: searchAt}
}

var loopback = netip.MustParseAddr("127.0.0.1")

// serveUDP answers each datagram at addr until the test ends. A nil answer is not sent.
func serveUDP(t *testing.T, addr netip.AddrPort, answer func(request []byte) []byte) (netip.AddrPort, error) {
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(addr))
	if err != nil {
		return addr, err
	}
	var server sync.WaitGroup
	server.Go(func() {
		for request := make([]byte, maxAnswer); ; {
			n, from, err := conn.ReadFromUDPAddrPort(request)
			if err != nil {
				return
			}
			if data := answer(request[:n]); data != nil {
				_, _ = conn.WriteToUDPAddrPort(data, from) // the client notices a loss
			}
		}
	})
	t.Cleanup(func() {
		if err := conn.Close(); err != nil {
			t.Error(err)
		}
		server.Wait()
	})
	return conn.LocalAddr().(*net.UDPAddr).AddrPort(), nil
}

// mustFind allows far more time than a keeper does, for a busy machine.
func mustFind(t *testing.T, find finder) service {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*findPatience)
	defer cancel()
	s := find(ctx)
	if s == nil {
		t.Fatal("the router was not found")
	}
	return s
}
