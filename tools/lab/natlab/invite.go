//go:build linux

package main

import (
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// inviteScenarios are those in which the players meet by a long invite.
func inviteScenarios() []scenario {
	coturn := []string{"coturn"}
	return []scenario{
		{name: "invite/reply", needs: coturn, run: withReply},
		{name: "invite/reply-in-vain", needs: coturn, run: replyInVain},
		{name: "invite/full-cone", needs: coturn, run: withoutReply},
		{name: "invite/hopeless", needs: coturn, run: hopeless},
		{name: "invite/forwarded", needs: coturn, run: forwardedByHand},
		{name: "invite/new-guest-address", needs: []string{"wormhole-mailbox"}, run: movesAfterALongInvite},
		{name: "invite/watch", needs: []string{"wormhole-mailbox"}, run: watchedFromElsewhere},
	}
}

// hostLongInvite names two STUN servers, which is enough to recognise a symmetric NAT.
func hostLongInvite(on *machine) *match {
	return hostMatch(on, shortMatch, "--internet", "--dht", "", "--mailbox", "", "--stun", on.world.addCoturn(), "--stun", on.world.addCoturn())
}

// passReply returns once the guest's reply code has been typed in at the host.
func passReply(w *world, host, guest nat) *match {
	m := hostLongInvite(w.addHome(host).add("the host")).join(w.addHome(guest).add("the guest"))
	m.host.typeLine(m.guest.next("reply").Reply)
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
	c.host.typeLine(c.guest.next("reply").Reply)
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
	c.host.typeLine("addresses")
	watch := c.host.await("a watch invite", func(e event) bool { return e.WatchByAddress != "" }).WatchByAddress
	for _, addr := range w.addressesIn(watch) {
		if addr.Addr() != home.hub.ip() {
			w.failf("the watch invite holds %v", addr)
		}
	}
	spectator := w.addHome(portRestricted).add("the spectator").watch(watch)
	c.play(w.addHome(portRestricted).add("the guest"))
	path := c.finish(direct)
	c.wantWatchedToTheEnd(spectator)
	return path + ", and watched from a third home by the public address alone"
}

func (w *world) addressesIn(invitation string) []netip.AddrPort {
	to, err := invite.Parse(invitation)
	if err != nil || to.Relay != "" {
		w.failf("%q names %q: %v", invitation, to.Relay, err)
	}
	return slices.Concat(to.Addrs, to.STUN)
}

// forwardedByHand follows the advice that hopeless ends with.
func forwardedByHand(w *world) string {
	home := w.addHome(symmetric)
	host := home.add("the host")
	home.hub.filter("add rule ip nat pre iifname %s udp dport %d dnat ip to %s", uplink, invite.DefaultPort, host.ip())
	return hostLongInvite(host).join(w.addHome(symmetric).add("the guest")).finish(direct) + " between symmetric NATs, by a forwarded port"
}
