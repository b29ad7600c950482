//go:build linux

package main

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

// patience bounds a scenario. None takes half of it unless it has failed.
const patience = 90 * time.Second

// world is one scenario's network:
//
//	player ─ router ─ internet ─ router ─ player
//	                     │
//	                   server
//
// Each is a namespace. The internet routes, so it costs a hop as the real one
// does. Public addresses come from the ranges set aside for documentation.
type world struct {
	id int
	// ipv6 makes the machines added from then on IPv6-only, where they would be IPv4-only.
	ipv6 bool
	// env is given to every program that is started, and a machine's to those on it.
	env []string

	ctx       context.Context
	cancel    context.CancelFunc
	core      *machine
	machines  int
	uplinks   int
	processes []*process
	browsers  []*chromium.Browser
	outcome   outcome
}

func newWorld(id int) *world {
	w := &world{id: id}
	w.ctx, w.cancel = context.WithTimeout(context.Background(), patience)
	return w
}

// failf ends the scenario, on whose goroutine it must be called, and keeps what every program said.
func (w *world) failf(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	w.stop()
	for _, p := range w.processes {
		text += fmt.Sprintf("\n      on %s: %s\n%s", p.on.role, strings.Join(p.args, " "), p.transcript())
	}
	w.outcome = outcome{text: text}
	runtime.Goexit()
}

// stop kills the world's programs. Its namespaces go when the lab does.
func (w *world) stop() {
	for _, b := range w.browsers {
		b.Close()
	}
	w.browsers = nil
	w.cancel()
	for _, p := range w.processes {
		<-p.ended
	}
}

// machine is a network namespace.
type machine struct {
	world     *world
	role      string
	namespace string
	addr      netip.Prefix // on its link toward the internet
	gateway   netip.Addr
	env       []string
}

func (w *world) addMachine(role string) *machine {
	w.machines++
	m := &machine{world: w, role: role, namespace: fmt.Sprintf("w%d-%d", w.id, w.machines)}
	w.command("", "ip", "netns", "add", m.namespace)
	// Checking for duplicates would hold each IPv6 address back for a second.
	m.run("", "sh", "-ec", `ip link set lo up; cd /proc/sys/net; echo 1 >ipv4/ip_forward
		if [ -d ipv6 ]; then echo 1 >ipv6/conf/all/forwarding; echo 0 >ipv6/conf/default/accept_dad; fi`)
	return m
}

func (m *machine) ip() netip.Addr { return m.addr.Addr() }

// configure runs lines of ip commands on the machine.
func (m *machine) configure(format string, args ...any) {
	m.world.command(fmt.Sprintf(format, args...)+"\n", "ip", "-netns", m.namespace, "-batch", "-")
}

// filter loads nftables rules on the machine.
func (m *machine) filter(format string, args ...any) {
	m.run(fmt.Sprintf(format, args...)+"\n", "nft", "-f", "-")
}

// file returns a path that belongs to the machine.
func (m *machine) file(name string) string { return filepath.Join(scratch, m.namespace+"-"+name) }

func (m *machine) write(name, content string) string {
	if err := os.WriteFile(m.file(name), []byte(content), 0o600); err != nil {
		m.world.failf("%v", err)
	}
	return m.file(name)
}

// uplink is every machine's interface toward the internet.
const uplink = "wan"

// plug joins m to a new port of hub, and returns the port's name.
func (m *machine) plug(hub *machine, addr netip.Prefix) string {
	m.addr = addr
	hub.configure("link add %[1]s up type veth peer name %s netns %[1]s", m.namespace, uplink)
	m.configure("link set %[1]s up\naddress add %s dev %[1]s", uplink, addr)
	return m.namespace
}

func (m *machine) routeVia(gateway netip.Addr) {
	m.gateway = gateway
	m.configure("route replace default via %s", gateway)
}

// readdress gives m the next address on its link. A router loses its mappings with the old one.
func (m *machine) readdress() {
	old := m.addr
	m.addr = netip.PrefixFrom(old.Addr().Next(), old.Bits())
	m.configure("address del %s dev %[3]s\naddress add %[2]s dev %[3]s\nroute replace default via %s", old, m.addr, uplink, m.gateway)
}

func (w *world) internet() *machine {
	if w.core == nil {
		w.core = w.addMachine("the internet")
	}
	return w.core
}

// addPublic puts a machine on the internet, with four spare addresses after its own.
func (w *world) addPublic(role string) *machine {
	w.uplinks++
	provider := netip.MustParsePrefix(fmt.Sprintf("203.0.113.%d/29", 8*w.uplinks+1))
	if w.ipv6 {
		provider = netip.MustParsePrefix(fmt.Sprintf("2001:db8:%d::1/64", w.uplinks))
	}
	m := w.addMachine(role)
	port := m.plug(w.internet(), netip.PrefixFrom(provider.Addr().Next(), provider.Bits()))
	w.internet().configure("address add %s dev %s", provider, port)
	m.routeVia(provider.Addr())
	return m
}

// lan is a bridge, and the addresses yet to be given out on it.
type lan struct {
	hub     *machine
	next    netip.Prefix
	gateway netip.Addr // none on a bare bridge
}

// Every IPv4 home has the same private network, as most real ones do.
var homeNetwork = netip.MustParsePrefix("192.168.1.1/24")

func newLAN(hub *machine, first netip.Prefix) *lan {
	hub.configure("link add lan up type bridge mcast_snooping 0")
	return &lan{hub: hub, next: first}
}

// add leaves a gap after each address, for readdress.
func (l *lan) add(role string) *machine {
	l.next = netip.PrefixFrom(l.next.Addr().Next().Next(), l.next.Bits())
	m := l.hub.world.addMachine(role)
	l.hub.configure("link set %s master lan", m.plug(l.hub, l.next))
	if l.gateway.IsValid() {
		m.routeVia(l.gateway)
	}
	return m
}

// addHome puts a router on the internet, and returns its LAN.
func (w *world) addHome(kind nat) *lan {
	router, network := w.addPublic("a "+kind.name+" router"), homeNetwork
	if w.ipv6 {
		network = netip.MustParsePrefix(fmt.Sprintf("2001:db8:%d:1::1/64", w.uplinks))
		w.internet().configure("route add %s via %s", network.Masked(), router.ip())
	}
	return router.routeFor(network, kind)
}

// routeFor makes m the router of a new LAN, on which it has network's address.
func (m *machine) routeFor(network netip.Prefix, kind nat) *lan {
	l := newLAN(m, network)
	l.gateway = network.Addr()
	m.configure("address add %s dev lan", network)
	m.filter("%s", kind.rules)
	return l
}

// addInner puts a second router behind l's, and returns its LAN.
func (l *lan) addInner(kind nat) *lan {
	return l.add("an inner "+kind.name+" router").routeFor(netip.MustParsePrefix("192.168.43.1/24"), kind)
}
