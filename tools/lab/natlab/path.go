//go:build linux

package main

import (
	"fmt"
	"time"
)

// pathScenarios are those in which a relay introduces the players, and their direct path is hard to find or keep.
func pathScenarios() []scenario {
	return []scenario{
		{name: "path/cut", run: cutAndRestored},
		{name: "path/new-public-address", run: readdressed(func(guestHome *lan, _ *machine) *machine { return guestHome.hub })},
		{name: "path/new-private-address", run: readdressed(func(_ *lan, host *machine) *machine { return host })},
		{name: "path/unfirewalled", run: pair(unfirewalled, unfirewalled)},
		{name: "path/one-router", run: oneRouter},
		{name: "path/ipv6", run: ipv6Only},
		{name: "path/narrow-tunnel", run: narrowTunnel},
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

// narrowTunnel drops large datagrams without a word, and then has the guest rejoin.
func narrowTunnel(w *world) string {
	relay := w.addRelay()
	w.internet().filter(`table ip tunnel {
		chain forward { type filter hook forward priority 0; meta length > 928 drop; }
	}`)
	host, guest := twoHomes(w)
	m := hostMatch(host, longMatch, "--relay", relay).join(guest)
	m.awaitPath(direct)
	time.Sleep(3 * time.Second)
	m.guest.kill()
	return m.join(guest).finish(direct) + " after a rejoin, with nothing over 928 bytes"
}
