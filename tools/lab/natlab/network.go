//go:build linux

package main

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
)

// networkScenarios are those on a network that is not ready, is slow, or filters names. The programs are
// given no servers: the usual names lead to the lab's own, through the lab's name server.
func networkScenarios() []scenario {
	needs := []string{"dnsmasq", "wormhole-mailbox"}
	with := func(more string) []string { return append(slices.Clone(needs), more) }
	return []scenario{
		{name: "network/sign-in", needs: needs, run: behindASignInPage},
		{name: "network/sign-in-relay", needs: needs, run: relayBehindASignInPage},
		{name: "network/offline", needs: with("miniupnpd"), run: startsOffline},
		{name: "network/slow-names", needs: needs, run: firstNameServerDead},
		{name: "network/stun-blocked", needs: needs, run: hostsSTUNNamesBlocked},
		{name: "network/stun-blocked-both", needs: with("libtorrent"), run: allSTUNNamesBlocked},
		{name: "network/nat64", needs: with("tayga"), run: behindNAT64},
		{name: "network/ipv6-only", needs: needs, run: withoutNAT64},
	}
}

const dnsPort = 53

// names maps each name to its addresses.
type names map[string][]netip.Addr

// addUsualServers starts stand-ins for the default STUN servers and mailbox server. The last is not up on port 443.
func (w *world) addUsualServers() names {
	usual := names{"relay.magic-wormhole.io": {w.addMailbox().on.ip()}}
	for _, server := range p2p.DefaultSTUN() {
		name, port, _ := strings.Cut(server, ":")
		m := w.addPublic("a STUN server")
		m.start("backtrack-relay", "--listen", ":"+port)
		usual[name] = []netip.Addr{m.ip()}
	}
	return usual
}

// withoutSTUN is what a name server with a block list gives.
func (n names) withoutSTUN() names {
	filtered := maps.Clone(n)
	for _, server := range p2p.DefaultSTUN() {
		name, _, _ := strings.Cut(server, ":")
		filtered[name] = []netip.Addr{netip.IPv4Unspecified()}
	}
	return filtered
}

// serveNames starts dnsmasq on the machine. It knows no other names.
func (m *machine) serveNames(known names, flags ...string) *process {
	for name, addrs := range known {
		for _, addr := range addrs {
			flags = append(flags, fmt.Sprintf("--host-record=%s,%s", name, addr))
		}
	}
	p := m.start(append([]string{"dnsmasq", "--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--local=/#/"}, flags...)...)
	m.waitForPort(dnsPort)
	return p
}

func (m *machine) useNameServers(servers ...netip.Addr) {
	var settings strings.Builder
	for _, server := range servers {
		fmt.Fprintln(&settings, "nameserver", server)
	}
	m.configureFile("resolv.conf", settings.String())
}

// addWithNames puts a machine on the LAN, whose router is its name server.
func (l *lan) addWithNames(role string, known names) *machine {
	l.hub.serveNames(known)
	m := l.add(role)
	m.useNameServers(l.gateway)
	return m
}

// hostUsually returns once the host has said anything of its game.
func hostUsually(on *machine, flags ...string) *coded {
	c := &coded{match: hostMatch(on, shortMatch/5, append([]string{"--internet"}, flags...)...), services: flags}
	c.code = c.hosting.Invite
	return c
}

func (c *coded) awaitReady() time.Duration {
	return timed(func() {
		if c.hosting.InternetCode == "" {
			c.host.await("that it is ready", func(e event) bool { return e.InternetCode != "" })
		}
	})
}

// signInPage answers every request with a redirect, and TLS with plain HTTP.
const signInPage = `
import http.server, sys
class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(302)
        self.send_header("Location", "http://sign-in.test/")
        self.end_headers()
    def handle(self):
        if self.request.recv(1, 2) == b"\x16":
            self.request.recv(65536)
            self.request.sendall(b"HTTP/1.0 400 Bad Request\r\n\r\n")
        else:
            super().handle()
    def log_message(*_): pass
http.server.ThreadingHTTPServer(("", 80), Page).serve_forever()`

// addBehindSignInPage has every name mean the page, and nothing pass, until the returned function is called.
func (l *lan) addBehindSignInPage(role string, known names) (m *machine, signIn func()) {
	const pageAddress = "198.51.100.1"
	l.hub.start(python, "-c", signInPage)
	l.hub.waitForTCPPort(80)
	liar := l.hub.serveNames(nil, "--address=/#/"+pageAddress)
	l.hub.filter("table ip page { chain pre { type nat hook prerouting priority -120; iifname lan meta l4proto tcp redirect to 80; }; }")
	lift := l.restrict("iifname lan")
	m = l.add(role)
	m.useNameServers(l.gateway)
	return m, func() {
		lift()
		l.hub.filter("delete table ip page")
		liar.kill()
		l.hub.serveNames(known)
	}
}

func behindASignInPage(w *world) string {
	usual := w.addUsualServers()
	host, signIn := w.addHome(portRestricted).addBehindSignInPage("the host", usual)
	_, examined := examineOn(host, 1)
	examined.wantSaid("sign-in page")
	c := hostUsually(host)
	c.host.awaitNotice(p2p.NoInternet, "sign-in page")
	signIn()
	took := c.awaitReady()
	c.play(w.addHome(portRestricted).addWithNames("the guest", usual))
	return fmt.Sprintf("%s; the code was ready %v after signing in", c.finish(direct), took)
}

func relayBehindASignInPage(w *world) string {
	server := w.addPublic("the relay")
	startRelay(server)
	known := names{relayName: {server.ip()}}
	host, signIn := w.addHome(portRestricted).addBehindSignInPage("the host", known)
	m := &match{ticks: shortMatch}
	m.host = host.start(append([]string{"backtrack", "host", "--stay", "--relay", relayName, "--ticks", fmt.Sprint(m.ticks)}, botFlags...)...)
	m.host.awaitNotice(p2p.RelayUnreachable, "sign-in page")
	signIn()
	took := timed(func() { m.hosting = m.host.next("hosting") })

	guest := w.addHome(portRestricted).addWithNames("the guest", known)
	m.joinWith(guest, m.hosting.Code+"@realy.test").wantFailure(p2p.NameUnresolved, 5*time.Second)
	m.guest.wantSaid("check its spelling")
	m.join(guest).agree(direct)
	return fmt.Sprintf("direct; the room was open %v after signing in", took)
}

// startsOffline needs the router that the host comes to later, since both NATs are symmetric.
func startsOffline(w *world) string {
	usual, home := w.addUsualServers(), w.addHome(symmetric)
	home.addMiniupnpd(natPMP)
	host := home.addWithNames("the host", usual)
	host.configure("address flush dev %s", uplink)
	c := hostUsually(host)
	c.host.awaitNotice(p2p.NoInternet, "you are offline")
	host.configure("address add %s dev %s", host.addr, uplink)
	host.routeVia(home.gateway)
	took := c.awaitReady()
	c.play(w.addHome(symmetric).addWithNames("the guest", usual))
	return fmt.Sprintf("%s by a mapped port; the code was ready %v after going online", c.finish(direct), took)
}

// firstNameServerDead has each look-up take the five seconds after which the system tries the second.
func firstNameServerDead(w *world) string {
	usual, relay, dead := w.addUsualServers(), w.addPublic("the relay"), w.addPublic("a dead name server")
	startRelay(relay)
	usual[relayName] = []netip.Addr{relay.ip()}
	dead.filter("table ip dead { chain input { type filter hook input priority 0; policy drop; }; }")
	var users [2]*machine
	for i, role := range []string{"the host", "the guest"} {
		users[i] = w.addHome(portRestricted).addWithNames(role, usual)
		users[i].useNameServers(dead.ip(), users[i].gateway)
	}
	c := hostUsually(users[0])
	c.awaitReady()
	byCode := c.play(users[1])
	c.finish(direct)
	m := hostMatch(users[0], shortMatch, "--relay", relayName)
	byRelay := timed(func() { m.join(users[1]).guest.next("started") })
	return fmt.Sprintf("%s; playing %v after join by code, and %v by a relay", m.finish(direct), byCode, byRelay)
}

func hostsSTUNNamesBlocked(w *world) string {
	usual := w.addUsualServers()
	c := hostUsually(w.addHome(portRestricted).addWithNames("the host", usual.withoutSTUN()))
	c.host.awaitNotice(p2p.NoPublicAddress, "--stun")
	c.play(w.addHome(portRestricted).addWithNames("the guest", usual))
	return c.finish(direct) + ", by the servers that answer the guest"
}

func allSTUNNamesBlocked(w *world) string {
	filtered := names{}.withoutSTUN()
	c := hostUsually(w.addHome(portRestricted).addWithNames("the host", filtered), w.addDHT()...)
	c.awaitReady()
	c.play(w.addHome(portRestricted).addWithNames("the guest", filtered))
	return c.finish(direct) + ", by the addresses that the DHT saw"
}

// nat64Prefix is the lab's, since the well-known one may not carry addresses that are set aside for documentation.
var nat64Prefix = netip.MustParsePrefix("2001:db8:64::/96")

// addNAT64 returns an IPv6-only LAN whose router translates with TAYGA, and names as its name server would give them.
func (w *world) addNAT64(known names) (*lan, names) {
	const pool, device = "192.168.255.0/24", "nat64"
	router := w.addPublic("a NAT64 router")
	l := router.routeFor(netip.MustParsePrefix("2001:db8:ee::1/64"), portRestricted)
	settings := router.write("tayga.conf", fmt.Sprintf("tun-device %s\nipv4-addr 192.168.255.1\nprefix %s\ndynamic-pool %s\n", device, nat64Prefix, pool))
	router.run("", "tayga", "--config", settings, "--mktun")
	router.configure("link set %[1]s up\nroute add %s dev %[1]s\nroute add %[3]s dev %[1]s", device, pool, nat64Prefix)
	router.start("tayga", "--config", settings, "--nodetach")

	translated := maps.Clone(known)
	translated["ipv4only.arpa"] = []netip.Addr{netip.MustParseAddr("192.0.0.170")}
	for name, addrs := range translated {
		six := nat64Prefix.Addr().As16()
		copy(six[12:], addrs[0].AsSlice())
		translated[name] = []netip.Addr{addrs[0], netip.AddrFrom16(six)}
	}
	return l, translated
}

// behindNAT64 has the player with only IPv6 join, and then host, a friend who has only IPv4.
func behindNAT64(w *world) string {
	usual := w.addUsualServers()
	carrier, translated := w.addNAT64(usual)
	phone, home := carrier.addWithNames("the phone", translated), w.addHome(portRestricted).addWithNames("the home", usual)
	var took []time.Duration
	for _, players := range [][2]*machine{{home, phone}, {phone, home}} {
		c := hostUsually(players[0])
		c.awaitReady()
		took = append(took, c.play(players[1]))
		c.finish(direct)
	}
	return fmt.Sprintf("direct through TAYGA, playing %v after join as guest and %v as host", took[0], took[1])
}

// addIPv6 gives a public machine an address of that family too.
func (m *machine) addIPv6() netip.Addr {
	provider := netip.MustParsePrefix(fmt.Sprintf("2001:db8:f%d::1/64", m.ip().As4()[3]))
	own := netip.PrefixFrom(provider.Addr().Next(), provider.Bits())
	m.world.internet().configure("address add %s dev %s", provider, m.namespace)
	m.configure("address add %s dev %s\nroute add default via %s", own, uplink, provider.Addr())
	return own.Addr()
}

// withoutNAT64 has two players with no family in common told so, and then use a relay that has both.
func withoutNAT64(w *world) string {
	mailbox, relay := w.addMailbox(), w.addPublic("the relay")
	known := names{"relay.magic-wormhole.io": {mailbox.on.ip(), mailbox.on.addIPv6()}, relayName: {relay.ip(), relay.addIPv6()}}
	stun := []string{"--stun", relayName + ":7847"}
	startRelay(relay)
	host := w.addHome(portRestricted).addWithNames("the host", known)
	w.ipv6 = true
	guest := w.addHome(ipv6Firewall).addWithNames("the guest", known)

	c := hostUsually(host, stun...)
	c.awaitReady()
	took := c.joinWith(guest, c.code, stun...).wantFailure(p2p.NoPath, 25*time.Second)
	c.guest.wantSaid("your network has only IPv6, and your friend's only IPv4")
	return fmt.Sprintf("told in %v; %s by a relay that has both", took, hostMatch(host, shortMatch/5, "--relay", relayName).join(guest).finish(relayed))
}
