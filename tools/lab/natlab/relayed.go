//go:build linux

package main

import (
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p/invite"
)

// relayScenarios are those, beside the grid, in which a relay introduces the players.
func relayScenarios() []scenario {
	return []scenario{
		{name: "path/cut", run: cutAndRestored},
		{name: "path/new-public-address", run: readdressed(func(guestHome *lan, _ *machine) *machine { return guestHome.hub })},
		{name: "path/new-private-address", run: readdressed(func(_ *lan, host *machine) *machine { return host })},
		{name: "path/unfirewalled", run: pair(unfirewalled, unfirewalled)},
		{name: "path/one-router", run: oneRouter},
		{name: "path/ipv6", run: ipv6Only},
		{name: "relay/several-addresses", run: severalAddresses},
		{name: "path/narrow-tunnel", run: narrowTunnel},
		{name: "relay/first-address-dead", run: firstAddressDead},
		{name: "relay/moves", run: relayMoves},
		{name: "relay/moves-in-play", run: relayMovesInPlay},
		{name: "relay/acme", needs: []string{"pebble"}, run: byACME},
		{name: "relay/stun", needs: []string{"coturn"}, run: outsideSTUNClient},
	}
}

func cutAndRestored(w *world) string {
	relay, a, b := w.addRelay(), w.addHome(portRestricted), w.addHome(portRestricted)
	m := hostMatch(a.add("the host"), longMatch, "--relay", relay).join(b.add("the guest"))
	m.awaitPath(direct)

	w.internet().filter(`table ip cut {
		chain forward { type filter hook forward priority 0; ip saddr { %[1]s, %[2]s } ip daddr { %[1]s, %[2]s } drop; }
	}`, a.hub.ip(), b.hub.ip())
	fallback := timed(func() { m.awaitPath(relayed) })
	// By then the players have stopped probing eagerly.
	time.Sleep(3 * time.Second)
	w.internet().filter("delete table ip cut")
	recovery := timed(func() { m.awaitPath(direct) })

	m.finish(direct)
	return fmt.Sprintf("relayed %v after the cut, direct %v after the repair", fallback, recovery)
}

func timed(f func()) time.Duration {
	began := time.Now()
	f()
	return time.Since(began).Round(10 * time.Millisecond)
}

// readdressed changes the address of the machine that pick chooses, mid-match.
// The old one leads nowhere, so ending on a direct path proves a new one.
func readdressed(pick func(guestHome *lan, host *machine) *machine) func(*world) string {
	return func(w *world) string {
		relay, host, guestHome := w.addRelay(), w.addHome(portRestricted).add("the host"), w.addHome(portRestricted)
		m := hostMatch(host, longMatch, "--relay", relay).join(guestHome.add("the guest"))
		m.awaitPath(direct)
		moved := pick(guestHome, host)
		old := moved.ip()
		moved.readdress()
		return fmt.Sprintf("%s, after %s became %s", m.finish(direct), old, moved.ip())
	}
}

// oneRouter can be direct only by private address, since these routers cannot hairpin.
func oneRouter(w *world) string {
	relay, home := w.addRelay(), w.addHome(symmetric)
	return hostMatch(home.add("the host"), shortMatch, "--relay", relay).join(home.add("the guest")).finish(direct)
}

func ipv6Only(w *world) string {
	w.ipv6 = true
	return pair(ipv6Firewall, ipv6Firewall)(w)
}

// severalAddresses has each player use a different secondary address. Their NATs
// drop any answer that does not come from the address that they asked.
func severalAddresses(w *world) string {
	server := w.addPublic("the relay")
	second, third := server.ip().Next(), server.ip().Next().Next()
	for _, ip := range []netip.Addr{second, third} {
		server.configure("address add %s dev %s", netip.PrefixFrom(ip, server.addr.Bits()), uplink)
	}
	startRelay(server)
	m := hostMatch(w.addHome(symmetric).add("the host"), shortMatch, "--relay", second.String())
	m.joinWith(w.addHome(symmetric).add("the guest"), m.hosting.Code+"@"+third.String())
	return fmt.Sprintf("%s, between %s and %s", m.finish(relayed), second, third)
}

func outsideSTUNClient(w *world) string {
	server, home := w.addPublic("the relay"), w.addHome(portRestricted)
	startRelay(server)
	output := home.add("the client").run("", "turnutils_stunclient", "-p", fmt.Sprint(invite.DefaultPort), server.ip().String())
	if !strings.Contains(output, "reflexive addr: "+home.hub.ip().String()+":") {
		w.failf("coturn's client did not learn the router's address, %s:\n%s", home.hub.ip(), output)
	}
	return "coturn's client learnt its router's address"
}
