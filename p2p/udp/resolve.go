package udp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"time"
)

// resolveTimeout leaves a second of the five in which a player is told what is wrong.
const resolveTimeout = 4 * time.Second

// maxPerFamily bounds the addresses of one name. All are tried, since any may be dead.
const maxPerFamily = 4

// Resolve returns the addresses of host that the socket can reach: up to four
// of each family. For a socket on loopback it asks no name server, because
// nothing may leave the machine.
func (s *Socket) Resolve(ctx context.Context, host string, port uint16) ([]netip.AddrPort, error) {
	resolver := net.DefaultResolver
	if s.addr.Addr().IsLoopback() {
		resolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
			return nil, errors.ErrUnsupported
		}}
	}
	ctx, cancel := context.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	ips, err := resolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, &ResolveError{Host: host, Err: err}
	}
	addrs := s.reachable(ips, port)
	if len(addrs) == 0 {
		return nil, fmt.Errorf("%s cannot be reached from a socket bound to %s", host, s.addr.Addr())
	}
	return addrs, nil
}

func (s *Socket) reachable(ips []netip.Addr, port uint16) (addrs []netip.AddrPort) {
	inFamily := map[int]int{}
	for _, ip := range ips {
		addr := unmap(netip.AddrPortFrom(ip, port))
		family := addr.Addr().BitLen()
		if s.Reaches(addr.Addr()) && inFamily[family] < maxPerFamily && !slices.Contains(addrs, addr) {
			addrs = append(addrs, addr)
			inFamily[family]++
		}
	}
	return addrs
}

// ResolveError says that a name has no address.
type ResolveError struct {
	Host string
	Err  error
}

func (e *ResolveError) Error() string {
	return fmt.Sprintf("the name %s does not resolve; check its spelling and your connection", e.Host)
}

func (e *ResolveError) Unwrap() error { return e.Err }
