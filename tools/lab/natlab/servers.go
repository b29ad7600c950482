//go:build linux

package main

import (
	"fmt"
	"net/netip"
	"strings"
)

// These are other people's servers, to test against more than our own reading of the protocols.

const (
	stunPort = 3478
	ssdpPort = 1900
	pmpPort  = 5351
	// outerLabel is what miniupnpd gives as its outer address, since it refuses
	// to work with one from a documentation range. Nothing has it, the lab has no
	// route to it, and the players must use the address that STUN saw instead.
	outerLabel = "11.0.0.1"
)

// addCoturn starts a STUN server on a new machine, and returns its address.
func (w *world) addCoturn() string {
	m := w.addPublic("a STUN server")
	m.start("turnserver", "-n", "--stun-only", "--no-auth", "--no-cli", "--no-tls", "--no-dtls", "--no-tcp", "--relay-threads", "0",
		"--listening-ip", m.ip().String(), "--log-file", "stdout", "--pidfile", m.file("pid"), "--db", m.file("db"))
	m.waitForPort(stunPort)
	return netip.AddrPortFrom(m.ip(), stunPort).String()
}

// mapper is a protocol by which a router grants ports.
type mapper struct {
	name, settings string
	port           int
}

var (
	upnp   = mapper{"UPnP", "enable_upnp=yes\nenable_natpmp=no", ssdpPort}
	natPMP = mapper{"NAT-PMP", "enable_upnp=no\nenable_natpmp=yes", pmpPort}
)

// addMiniupnpd makes the LAN's router grant ports by one protocol.
func (l *lan) addMiniupnpd(by mapper) {
	router := l.hub
	router.filter(`table inet upnp {
		chain granted {}
		chain passed {}
		chain sourced {}
		chain pre { type nat hook prerouting priority -110; jump granted; }
	}`)
	settings := fmt.Sprintf(`%s
ext_ifname=%s
ext_ip=%s
listening_ip=lan
secure_mode=yes
uuid=00000000-0000-0000-0000-000000000001
upnp_table_name=upnp
upnp_nat_table_name=upnp
upnp_forward_chain=passed
upnp_nat_chain=granted
upnp_nat_postrouting_chain=sourced
`, by.settings, uplink, outerLabel)
	router.start("miniupnpd", "-d", "-f", router.write("miniupnpd.conf", settings), "-P", router.file("pid"))
	router.waitForPort(by.port)
}

// wantMappings counts the router's forwarding rules.
func (l *lan) wantMappings(want int) {
	rules := l.hub.run("", "nft", "list", "chain", "inet", "upnp", "granted")
	if got := strings.Count(rules, "dnat"); got != want {
		l.hub.world.failf("the router forwards %d ports, want %d:\n%s", got, want, rules)
	}
}
