//go:build linux

package main

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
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
