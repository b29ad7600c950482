//go:build linux

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
)

const codeGridGroup = "code-grid/"

// codeScenarios are those in which the players meet by an internet code.
func codeScenarios() []scenario {
	dht, mailbox := []string{"libtorrent"}, []string{"wormhole-mailbox"}
	scenarios := []scenario{
		{name: "code/dht", needs: dht, run: byDHT},
		{name: "code/mailbox", needs: mailbox, run: byMailbox},
		{name: "code/remembered-nodes", needs: dht, run: withoutBootstrap},
		{name: "code/unfirewalled", needs: mailbox, run: codePair(unfirewalled, unfirewalled)},
		{name: "code/double-nat", needs: mailbox, byChance: true, run: behindTwoNATs},
		{name: "code/few-descriptors", needs: mailbox, byChance: true, run: withFewDescriptors},
		{name: "code/lasting-room", needs: mailbox, run: lastingRoom},
		{name: "code/host-crash", needs: mailbox, run: hostCrashes},
		{name: "code/guest-crash", needs: mailbox, run: guestCrashes},
		{name: "code/new-host-address", needs: mailbox, run: movesByCode(0)},
		{name: "code/new-guest-address", needs: mailbox, run: movesByCode(1)},
		{name: "code/two-mailboxes", needs: mailbox, run: withTwoMailboxes},
		{name: "code/mailbox-closed", needs: mailbox, run: mailboxClosedUnderHost},
		{name: "code/upnp-turned-on", needs: []string{"wormhole-mailbox", "miniupnpd"}, run: upnpTurnedOn},
		{name: "code/lan", needs: mailbox, run: codeOnOneLAN},
		{name: "code/no-service", run: noService},
		{name: "code/no-game", needs: mailbox, run: noGame},
	}
	for _, host := range gridKinds {
		for _, guest := range gridKinds {
			scenarios = append(scenarios, scenario{
				name: gridName(codeGridGroup, host, guest), needs: mailbox, byChance: needsProbing(host, guest), run: codePair(host, guest),
			})
		}
	}
	return scenarios
}

// coded is a match by internet code. Its relays serve only as STUN servers.
type coded struct {
	*match
	services []string
	code     string
}

func hostByCode(on *machine, ticks int, services []string, flags ...string) *coded {
	w := on.world
	c := &coded{services: services}
	c.match = hostMatch(on, ticks, slices.Concat([]string{"--internet", "--stun", w.addRelay(), "--stun", w.addRelay()}, services, flags)...)
	for c.code = c.hosting.InternetCode; c.code == ""; {
		c.code = c.host.next("hosting").InternetCode
	}
	return c
}

// play joins, and returns how long the guest took to its first tick.
func (c *coded) play(on *machine) time.Duration {
	return timed(func() { c.joinWith(on, c.code, c.services...).guest.next("started") })
}

func twoHomes(w *world) (host, guest *machine) {
	return w.addHome(portRestricted).add("the host"), w.addHome(portRestricted).add("the guest")
}

func byDHT(w *world) string {
	host, guest := twoHomes(w)
	c := hostByCode(host, shortMatch, w.addDHT())
	took := c.play(guest)
	return fmt.Sprintf("%s through libtorrent's nodes, playing %v after join", c.finish(direct), took)
}

func byMailbox(w *world) string {
	server := w.addMailbox()
	host, guest := twoHomes(w)
	c := hostByCode(host, shortMatch, server.flags())
	server.wantMailboxes(1)
	took := c.play(guest)
	c.finish(direct)
	server.wantMailboxes(0)
	return fmt.Sprintf("direct through magic-wormhole's server, playing %v after join; mailbox closed", took)
}

// withoutBootstrap plays a second match after the node that the flags name has gone.
func withoutBootstrap(w *world) string {
	host, guest := twoHomes(w)
	services := w.addDHT()
	for range 2 {
		c := hostByCode(host, shortMatch/5, services)
		c.play(guest)
		c.finish(direct)
		w.internet().configure("route replace blackhole 198.18.0.1/32")
	}
	return "direct with the bootstrap node gone"
}

func codePair(host, guest nat) func(*world) string {
	return func(w *world) string {
		c := hostByCode(w.addHome(host).add("the host"), shortMatch/5, w.addMailbox().flags())
		on := w.addHome(guest).add("the guest")
		if host == symmetric && guest == symmetric {
			return fmt.Sprint("told in ", c.joinWith(on, c.code, c.services...).wantFailure(p2p.NoPath, 5*time.Second))
		}
		took := c.play(on)
		return fmt.Sprint(c.finish(direct), " in ", took)
	}
}

// upnpTurnedOn does as two symmetric NATs are told, while the host goes on waiting.
func upnpTurnedOn(w *world) string {
	home, guest := w.addHome(symmetric), w.addHome(symmetric).add("the guest")
	c := hostByCode(home.add("the host"), shortMatch/5, w.addMailbox().flags(), "--show-addresses")
	c.joinWith(guest, c.code, c.services...).wantFailure(p2p.NoPath, 5*time.Second)
	c.guest.wantSaid("turn on UPnP in the host's router")
	home.addMiniupnpd(upnp)
	took := timed(func() { c.host.next("hosting") })
	c.play(guest)
	return fmt.Sprintf("%s; the host had a port %v after UPnP was turned on", c.finish(direct), took)
}

// behindTwoNATs is a phone's hotspot: its own NAT, and then its carrier's.
func behindTwoNATs(w *world) string {
	c := hostByCode(w.addHome(portRestricted).add("the host"), shortMatch/5, w.addMailbox().flags())
	took := c.play(w.addHome(symmetric).addInner(portRestricted).add("the guest"))
	return fmt.Sprint(c.finish(direct), " in ", took)
}

// withFewDescriptors has macOS's default limit, which is less than probing would like.
func withFewDescriptors(w *world) string {
	c := hostByCode(w.addHome(portRestricted).add("the host"), shortMatch, w.addMailbox().flags())
	on := w.addHome(symmetric).add("the guest")
	c.guest = on.start(slices.Concat([]string{"prlimit", "--nofile=256:256", "backtrack", "join", c.code}, botFlags, c.services)...)
	c.guest.next("started")
	time.Sleep(time.Second) // play starts while the spares are still being closed
	const mainAndOneSpare = 2
	if sockets := strings.Count(on.run("", "ss", "-Hnau"), "\n"); sockets != mainAndOneSpare {
		w.failf("the guest has %d UDP sockets in play", sockets)
	}
	return c.finish(direct) + " with 256 descriptors; spare sockets closed"
}

// lastingRoom has a host who stays serve two guests in turn, each from a home of their own.
func lastingRoom(w *world) string {
	c := hostByCode(w.addHome(portRestricted).add("the host"), shortMatch/5, w.addMailbox().flags(), "--stay")
	var took time.Duration
	for _, guest := range []string{"the first guest", "the second guest"} {
		took = c.play(w.addHome(portRestricted).add(guest))
		c.agree(direct)
		c.guest.wantExit(0)
	}
	c.host.signal(os.Interrupt)
	c.host.wantExit(0)
	return fmt.Sprintf("direct with each guest; the second was playing %v after join", took)
}

func hostCrashes(w *world) string {
	host, guest := twoHomes(w)
	c := hostByCode(host, shortMatch, w.addMailbox().flags())
	c.play(guest)
	c.host.kill()
	// On another port, so that the guest can find it only by the code, at the services that the host first named.
	c.host = host.start("backtrack", "host", "--resume", c.code, "--port", "7000", "--json")
	took := timed(func() { c.host.next("started") })
	return fmt.Sprintf("%s, resumed in %v", c.finish(direct), took)
}

func guestCrashes(w *world) string {
	host, guest := twoHomes(w)
	c := hostByCode(host, shortMatch, w.addMailbox().flags())
	c.play(guest)
	c.guest.kill()
	took := c.play(guest)
	return fmt.Sprintf("%s, rejoined in %v", c.finish(direct), took)
}

func movesByCode(player int) func(*world) string {
	return func(w *world) string {
		homes := [2]*lan{w.addHome(portRestricted), w.addHome(portRestricted)}
		c := hostByCode(homes[0].add("the host"), shortMatch, w.addMailbox().flags())
		c.play(homes[1].add("the guest"))
		homes[player].hub.readdress()
		took := timed(func() { c.guest.next("resumed") })
		return fmt.Sprintf("%s, playing again %v after the change", c.finish(direct), took)
	}
}

// exampleCode is a sound internet code that nobody hosts.
const exampleCode = "K7M4Q-X9P2T-8HW3C"

// deadServices are at an address that nothing has.
var deadServices = []string{"--dht", "203.0.113.250:6881", "--mailbox", "ws://203.0.113.250:4000/v1"}

// codeOnOneLAN gives the host a mailbox server and the guest none, so only the LAN can join them.
func codeOnOneLAN(w *world) string {
	home := w.addHome(symmetric)
	c := hostByCode(home.add("the host"), shortMatch/5, w.addMailbox().flags())
	c.services = deadServices
	took := c.play(home.add("the guest"))
	return fmt.Sprintf("%s in %v, with no service", c.finish(direct), took)
}

func noService(w *world) string {
	m := (&match{}).joinWith(w.addHome(portRestricted).add("the guest"), exampleCode, deadServices...)
	return fmt.Sprint("told in ", m.wantFailure(p2p.NoRendezvous, 20*time.Second))
}

func noGame(w *world) string {
	m := (&match{}).joinWith(w.addHome(portRestricted).add("the guest"), exampleCode, w.addMailbox().flags()...)
	return fmt.Sprint("told in ", m.wantFailure(p2p.UnknownCode, 20*time.Second))
}

// withTwoMailboxes has a host use two servers, of which one turns it away, and a guest who names only the other.
func withTwoMailboxes(w *world) string {
	closed, open := w.addMailbox("--signal-error=closed for repairs"), w.addMailbox()
	host, guest := twoHomes(w)
	c := hostByCode(host, shortMatch/5, append(closed.flags(), "--mailbox", open.url()))
	c.services = open.flags()
	c.play(guest)
	c.finish(direct)
	c.host.wantSaid("closed for repairs")
	return "direct by the second server; the first one's words were shown"
}

// mailboxClosedUnderHost leads the server to delete the mailbox that a waiting host listens at.
func mailboxClosedUnderHost(w *world) string {
	home, office := w.addHome(portRestricted), w.addHome(portRestricted)
	office.restrict(anyUDP)
	c := hostByCode(home.add("the host"), shortMatch/5, w.addMailbox().flags(), "--stay")
	tryInVain := func(role string) *process {
		guest := c.joinWith(office.add(role), c.code, c.services...).guest
		guest.await("the host's record", func(e event) bool { return e.Stage == string(p2p.Punching) })
		return guest
	}
	tryInVain("a guest who is killed").kill()
	c.joinWith(home.add("a guest on the LAN"), c.hosting.Code).guest.wantExit(0)
	c.host.next("vacated")
	c.host.await("that it is ready again", func(e event) bool { return e.Stage == string(p2p.Published) })
	quitter := tryInVain("a guest who gives up")
	quitter.signal(os.Interrupt)
	quitter.wantExit(0)
	time.Sleep(time.Second)
	took := c.play(w.addHome(portRestricted).add("the next guest"))
	c.host.next("started")
	c.agree(direct)
	return "the next guest was playing " + took.String() + " after join"
}
