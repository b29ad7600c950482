package reach

import (
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/internal/scope"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// Extent is how far an invitation works.
type Extent string

// The extents.
const (
	Machine  Extent = "machine"
	LAN      Extent = "lan"
	Internet Extent = "internet"
)

// Invitation is what a host passes on: the short code, and the invites to play and to watch.
type Invitation struct {
	Code, Join, Watch string
	// InternetCode is empty until a channel has taken the record.
	InternetCode string
	// ByAddress names the host, where Join is a bare code for the LAN.
	ByAddress string
	Extent    Extent
}

func (r *Reach) invite(relay netip.AddrPort) {
	join := invite.Invite{Code: r.cfg.Keys.Code, Relay: r.cfg.RelayName}
	if r.cfg.Internet {
		join.Addrs, join.Strict, join.STUN = r.found.list, r.found.strict, r.found.servers
	}
	watch := join
	watch.Code = r.cfg.Keys.Watch
	invitation := Invitation{Code: join.Code.String(), Join: join.String(), Watch: watch.String(), Extent: r.extent(relay)}
	if r.published {
		invitation.InternetCode = join.Code.InternetCode(r.cfg.Extra)
	}
	if invitation.Join == invitation.Code && invitation.Extent == LAN {
		invitation.ByAddress = invite.Invite{Code: join.Code, Relay: shortName(r.cfg.Local[0])}.String()
	}
	if invitation == r.invitation {
		return
	}
	newAddresses := invitation.Join != r.invitation.Join
	r.invitation, r.ready.Invitation = invitation, &r.invitation
	if newAddresses && r.cfg.Internet && !r.found.public {
		r.warn(NoPublicAddress)
	}
}

func (r *Reach) extent(relay netip.AddrPort) Extent {
	addrs, public := r.cfg.Local, false
	if r.cfg.HasRelay {
		addrs, public = []netip.AddrPort{relay}, scope.Public(relay.Addr())
	} else if r.cfg.Internet {
		addrs, public = r.found.list, r.found.public
	}
	leavesMachine := slices.ContainsFunc(addrs, func(a netip.AddrPort) bool { return !a.Addr().IsLoopback() })
	switch {
	case !leavesMachine:
		return Machine
	case public:
		return Internet
	}
	return LAN
}

func shortName(addr netip.AddrPort) string {
	if addr.Addr().Is4() && addr.Port() == invite.DefaultPort {
		return addr.Addr().String()
	}
	return addr.String()
}
