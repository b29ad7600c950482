package reach

import (
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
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

// Invitation is what a host passes on. Only the invites that say so hold the host's addresses.
type Invitation struct {
	Code string
	// Join is JoinByAddress if nothing else can lead to the host. Watch never is WatchByAddress.
	Join, Watch string
	// InternetCode is empty until a service has taken the record.
	InternetCode string
	// JoinByAddress and WatchByAddress are empty where they would add nothing.
	JoinByAddress, WatchByAddress string
	Extent                        Extent
	// Problem keeps a friend elsewhere out for now.
	Problem diagnosis.Finding
}

func (r *Reach) invite(relay netip.AddrPort) {
	join, joinByAddress := r.joinInvites()
	watch, watchByAddress := r.watchInvites()
	invitation := Invitation{
		Code: r.cfg.Keys.Code.String(), Extent: r.extent(relay), Problem: r.problem,
		Join: join, JoinByAddress: joinByAddress, Watch: watch, WatchByAddress: watchByAddress,
	}
	if r.cfg.InBrowser && r.cfg.Internet {
		// A page has one connection, and must be told of whoever wants it. So only the code leads here.
		invitation.JoinByAddress, invitation.Watch, invitation.WatchByAddress = "", "", ""
	}
	if r.published {
		invitation.InternetCode = join
	}
	if invitation != r.invitation {
		r.invitation, r.ready.Invitation = invitation, &r.invitation
	}
}

func (r *Reach) joinInvites() (usual, byAddress string) {
	code := r.cfg.Keys.Code
	if !r.cfg.Internet {
		usual, byAddress, findable := r.nearbyInvites(code)
		if !findable {
			return byAddress, byAddress
		}
		return usual, byAddress
	}
	long := invite.Invite{Code: code, Addrs: r.found.list, STUN: r.found.servers, Strict: r.found.strict}.String()
	if !r.cfg.Extra.Given() {
		return long, long
	}
	return code.InternetCode(r.cfg.Extra), long
}

// watchInvites gives a spectator elsewhere only the public addresses. They send
// no reply code, and so need to know nothing of the host's NAT either.
func (r *Reach) watchInvites() (usual, byAddress string) {
	usual, byAddress, _ = r.nearbyInvites(r.cfg.Keys.Watch)
	if public := publicAmong(r.found.list); r.cfg.Internet && len(public) > 0 {
		byAddress = invite.Invite{Code: r.cfg.Keys.Watch, Addrs: public}.String()
	}
	return usual, byAddress
}

// nearbyInvites are for a relay, this machine or the LAN. A host that is not
// findable listens where no search of the LAN would reach it.
func (r *Reach) nearbyInvites(code invite.Code) (usual, byAddress string, findable bool) {
	to := invite.Invite{Code: code, Relay: r.cfg.RelayName}
	if to.Relay != "" || len(r.cfg.Local) == 0 {
		return to.String(), "", true
	}
	own := r.cfg.Local[0]
	named := invite.Invite{Code: code, Relay: ShortName(own)}.String()
	usualPort := own.Port() >= invite.DefaultPort && own.Port() < invite.DefaultPort+invite.LANPorts
	switch {
	case own.Addr().IsLoopback() && usualPort && slices.Contains(invite.Loopbacks(), own.Addr()):
		return to.String(), "", true
	case own.Addr().IsLoopback(): // which is the same on every machine, and so tells nothing
		return named, "", true
	case !usualPort:
		to.Port = own.Port()
	}
	hearsBroadcasts := slices.ContainsFunc(r.cfg.Local, func(a netip.AddrPort) bool { return a.Addr().Is4() })
	return to.String(), named, hearsBroadcasts
}

func publicAmong(addrs []netip.AddrPort) []netip.AddrPort {
	return slices.DeleteFunc(slices.Clone(addrs), func(a netip.AddrPort) bool { return !datagram.IsPublic(a.Addr()) })
}

func (r *Reach) extent(relay netip.AddrPort) Extent {
	addrs, public := r.cfg.Local, false
	if r.cfg.HasRelay {
		host, port, _ := invite.SplitServer(r.cfg.RelayName, invite.DefaultPort) // a simulated relay may have no name
		if ip, err := netip.ParseAddr(host); err == nil {
			relay = netip.AddrPortFrom(ip, port)
		}
		// Behind a proxy or in a browser, what a name means is never learnt.
		addrs, public = []netip.AddrPort{relay}, datagram.IsPublic(relay.Addr()) || relay == datagram.WebRelay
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

// ShortName returns what follows the @ for a host at addr.
func ShortName(addr netip.AddrPort) string {
	if addr.Addr().Is4() && addr.Port() == invite.DefaultPort {
		return addr.Addr().String()
	}
	return addr.String()
}
