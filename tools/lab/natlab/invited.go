//go:build linux

package main

import (
	"fmt"
	"net/netip"
	"os"
	"slices"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// inviteScenarios are those that need no separate relay, and port mapping.
func inviteScenarios() []scenario {
	coturn, both := []string{"coturn"}, []string{"coturn", "miniupnpd"}
	return []scenario{
		{name: "invite/reply", needs: coturn, run: withReply},
		{name: "invite/reply-in-vain", needs: coturn, run: replyInVain},
		{name: "invite/full-cone", needs: coturn, run: withoutReply},
		{name: "invite/hopeless", needs: coturn, run: hopeless},
		{name: "invite/forwarded", needs: coturn, run: forwardedByHand},
		{name: "invite/new-guest-address", needs: []string{"wormhole-mailbox"}, run: movesAfterALongInvite},
		{name: "invite/watch", needs: []string{"wormhole-mailbox"}, run: watchedFromElsewhere},
		{name: "mapping/upnp", needs: both, run: mappedInvite(upnp)},
		{name: "mapping/nat-pmp", needs: both, run: mappedInvite(natPMP)},
		{name: "mapping/with-relay", needs: []string{"miniupnpd"}, run: mappedGuest},
		{name: "mapping/ctrl-c", needs: both, run: interruptedHost},
		{name: "lan/code", run: onOneBridge(false)},
		{name: "lan/bound", run: onOneBridge(true)},
		{name: "lan/port", run: onAnotherPort},
		{name: "lan/firewall", run: guestFirewall},
	}
}

// hostLongInvite names two STUN servers, which is enough to recognise a symmetric NAT.
func hostLongInvite(on *machine) *match {
	return hostMatch(on, shortMatch, "--internet", "--dht", "", "--mailbox", "", "--stun", on.world.addCoturn(), "--stun", on.world.addCoturn())
}

// passReply returns once the guest's reply code has been typed in at the host.
func passReply(w *world, host, guest nat) *match {
	m := hostLongInvite(w.addHome(host).add("the host")).join(w.addHome(guest).add("the guest"))
	if _, err := fmt.Fprintln(m.host.stdin, m.guest.next("reply").Reply); err != nil {
		w.failf("typing the reply code: %v", err)
	}
	return m
}

func withReply(w *world) string {
	return passReply(w, portRestricted, portRestricted).finish(direct) + ", once the host had the reply code"
}

func replyInVain(w *world) string {
	passReply(w, portRestricted, symmetric).host.await("that the routers cannot meet", func(e event) bool { return e.Reason == string(p2p.NoPath) })
	return "port-restricted and symmetric: the host is told that they cannot meet"
}

func withoutReply(w *world) string {
	m := hostLongInvite(w.addHome(fullCone).add("the host")).join(w.addHome(symmetric).add("the guest"))
	return m.finish(direct) + ", with no reply code"
}

func hopeless(w *world) string {
	m := hostLongInvite(w.addHome(symmetric).add("the host")).join(w.addHome(symmetric).add("the guest"))
	if failure := m.guest.next("error"); failure.Reason != string(p2p.NoPath) {
		w.failf("the guest failed with %s, want %s", failure.Reason, p2p.NoPath)
	}
	m.guest.wantExit(1)
	return "two symmetric NATs: the guest is told that they cannot meet"
}

// movesAfterALongInvite has a guest who was never given the internet code find the host again.
func movesAfterALongInvite(w *world) string {
	c, home := hostByCode(w.addHome(portRestricted).add("the host"), shortMatch, w.addMailbox().flags(), "--show-addresses"), w.addHome(portRestricted)
	c.joinWith(home.add("the guest"), c.hosting.ByAddress, c.services...)
	if _, err := fmt.Fprintln(c.host.stdin, c.guest.next("reply").Reply); err != nil {
		w.failf("typing the reply code: %v", err)
	}
	c.guest.next("started")
	home.hub.readdress()
	return c.finish(direct) + ", after the guest's address changed"
}

// watchedFromElsewhere has a host show no address until it is asked, and then only public ones to a spectator.
func watchedFromElsewhere(w *world) string {
	home := w.addHome(fullCone)
	c := hostByCode(home.add("the host"), shortMatch, w.addMailbox().flags())
	if said := c.hosting; said.ByAddress+said.WatchByAddress != "" || len(w.addressesIn(said.Invite))+len(w.addressesIn(said.Watch)) > 0 {
		w.failf("unasked, the host printed %s", said.line)
	}
	if _, err := fmt.Fprintln(c.host.stdin, "addresses"); err != nil {
		w.failf("typing the request: %v", err)
	}
	watch := c.host.await("a watch invite", func(e event) bool { return e.WatchByAddress != "" }).WatchByAddress
	for _, addr := range w.addressesIn(watch) {
		if addr.Addr() != home.hub.ip() {
			w.failf("the watch invite holds %v", addr)
		}
	}
	spectator := w.addHome(portRestricted).add("the spectator").start("backtrack", "watch", watch, "--headless", "--json")
	c.play(w.addHome(portRestricted).add("the guest"))
	path := c.finish(direct)
	if seen := spectator.next("summary"); seen.Ticks != c.ticks {
		w.failf("the spectator saw %d ticks of %d", seen.Ticks, c.ticks)
	}
	return path + ", and watched from a third home by the public address alone"
}

func (w *world) addressesIn(invitation string) []netip.AddrPort {
	to, err := invite.Parse(invitation)
	if err != nil || to.Relay != "" {
		w.failf("%q names %q: %v", invitation, to.Relay, err)
	}
	return slices.Concat(to.Addrs, to.STUN)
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

// forwardedByHand follows the advice that hopeless ends with.
func forwardedByHand(w *world) string {
	home := w.addHome(symmetric)
	host := home.add("the host")
	home.hub.filter("add rule ip nat pre iifname %s udp dport %d dnat ip to %s", uplink, invite.DefaultPort, host.ip())
	return hostLongInvite(host).join(w.addHome(symmetric).add("the guest")).finish(direct) + " between symmetric NATs, by a forwarded port"
}

// mappedInvite is hopeless but for the mapping.
func mappedInvite(by mapper) func(*world) string {
	return func(w *world) string {
		home := w.addHome(symmetric)
		home.addMiniupnpd(by)
		m := hostLongInvite(home.add("the host"))
		home.wantMappings(1)
		m.join(w.addHome(symmetric).add("the guest")).finish(direct)
		home.wantMappings(0)
		return fmt.Sprintf("direct between symmetric NATs by %s; port released", by.name)
	}
}

// mappedGuest is the grid's symmetric pair, which the guest's mapping makes direct.
func mappedGuest(w *world) string {
	relay, host, home := w.addRelay(), w.addHome(symmetric).add("the host"), w.addHome(symmetric)
	home.addMiniupnpd(upnp)
	hostMatch(host, shortMatch, "--relay", relay).join(home.add("the guest")).finish(direct)
	home.wantMappings(0)
	return "direct between symmetric NATs by the guest's UPnP; port released"
}

func interruptedHost(w *world) string {
	home := w.addHome(portRestricted)
	home.addMiniupnpd(upnp)
	host := hostLongInvite(home.add("the host")).host
	home.wantMappings(1)
	host.signal(os.Interrupt)
	host.wantExit(0)
	home.wantMappings(0)
	return "port released"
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
