package netsim

import (
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// NAT is how a router maps and filters.
type NAT uint8

const (
	// FullCone lets anyone in through a mapping.
	FullCone NAT = iota
	// AddressRestricted lets in the addresses that were sent to.
	AddressRestricted
	// PortRestricted lets in the addresses and ports that were sent to.
	PortRestricted
	// Symmetric is PortRestricted with a new public port for each destination.
	Symmetric
	// Unfirewalled is PortRestricted on a router that tracks unsolicited
	// datagrams instead of dropping them, as Linux does without a firewall. A
	// probe that arrives early takes the port, and the reply must use another.
	Unfirewalled
)

func (k NAT) String() string {
	return [...]string{"full-cone", "address-restricted", "port-restricted", "symmetric", "unfirewalled"}[k]
}

// mappingLife is the shortest idle timeout seen on home routers. Only outbound
// datagrams refresh a mapping.
const mappingLife = 30 * time.Second

// Router is a home router. Nodes behind it need private addresses, and reach
// each other only by those.
type Router struct {
	// Scatters makes it pick public ports at random, as Linux can, and not count upward.
	Scatters bool
	// Doubled makes it the outer of two NATs, which a datagram with a short TTL does not reach.
	Doubled bool

	network  *Network
	kind     NAT
	public   netip.Addr
	nextPort uint16
	flows    []flow
	forwards map[uint16]netip.AddrPort
}

// flow is one conversation that the router tracks. An unsolicited one has no inside.
type flow struct {
	inside, remote netip.AddrPort
	port           uint16
	expires        time.Duration
}

// AddRouter puts a router on the internet at public.
func (n *Network) AddRouter(public netip.Addr, kind NAT) *Router {
	r := &Router{network: n, kind: kind, public: public, nextPort: 40000, forwards: map[uint16]netip.AddrPort{}}
	n.routers = append(n.routers, r)
	return r
}

// Add puts m behind the router at addr.
func (r *Router) Add(addr netip.AddrPort, m datagram.Machine) *Node {
	node := r.network.Add(addr, m)
	node.router = r
	return node
}

// Forward lets anyone in at a public port, as UPnP or a rule set by hand does.
func (r *Router) Forward(port uint16, inside netip.AddrPort) { r.forwards[port] = inside }

// Reboot forgets every mapping, so that the nodes behind get new public ports.
func (r *Router) Reboot() { r.flows = nil }

// Move gives the router a new public address, and so no mappings.
func (r *Router) Move(public netip.Addr) { r.public, r.flows = public, nil }

// Sessions returns how many conversations the router tracks.
func (r *Router) Sessions() int {
	r.expire()
	return len(r.flows)
}

func (r *Router) expire() {
	live := r.flows[:0]
	for _, f := range r.flows {
		if f.expires > r.network.elapsed {
			live = append(live, f)
		}
	}
	r.flows = live
}

// outbound returns the public source of a datagram from inside to remote.
func (r *Router) outbound(inside, remote netip.AddrPort) netip.AddrPort {
	r.expire()
	expires := r.network.elapsed + mappingLife
	var port uint16
	for i, f := range r.flows {
		if f.inside == inside && f.remote == remote {
			r.flows[i].expires = expires
			return netip.AddrPortFrom(r.public, f.port)
		}
		if f.inside == inside && port == 0 && r.kind != Symmetric {
			port = f.port
		}
	}
	if port == 0 || r.find(remote, port) != nil {
		port = r.newPort(remote)
	}
	r.flows = append(r.flows, flow{inside: inside, remote: remote, port: port, expires: expires})
	return netip.AddrPortFrom(r.public, port)
}

func (r *Router) newPort(remote netip.AddrPort) uint16 {
	const firstPort = 1024
	for {
		r.nextPort = max(r.nextPort+1, firstPort)
		if r.Scatters {
			r.nextPort = uint16(firstPort + r.network.random.IntN(1<<16-firstPort))
		}
		if r.find(remote, r.nextPort) == nil {
			return r.nextPort
		}
	}
}

func (r *Router) find(remote netip.AddrPort, port uint16) *flow {
	for i, f := range r.flows {
		if f.remote == remote && f.port == port {
			return &r.flows[i]
		}
	}
	return nil
}

// inbound returns where a datagram from remote to the public port goes, or the
// zero address if nowhere.
func (r *Router) inbound(remote netip.AddrPort, port uint16) netip.AddrPort {
	r.expire()
	if f := r.find(remote, port); f != nil {
		if !f.inside.IsValid() {
			f.expires = r.network.elapsed + mappingLife
		}
		return f.inside
	}
	if inside, forwarded := r.forwards[port]; forwarded {
		// It goes first, so that answers leave by that port even if the two have spoken by another.
		r.flows = slices.Insert(r.flows, 0, flow{inside: inside, remote: remote, port: port, expires: r.network.elapsed + mappingLife})
		return inside
	}
	for _, f := range r.flows {
		knownAddress := r.kind == AddressRestricted && f.remote.Addr() == remote.Addr()
		letsIn := r.kind == FullCone || knownAddress
		if f.port == port && letsIn {
			return f.inside
		}
	}
	if r.kind == Unfirewalled {
		r.flows = append(r.flows, flow{remote: remote, port: port, expires: r.network.elapsed + mappingLife})
	}
	return netip.AddrPort{}
}
