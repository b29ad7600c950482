package scenario

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestAnInviteNamesThePortThatAPersonWouldForward(t *testing.T) {
	m := newTable(t, behind(netsim.Symmetric, netsim.Symmetric))
	m.must(m.Start(rollback.Host))
	m.Net.Run(2 * time.Second)
	to, err := invite.Parse(last[p2p.Hosting](m.host).Invite)
	m.must(err)
	if forwarded := netip.AddrPortFrom(to.Addrs[0].Addr(), m.host.Node.Addr().Port()); !slices.Contains(to.Addrs, forwarded) {
		t.Errorf("the invite has %v, but not %v", to.Addrs, forwarded)
	}
}

func TestAnInnerRoutersMappingIsNoPublicAddress(t *testing.T) {
	m := newTable(t, behind(netsim.PortRestricted, netsim.PortRestricted), func(s *setup) {
		s.Route = func(_ rollback.Player, r *route.Route) { r.AwaitMapping, r.STUN = true, nil }
	})
	m.must(m.Start(rollback.Host))
	m.host.SetMapping(netip.MustParseAddrPort("10.0.0.2:5555"))
	m.Net.Run(time.Second)
	wantEqual(t, last[p2p.Hosting](m.host).Reach, p2p.ReachLAN)
	wantEqual(t, noticed(m.host, p2p.NoPublicAddress), true)
}

func TestOnlyAHostIsSureThatASilentAddressIsARelay(t *testing.T) {
	m := newTable(t, viaRelay)
	m.RelayNode.Replace(nil)
	for who, words := range [...]string{rollback.Host: "from the relay at", rollback.Guest: "from the relay or host at"} {
		m.must(m.Start(rollback.Player(who)))
		m.wantFailure(m.Players[who], 5*time.Second, p2p.RelayUnreachable, words)
	}
}
