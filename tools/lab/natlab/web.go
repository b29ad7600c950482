//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/doctor"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/internal/labcert"
)

const (
	httpsPort, proxyPort = 443, 8888
	// With UDP blocked, play must start within startTarget of join, at usualRoundTrip to the relay.
	startTarget, usualRoundTrip = 3 * time.Second, 60 * time.Millisecond
	// At usualLoss each way, under stallTarget of the ticks may stall.
	usualLoss, stallTarget = 0.02, 0.005
)

// webScenarios are those on networks that pass the web, and little else.
func webScenarios() []scenario {
	mailbox := []string{"wormhole-mailbox"}
	return []scenario{
		{name: "web/host-blocked", run: withoutUDP(true, false)},
		{name: "web/guest-blocked", run: withoutUDP(false, true)},
		{name: "web/both-blocked", run: withoutUDP(true, true)},
		{name: "web/lossy", run: lossyTCP},
		{name: "web/udp-dies", run: udpDiesInPlay},
		{name: "web/no-relay", needs: mailbox, run: noUDPAndNoRelay},
		{name: "web/proxy", needs: []string{"tinyproxy"}, run: throughAProxy},
		{name: "web/proxy-mailbox", needs: []string{"tinyproxy", "wormhole-mailbox"}, run: mailboxThroughAProxy},
		{name: "web/doctor", needs: []string{"coturn"}, run: examineWithoutUDP},
	}
}

// addWebRelay starts a relay with HTTPS, whose certificate the programs started from then on trust.
func (w *world) addWebRelay() *machine {
	m := w.addPublic("the relay")
	if _, err := labcert.Write(m.file("cert"), m.file("key"), relayName); err != nil {
		w.failf("%v", err)
	}
	w.env = append(w.env, "SSL_CERT_FILE="+m.file("cert"))
	m.start("backtrack-relay", "--tls-cert", m.file("cert"), "--tls-key", m.file("key"))
	m.waitForPort(invite.DefaultPort)
	m.waitForTCPPort(httpsPort)
	return m
}

// restrict has the LAN's router drop what matches an nftables rule, until the returned function is called.
func (l *lan) restrict(rule string) (lift func()) {
	l.hub.filter("table inet office { chain forward { type filter hook forward priority -10; %s drop; }; }", rule)
	return func() { l.hub.filter("delete table inet office") }
}

const anyUDP = "meta l4proto udp"

// addUser puts a machine on the LAN that knows the relay's name.
func (l *lan) addUser(role string, relay *machine) *machine {
	m := l.add(role)
	m.resolve(relay.ip())
	return m
}

func (p *process) awaitWay(webSocket bool) {
	p.await(fmt.Sprint("a relayed path, with websocket ", webSocket), func(e event) bool { return e.Path == relayed && e.WebSocket == webSocket })
}

func withoutUDP(hostBlocked, guestBlocked bool) func(*world) string {
	return func(w *world) string {
		relay := w.addWebRelay()
		w.slowDown(usualRoundTrip, 0)
		add := func(role string, blocked bool) *machine {
			home := w.addHome(portRestricted)
			if blocked {
				home.restrict(anyUDP)
			}
			return home.addUser(role, relay)
		}
		host, guest := add("the host", hostBlocked), add("the guest", guestBlocked)
		m := hostMatch(host, shortMatch, "--relay", relayName)
		took := timed(func() { m.join(guest).guest.next("started") })
		m.host.awaitWay(hostBlocked)
		m.guest.awaitWay(guestBlocked)
		if m.finish(relayed); took > startTarget {
			w.failf("play started %v after join, want at most %v", took, startTarget)
		}
		return fmt.Sprintf("playing %v after join (target %v), at %v to the relay; %.0f ms between the players", took, startTarget, usualRoundTrip, m.summaries[1].RTT)
	}
}

// lossyTCP holds the kernel's own TCP to the target that `make bench` holds netsim's model to.
func lossyTCP(w *world) string {
	const minute = 3600
	relay, office, hotel := w.addWebRelay(), w.addHome(portRestricted), w.addHome(portRestricted)
	w.slowDown(usualRoundTrip, usualLoss)
	office.restrict(anyUDP)
	hotel.restrict(anyUDP)
	m := hostMatch(office.addUser("the host", relay), minute, "--relay", relayName).join(hotel.addUser("the guest", relay))
	m.finish(relayed)
	host, guest := m.summaries[0], m.summaries[1]
	stalled, deepest := float64(host.Stalled+guest.Stalled)/(2*minute), max(host.MaxRollback, guest.MaxRollback)
	seen := fmt.Sprintf("%.2f%% of ticks stalled (target %.1f%%) at %.0f%% loss; the deepest rollback was %d", 100*stalled, 100*stallTarget, 100*usualLoss, deepest)
	// A segment that is sent again takes over a round trip more, which shows that there was loss.
	if lossWasFelt := deepest > int(2*usualRoundTrip/rollback.TickPeriod); stalled >= stallTarget || !lossWasFelt {
		w.failf("%s", seen)
	}
	return seen
}

func udpDiesInPlay(w *world) string {
	relay, office := w.addWebRelay(), w.addHome(portRestricted)
	m := hostMatch(w.addHome(portRestricted).addUser("the host", relay), probingMatch, "--relay", relayName).join(office.addUser("the guest", relay))
	m.awaitPath(direct)
	lift := office.restrict(anyUDP)
	fallback := timed(func() { m.guest.awaitWay(true) })
	time.Sleep(3 * time.Second)
	lift()
	recovery := timed(func() { m.guest.awaitPath(direct) })
	m.finish(direct)
	return fmt.Sprintf("on the WebSocket %v after UDP died, and direct %v after it returned", fallback, recovery)
}

// noUDPAndNoRelay has both players told whose network it is. The guest then tries another.
func noUDPAndNoRelay(w *world) string {
	office := w.addHome(portRestricted)
	office.restrict(anyUDP)
	c := hostByCode(w.addHome(portRestricted).add("the host"), shortMatch/5, w.addMailbox().flags())
	took := c.joinWith(office.addWithNames("the guest", nil), c.code, c.services...).wantFailure(p2p.UDPBlocked, 10*time.Second)
	c.guest.wantSaid("your network blocks UDP")
	c.host.awaitNotice(p2p.UDPBlocked, "your friend's network blocks UDP")
	c.play(w.addHome(portRestricted).add("the guest, elsewhere"))
	return fmt.Sprintf("told in %v; %s from another network", took, c.finish(direct))
}

// addProxy starts tinyproxy on the LAN, which from then on passes none of what matches rule from anyone else.
func (l *lan) addProxy(rule string) (proxy *machine, url string) {
	proxy = l.add("the proxy")
	l.restrict(fmt.Sprintf("oifname %s ip saddr != %s %s", uplink, proxy.ip(), rule))
	return proxy, fmt.Sprintf("http://ann:secret@%s:%d", proxy.ip(), proxyPort)
}

func (m *machine) startProxy() {
	m.start("tinyproxy", "-d", "-c", m.write("tinyproxy.conf", fmt.Sprintf("Port %d\nTimeout 60\nMaxClients 20\nLogLevel Connect\nBasicAuth ann secret\n", proxyPort)))
	m.waitForTCPPort(proxyPort)
}

// throughAProxy has a guest and a spectator who have no way out and no name server, but for the proxy's.
func throughAProxy(w *world) string {
	relay, office := w.addWebRelay(), w.addHome(portRestricted)
	proxy, url := office.addProxy("")
	proxy.resolve(relay.ip())
	proxy.startProxy()
	guest := office.add("the guest")
	guest.configure("route del default")
	m := hostMatch(w.addHome(portRestricted).addUser("the host", relay), shortMatch, "--relay", relayName)

	guest.env = []string{"HTTPS_PROXY=" + strings.Replace(url, "secret", "wrong", 1)}
	m.join(guest).wantFailure(p2p.RelayUnreachable, 10*time.Second)
	m.guest.wantSaid("check HTTPS_PROXY")
	guest.env = []string{"HTTPS_PROXY=" + url}
	spectator := guest.watch(m.hosting.Watch)
	m.join(guest).guest.awaitWay(true)
	path := m.finish(relayed)
	m.wantWatchedToTheEnd(spectator)
	return path + " and watched through tinyproxy, once its password was right"
}

func mailboxThroughAProxy(w *world) string {
	office := w.addHome(portRestricted)
	proxy, url := office.addProxy("meta l4proto tcp")
	proxy.startProxy()
	host := office.add("the host")
	host.env = []string{"HTTPS_PROXY=" + url}
	c := hostByCode(host, shortMatch/5, w.addMailbox().flags())
	c.play(w.addHome(portRestricted).add("the guest"))
	return c.finish(direct) + ", with the host's mailbox through tinyproxy"
}

func examineWithoutUDP(w *world) string {
	relay, home := w.addWebRelay(), w.addHome(portRestricted)
	patient, flags := home.addUser("the patient", relay), []string{"--dht", "", "--mailbox", ""}
	if r, _ := examineOn(patient, 0, slices.Concat(flags, []string{"--relay", relayName})...); r.Relay.Way != doctor.ByUDP || r.Relay.WebSocket != doctor.Works {
		w.failf("want UDP, with the WebSocket working too")
	}
	home.restrict(anyUDP)
	if r, _ := examineOn(patient, 0, slices.Concat(flags, []string{"--relay", relayName})...); r.Relay.Way != doctor.ByWebSocket || r.Expect != doctor.RelayedOnly {
		w.failf("want the WebSocket")
	}
	_, p := examineOn(patient, 1, slices.Concat(flags, []string{"--stun", w.addCoturn()})...)
	p.wantSaid("your network blocks UDP")
	return "the way is UDP, and then the WebSocket; with no relay, blocked UDP is named"
}
