//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/tools/internal/labcert"
)

const (
	pebblePort, pebbleAdminPort = 14000, 15000
	// certificateLife is short enough to see a renewal, which comes when a third of it is left.
	certificateLife = 30 * time.Second
)

// authority is Pebble, Let's Encrypt's server for tests.
type authority struct {
	on *machine
	// trust is the file with the certificate that it serves ACME under.
	trust string
}

// addAuthority starts one for which relayName is the relay.
func (w *world) addAuthority(relay *machine) authority {
	m := w.addPublic("the certificate authority")
	m.resolve(relay.ip())
	a := authority{on: m, trust: m.file("cert")}
	if _, err := labcert.Write(a.trust, m.file("key"), m.ip().String()); err != nil {
		w.failf("%v", err)
	}
	settings := fmt.Sprintf(`{"pebble": {"listenAddress": ":%d", "managementListenAddress": ":%d", "certificate": %q, "privateKey": %q,
		"httpPort": 80, "tlsPort": 443, "certificateValidityPeriod": %d}}`, pebblePort, pebbleAdminPort, a.trust, m.file("key"), int(certificateLife.Seconds()))
	m.start("env", "PEBBLE_VA_NOSLEEP=1", "pebble", "-config", m.write("pebble.json", settings))
	m.waitForTCPPort(pebblePort)
	return a
}

// root returns a file with the certificate under which it issues.
func (a authority) root() string {
	const fetch = `import ssl, sys, urllib.request as r; print(r.urlopen(sys.argv[1], context=ssl.create_default_context(cafile=sys.argv[2])).read().decode())`
	return a.on.write("root", a.on.run("", python, "-c", fetch, fmt.Sprintf("https://%s:%d/roots/0", a.on.ip(), pebbleAdminPort), a.trust))
}

// startRelay gives the relay only --domain, and what points it at this authority.
func (a authority) startRelay(on *machine) *process {
	return on.start("env", "SSL_CERT_FILE="+a.trust, "XDG_CONFIG_HOME="+on.file("config"), fmt.Sprintf("BACKTRACK_RELAY_ACME=https://%s:%d/dir", a.on.ip(), pebblePort),
		"backtrack-relay", "--domain", relayName, "--log", "json")
}

func (p *process) awaitCertificate() (expires time.Time) {
	var said struct {
		Msg     string
		Expires time.Time
	}
	p.await("a certificate", func(e event) bool { return json.Unmarshal(e.line, &said) == nil && said.Msg == "certificate" })
	return said.Expires
}

// byACME has two players with no UDP play on a certificate that the relay obtained, kept over a restart, and renewed.
func byACME(w *world) string {
	server := w.addPublic("the relay")
	ca := w.addAuthority(server)
	relay := ca.startRelay(server)
	first := relay.awaitCertificate()
	relay.kill()
	if kept := ca.startRelay(server).awaitCertificate(); !kept.Equal(first) {
		w.failf("a restart replaced the certificate that expires at %v with one for %v", first, kept)
	}
	server.filter("table ip noudp { chain input { type filter hook input priority 0; meta l4proto udp drop; }; }")
	time.Sleep(time.Until(first) + time.Second)

	host, guest := twoHomes(w)
	host.resolve(server.ip())
	guest.resolve(server.ip())
	w.env = []string{"SSL_CERT_FILE=" + ca.root()}
	m := hostMatch(host, shortMatch/5, "--relay-only", "--relay", relayName).join(guest)
	return m.finish(relayed) + " by WebSocket, after Pebble's first certificate had expired"
}
