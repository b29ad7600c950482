package endpoint

import (
	"context"
	"errors"
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// stunPort is STUN's standard port.
const stunPort = 3478

// DefaultSTUN returns the public servers that a host asks when it is given none.
func DefaultSTUN() []string { return []string{"stun.cloudflare.com:3478", "stun.l.google.com:19302"} }

// atLANPorts returns each of ips at the port that an invite names or, if that is zero, at the usual ones.
func atLANPorts(socket *udp.Socket, named uint16, ips []netip.Addr) (addrs []netip.AddrPort) {
	first, count := uint16(invite.DefaultPort), uint16(invite.LANPorts)
	if named != 0 {
		first, count = named, 1
	}
	for _, ip := range ips {
		for i := uint16(0); i < count && socket.Reaches(ip); i++ {
			addrs = append(addrs, netip.AddrPortFrom(ip, first+i))
		}
	}
	return addrs
}

func resolve(ctx context.Context, socket *udp.Socket, server string, defaultPort uint16) ([]netip.AddrPort, error) {
	host, port, err := invite.SplitServer(server, defaultPort)
	if err != nil {
		return nil, err
	}
	addrs, err := socket.Resolve(ctx, host, port)
	if _, unresolved := errors.AsType[*udp.ResolveError](err); err != nil && !unresolved {
		return nil, kindOf{err, ErrUnreachable}
	}
	return addrs, err
}

// notFound tells a name that leads nowhere from one that is malformed.
func notFound(err error) bool {
	_, unresolved := errors.AsType[*udp.ResolveError](err)
	return unresolved || errors.Is(err, ErrUnreachable)
}

func resolveSTUN(ctx context.Context, socket *udp.Socket, servers []string) (all []netip.AddrPort, err error) {
	for _, server := range servers {
		addrs, err := resolve(ctx, socket, server, stunPort)
		if err != nil {
			return nil, err
		}
		all = append(all, addrs...)
	}
	return all, nil
}

// resolveDefaultSTUN leaves out any that does not resolve, since they are not the user's choice.
func resolveDefaultSTUN(ctx context.Context, socket *udp.Socket) (all []netip.AddrPort) {
	for _, server := range DefaultSTUN() {
		addrs, _ := resolve(ctx, socket, server, stunPort)
		all = append(all, addrs...)
	}
	return all
}
