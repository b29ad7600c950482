//go:build linux

package main

import "net/netip"

// lanScenarios are those on one LAN, with no server.
func lanScenarios() []scenario {
	return []scenario{
		{name: "lan/code", run: onOneBridge(false)},
		{name: "lan/bound", run: onOneBridge(true)},
		{name: "lan/port", run: onAnotherPort},
		{name: "lan/firewall", run: guestFirewall},
	}
}

// onOneBridge has no router and no default route, so only a broadcast can find the host.
func onOneBridge(bound bool) func(*world) string {
	return func(w *world) string {
		bridge := newLAN(w.addMachine("a switch"), homeNetwork)
		host, guest := bridge.add("the host"), bridge.add("the guest")
		var flags []string
		if bound {
			flags = []string{"--bind", host.ip().String()}
		}
		m := hostMatch(host, 2*shortMatch, flags...)
		return m.joinWith(guest, m.hosting.Code).finish(direct) + ", by the short code alone"
	}
}

// onAnotherPort has a host whom the bare code would not find.
func onAnotherPort(w *world) string {
	bridge := newLAN(w.addMachine("a switch"), homeNetwork)
	m := hostMatch(bridge.add("the host"), shortMatch/5, "--port", "9000")
	if m.hosting.Invite != m.hosting.Code+"@:9000" || len(w.addressesIn(m.hosting.Watch)) > 0 {
		w.failf("the host printed %s", m.hosting.line)
	}
	return m.join(bridge.add("the guest")).finish(direct) + ", by the code and the port alone"
}

// guestFirewall lets in only what answers the guest's own datagrams, which an answer to a broadcast does not.
func guestFirewall(w *world) string {
	bridge := newLAN(w.addMachine("a switch"), netip.MustParsePrefix("192.168.1.201/24"))
	host, guest := bridge.add("the host"), bridge.add("the guest")
	guest.filter(`table ip firewall {
		chain input { type filter hook input priority 0; policy drop; iifname lo accept; ct state established,related accept; }
	}`)
	m := hostMatch(host, shortMatch)
	return m.joinWith(guest, m.hosting.Code).finish(direct) + ", by the short code alone"
}
