package portmap

import (
	"errors"
	"net"
	"net/netip"

	"github.com/jackpal/gateway"
)

// ssdpGroup is where UPnP devices listen for a search.
var ssdpGroup = netip.MustParseAddrPort("239.255.255.250:1900")

// ErrNoRouter says that there was nobody to ask.
var ErrNoRouter = errors.New("this machine is not behind a home router on IPv4")

var errNoAddress = errors.New("the router has no internet address of its own")

// router is the default gateway, and the socket whose port it should forward.
type router struct {
	ip     netip.Addr
	socket netip.AddrPort // its address on the router's LAN
	// searchAt lists where to send a UPnP search.
	searchAt []netip.AddrPort
}

func findRouter(socket netip.AddrPort) (router, error) {
	// A table that cannot be read is the same as one with no router in it.
	gateways, _ := gateway.DiscoverGateways()
	adapters, _ := net.InterfaceAddrs()
	var lans []netip.Prefix
	for _, adapter := range adapters {
		if lan, err := netip.ParsePrefix(adapter.String()); err == nil {
			lans = append(lans, lan)
		}
	}
	return chooseRouter(socket, gateways, lans)
}

// chooseRouter returns the first gateway on a private IPv4 LAN that the socket is
// on. A gateway with a public address is the provider's, and is left alone.
func chooseRouter(socket netip.AddrPort, gateways []net.IP, lans []netip.Prefix) (router, error) {
	for _, raw := range gateways {
		ip, _ := netip.AddrFromSlice(raw.To4())
		for _, lan := range lans {
			socketIsOnIt := socket.Addr().IsUnspecified() || socket.Addr() == lan.Addr()
			if socketIsOnIt && ip.IsPrivate() && lan.Contains(ip) {
				return router{
					ip: ip, socket: netip.AddrPortFrom(lan.Addr(), socket.Port()),
					// Some routers answer only one of the two, and a firewall may pass only the first's answer.
					searchAt: []netip.AddrPort{netip.AddrPortFrom(ip, ssdpGroup.Port()), ssdpGroup},
				}, nil
			}
		}
	}
	return router{}, ErrNoRouter
}

// usable reports whether ip could be a router's outer address.
func usable(ip netip.Addr) bool { return ip.Is4() && ip.IsGlobalUnicast() }
