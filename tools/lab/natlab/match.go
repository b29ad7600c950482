//go:build linux

package main

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// The paths, as the program names them.
const (
	direct  = "direct"
	relayed = "relayed"
)

const (
	// shortMatch is five seconds of ticks: several times what a punch needs.
	shortMatch = 300
	// longMatch leaves time for something to break and mend.
	longMatch = 900
	// probingMatch outlasts a whole attempt at port probing.
	probingMatch = 1200
)

var botFlags = []string{"--headless", "--bot", "random", "--json"}

// match is two players' processes.
type match struct {
	host, guest *process
	ticks       int
	hosting     event
	summaries   [2]event // the host's and the guest's
}

// addRelay starts a relay on a new machine, and returns its address.
func (w *world) addRelay() string { return startRelay(w.addPublic("the relay")) }

func startRelay(m *machine) string {
	m.start("backtrack-relay")
	m.waitForPort(invite.DefaultPort)
	return netip.AddrPortFrom(m.ip(), invite.DefaultPort).String()
}

// hostMatch returns once the host has its invite.
func hostMatch(on *machine, ticks int, flags ...string) *match {
	m := &match{ticks: ticks}
	m.host = on.start(slices.Concat([]string{"backtrack", "host", "--ticks", fmt.Sprint(ticks)}, botFlags, flags)...)
	m.hosting = m.host.next("hosting")
	return m
}

func (m *match) join(on *machine) *match { return m.joinWith(on, m.hosting.Invite) }

func (m *match) joinWith(on *machine, invitation string, flags ...string) *match {
	m.guest = on.start(slices.Concat([]string{"backtrack", "join", invitation}, botFlags, flags)...)
	return m
}

// awaitPath returns once both players have reported a change to path.
func (m *match) awaitPath(path string) {
	m.host.awaitPath(path)
	m.guest.awaitPath(path)
}

// finish requires the players to agree, and then to exit.
func (m *match) finish(path string) string {
	m.agree(path)
	m.host.wantExit(0)
	m.guest.wantExit(0)
	return path
}

// agree requires both players to play every tick, and to end on path with one hash.
func (m *match) agree(path string) {
	host, guest := m.host.next("summary"), m.guest.next("summary")
	m.summaries = [2]event{host, guest}
	switch w := m.host.on.world; {
	case host.Ticks != m.ticks || guest.Ticks != m.ticks || host.Hash == "" || host.Hash != guest.Hash:
		w.failf("the host ended tick %d on hash %s, and the guest tick %d on %s", host.Ticks, host.Hash, guest.Ticks, guest.Hash)
	case host.Mode != "duel" || guest.Mode != "duel":
		w.failf("the host played %q, and the guest %q", host.Mode, guest.Mode)
	case host.Path != path || guest.Path != path:
		w.failf("the host's path was %s and the guest's %s, want %s", host.Path, guest.Path, path)
	}
}

func timed(f func()) time.Duration {
	began := time.Now()
	f()
	return time.Since(began).Round(10 * time.Millisecond)
}

// wantFailure returns how long the guest took to fail.
func (m *match) wantFailure(reason p2p.Reason, limit time.Duration) time.Duration {
	var failure event
	took := timed(func() { failure = m.guest.next("error") })
	if m.guest.wantExit(1); failure.Reason != string(reason) || took > limit {
		m.guest.on.world.failf("the guest failed with %s after %v, want %s within %v", failure.Reason, took, reason, limit)
	}
	return took
}

// watch starts a spectator.
func (m *machine) watch(invitation string) *process {
	return m.start("backtrack", "watch", invitation, "--headless", "--json")
}

func (m *match) wantWatchedToTheEnd(spectator *process) {
	if seen := spectator.next("summary"); seen.Ticks != m.ticks {
		spectator.on.world.failf("the spectator saw %d ticks of %d", seen.Ticks, m.ticks)
	}
}
