//go:build linux

package main

import (
	_ "embed"
	"fmt"
	"strings"
)

// These are the real programs behind the two services that an internet code uses.

const (
	// python is the system's, for which the packages are installed.
	python      = "/usr/bin/python3"
	swarmSize   = 24
	mailboxPort = 4000
)

//go:embed swarm.py
var swarmScript string

// addDHT starts libtorrent's nodes, each in a /24 of its own as they demand, and returns the flags that use them alone.
func (w *world) addDHT() []string {
	m, args := w.addPublic("the DHT"), []string{python, "-c", swarmScript}
	w.internet().configure("route add 198.18.0.0/16 via %s", m.ip())
	var commands []string
	for i := range swarmSize {
		address := fmt.Sprintf("198.18.%d.1", i)
		args, commands = append(args, address), append(commands, fmt.Sprintf("address add %s/24 dev %s", address, uplink))
	}
	m.configure("%s", strings.Join(commands, "\n"))
	m.start(args...).next("ready")
	return []string{"--dht", "198.18.0.1:6881", "--mailbox", ""}
}

// mailboxServer is magic-wormhole's.
type mailboxServer struct{ on *machine }

func (w *world) addMailbox(flags ...string) mailboxServer {
	m := w.addPublic("the mailbox server")
	bothFamilies := fmt.Sprintf(`--port=tcp6:%d:interface=\:\:`, mailboxPort)
	m.start(append([]string{python, "-m", "twisted", "wormhole-mailbox", bothFamilies, "--channel-db=" + m.file("db")}, flags...)...)
	m.waitForTCPPort(mailboxPort)
	return mailboxServer{m}
}

func (s mailboxServer) url() string { return fmt.Sprintf("ws://%s:%d/v1", s.on.ip(), mailboxPort) }

// flags use this server alone.
func (s mailboxServer) flags() []string { return []string{"--dht", "", "--mailbox", s.url()} }

// wantMailboxes counts those in the server's own database.
func (s mailboxServer) wantMailboxes(want int) {
	const count = `import sqlite3, sys; print(sqlite3.connect(sys.argv[1]).execute("select count(*) from mailboxes").fetchone()[0])`
	if got := strings.TrimSpace(s.on.run("", python, "-c", count, s.on.file("db"))); got != fmt.Sprint(want) {
		s.on.world.failf("the server holds %s mailboxes, want %d", got, want)
	}
}
