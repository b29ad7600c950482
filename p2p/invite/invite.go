package invite

import (
	"fmt"
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// DefaultPort is where a host or a relay listens unless told otherwise.
	DefaultPort = 7847
	// LANPorts is how many ports, from DefaultPort up, a host tries and a guest
	// asks at. It is how many games one machine can host by a bare code.
	LANPorts = 8
	// MaxAddrs is the most addresses in a long invite or a reply.
	MaxAddrs = 6
	// MaxSTUN is the most STUN servers in a long invite. Two are enough to
	// tell whether a NAT keeps one public port for all destinations.
	MaxSTUN = 2
)

// Loopbacks returns the addresses at which a bare code is looked for on this machine.
func Loopbacks() []netip.Addr {
	return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
}

// Invite is a code and how to reach its room. With no Extra, Relay or Addrs it
// is a bare code, to be looked for on the LAN.
type Invite struct {
	Code Code
	// Extra makes this an internet code.
	Extra Extra
	// Relay is the HOST or HOST:PORT after the @.
	Relay string
	// Port, written CODE@:PORT, is where to look on the LAN in place of the usual ports.
	Port uint16

	// Addrs are where the host may be reached. They make this a long invite.
	Addrs []netip.AddrPort
	// STUN lists the servers that told the host its address, for the guest to ask too.
	STUN []netip.AddrPort
	// Strict says that the host's NAT picks a new port for each destination.
	Strict bool

	// Link has the rest, if the invite came in one. String leaves it out.
	Link Link
}

// String returns the text that Parse reads.
func (v Invite) String() string {
	switch {
	case len(v.Addrs) > 0:
		v.Addrs, v.STUN = v.Addrs[:min(len(v.Addrs), MaxAddrs)], v.STUN[:min(len(v.STUN), MaxSTUN)]
		return pack(inviteMark, (*longInvite)(&v))
	case v.Relay != "":
		return v.Code.String() + "@" + v.Relay
	case v.Port != 0:
		return fmt.Sprintf("%v@:%d", v.Code, v.Port)
	case v.Extra.given:
		return v.Code.InternetCode(v.Extra)
	}
	return v.Code.String()
}

type longInvite Invite

func (v *longInvite) Fields(c *wire.Codec) {
	wire.Fixed(c, &v.Code.bits, 6)
	c.Bool(&v.Code.watch)
	c.Bool(&v.Strict)
	c.Addrs(&v.Addrs, MaxAddrs)
	c.Addrs(&v.STUN, MaxSTUN)
	c.Require(v.Code.bits < 1<<codeBits && len(v.Addrs) > 0)
}
