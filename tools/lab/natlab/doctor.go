//go:build linux

package main

import (
	"encoding/json"
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/doctor"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

func doctorScenarios() []scenario {
	return []scenario{
		{name: "doctor/cone", needs: []string{"coturn", "miniupnpd"}, run: examineCone},
		{name: "doctor/symmetric", needs: []string{"coturn"}, run: examineSymmetric},
		{name: "doctor/tcp-only", needs: []string{"coturn"}, run: examineTCPOnly},
		{name: "doctor/services", needs: []string{"coturn", "libtorrent", "wormhole-mailbox"}, run: examineServices},
	}
}

// examine runs `backtrack doctor` in a home.
func examine(home *lan, relay string, status int, flags ...string) (doctor.Report, *process) {
	return examineOn(home.add("the patient"), status, append([]string{"--relay", relay, "--stun", home.hub.world.addCoturn()}, flags...)...)
}

func examineOn(m *machine, status int, flags ...string) (report doctor.Report, p *process) {
	w := m.world
	p = m.start(append([]string{"backtrack", "doctor", "--json"}, flags...)...)
	if err := json.Unmarshal(p.await("a diagnosis", func(event) bool { return true }).line, &report); err != nil {
		w.failf("reading the report: %v", err)
	}
	p.wantExit(status)
	return report, p
}

func examineCone(w *world) string {
	home := w.addHome(portRestricted)
	home.addMiniupnpd(natPMP)
	relay := w.addRelay()
	if r, p := examine(home, relay, 0); p.said(home.hub.ip().String()+":") || p.said(outerLabel) || r.Mapping.Outcome != doctor.Works {
		w.failf("want the mapping to work, and the public address not to be shown unasked")
	}
	r, _ := examine(home, relay, 0, "--show-addresses")
	if r.NAT != doctor.Cone || r.Public[0].Addr() != home.hub.ip() || r.Mapping.Protocol != natPMP.name {
		w.failf("want a cone NAT at %s that speaks %s", home.hub.ip(), natPMP.name)
	}
	home.wantMappings(0)
	return fmt.Sprintf("NAT %s, mapping by %s; port released", r.NAT, r.Mapping.Protocol)
}

func examineSymmetric(w *world) string {
	r, _ := examine(w.addHome(symmetric), w.addRelay(), 0)
	if r.NAT != doctor.Symmetric || r.Mapping.Outcome != doctor.Absent || r.Expect != doctor.MostlyDirect {
		w.failf("want a symmetric NAT with no port mapping")
	}
	return fmt.Sprintf("NAT %s, mapping %s, expect %s", r.NAT, r.Mapping.Outcome, r.Expect)
}

func examineTCPOnly(w *world) string {
	server := w.addPublic("the relay")
	server.filter(`table ip firewall {
		chain input { type filter hook input priority 0; policy drop; tcp dport %d accept; }
	}`, invite.DefaultPort)
	words := fmt.Sprintf("UDP port %d", invite.DefaultPort)
	if r, p := examine(w.addHome(portRestricted), startRelay(server), 1); r.UDP != doctor.Works || !p.said(words) {
		w.failf("want UDP to work, and a problem that names %s", words)
	}
	return "exit status 1, naming " + words
}

func examineServices(w *world) string {
	home, relay, mailbox := w.addHome(portRestricted), w.addRelay(), w.addMailbox()
	if r, _ := examine(home, relay, 0, append(w.addDHT(), "--mailbox", mailbox.url())...); r.Services != (doctor.Services{DHT: doctor.Works, Mailbox: doctor.Works}) {
		w.failf("want both services to work")
	}
	mailbox.wantMailboxes(0)
	if r, _ := examine(home, relay, 1, deadServices...); r.Services != (doctor.Services{DHT: doctor.Fails, Mailbox: doctor.Fails}) {
		w.failf("want both services to fail")
	}
	return "both services are found working, and found dead"
}
