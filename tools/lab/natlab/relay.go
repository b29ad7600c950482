//go:build linux

package main

import (
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p/invite"
)

// relayScenarios are those that try the relay itself, and its name.
func relayScenarios() []scenario {
	return []scenario{
		{name: "relay/several-addresses", run: severalAddresses},
		{name: "relay/first-address-dead", run: firstAddressDead},
		{name: "relay/moves", run: relayMoves},
		{name: "relay/moves-in-play", run: relayMovesInPlay},
		{name: "relay/acme", needs: []string{"pebble"}, run: byACME},
		{name: "relay/stun", needs: []string{"coturn"}, run: outsideSTUNClient},
	}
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

func firstAddressDead(w *world) string {
	dead, server := w.addPublic("a dead relay"), w.addPublic("the relay")
	startRelay(server)
	host, guest := twoHomes(w)
	host.resolve(dead.ip(), server.ip())
	guest.resolve(dead.ip(), server.ip())
	return hostMatch(host, shortMatch, "--relay", relayName).join(guest).finish(direct) + ", by the name's second address"
}

func relayMoves(w *world) string {
	old, next := w.addPublic("the old relay"), w.addPublic("the new relay")
	startRelay(old)
	startRelay(next)
	host, guest := twoHomes(w)
	host.resolve(old.ip())
	m := hostMatch(host, shortMatch, "--relay", relayName)
	old.configure("link set %s down", uplink)
	host.resolve(next.ip())
	guest.resolve(next.ip())
	took := timed(func() { m.host.await("that the relay is back", func(e event) bool { return e.Reason == "relay_back" }) })
	if took > 30*time.Second {
		w.failf("the host followed its relay only after %v", took)
	}
	return fmt.Sprintf("%s; the code worked again after %v", m.join(guest).finish(direct), took)
}

// relayMovesInPlay moves the relay under a match that is being watched.
func relayMovesInPlay(w *world) string {
	old, next := w.addPublic("the old relay"), w.addPublic("the new relay")
	startRelay(old)
	startRelay(next)
	host, guest := twoHomes(w)
	watcher := w.addPublic("the spectator")
	everyone := []*machine{host, guest, watcher}
	for _, user := range everyone {
		user.resolve(old.ip())
	}
	m := hostMatch(host, probingMatch, "--relay", relayName).join(guest)
	spectator := watcher.watch(m.hosting.Watch)
	spectator.next("started")
	old.configure("link set %s down", uplink)
	for _, user := range everyone {
		user.resolve(next.ip())
	}
	path := m.finish(direct)
	m.wantWatchedToTheEnd(spectator)
	spectator.wantExit(0)
	return path + ", and watched to the end"
}
