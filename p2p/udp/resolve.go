package udp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
)

// maxPerFamily bounds the addresses of one name. All are tried, since any may be dead.
const maxPerFamily = 4

// Resolve returns the addresses of host that the socket can reach: up to four
// of each family. For a socket on loopback it asks no name server, because
// nothing may leave the machine.
//
// It has no deadline but ctx's and the system's, which may go on to a second name server only after five seconds.
func (s *Socket) Resolve(ctx context.Context, host string, port uint16) ([]netip.AddrPort, error) {
	ips, err := s.resolver().LookupNetIP(ctx, "ip", host)
	if err != nil && s.addr.Addr().IsLoopback() {
		err = &net.DNSError{Err: "this machine does not list the name", IsNotFound: true}
	}
	if err != nil {
		return nil, &ResolveError{Host: host, Err: err}
	}
	if _, notLiteral := netip.ParseAddr(host); notLiteral != nil && !slices.ContainsFunc(ips, specified) {
		return nil, &ResolveError{Host: host, Err: errBlockListed}
	}
	addrs := s.reachable(ips, port)
	if len(addrs) == 0 {
		return nil, fmt.Errorf("%s cannot be reached from a socket bound to %s", host, s.addr.Addr())
	}
	return addrs, nil
}

// errBlockListed stands for 0.0.0.0, which is how a name server that filters says no.
var errBlockListed = &net.DNSError{Err: "the name is on a block list", IsNotFound: true}

func specified(ip netip.Addr) bool { return !ip.Unmap().IsUnspecified() }

func (s *Socket) resolver() *net.Resolver {
	if !s.addr.Addr().IsLoopback() {
		return net.DefaultResolver
	}
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.ErrUnsupported
	}}
}

func (s *Socket) reachable(ips []netip.Addr, port uint16) (addrs []netip.AddrPort) {
	inFamily := map[int]int{}
	for _, ip := range ips {
		addr := s.fromWire(netip.AddrPortFrom(ip, port))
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

func (e *ResolveError) Error() string { return fmt.Sprintf("the name %s does not resolve", e.Host) }

func (e *ResolveError) Unwrap() error { return e.Err }

// Unknown reports whether a name server said that there is no such name. Otherwise none was heard from.
func (e *ResolveError) Unknown() bool {
	cause, ok := errors.AsType[*net.DNSError](e.Err)
	return ok && cause.IsNotFound
}
