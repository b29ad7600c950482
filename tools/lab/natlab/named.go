//go:build linux

package main

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const relayName = "relay.test"

// resolve makes relayName mean these addresses on the machine, now and to programs that are running.
func (m *machine) resolve(addrs ...netip.Addr) {
	var hosts strings.Builder
	for _, addr := range addrs {
		fmt.Fprintln(&hosts, addr, relayName, relayName+".") // Chromium asks for a STUN server's name with the root's dot
	}
	m.configureFile("hosts", hosts.String())
}

// configureFile writes a file that `ip netns exec` shows the machine's programs in place of /etc's.
func (m *machine) configureFile(name, content string) {
	dir := filepath.Join(namespaceFiles, m.namespace)
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
	}
	if err != nil {
		m.world.failf("%v", err)
	}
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
	spectator := watcher.start("backtrack", "watch", m.hosting.Watch, "--headless", "--json")
	spectator.next("started")
	old.configure("link set %s down", uplink)
	for _, user := range everyone {
		user.resolve(next.ip())
	}
	path := m.finish(direct)
	if seen := spectator.next("summary"); seen.Ticks != m.ticks {
		w.failf("the spectator saw %d ticks of %d", seen.Ticks, m.ticks)
	}
	spectator.wantExit(0)
	return path + ", and watched to the end"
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
