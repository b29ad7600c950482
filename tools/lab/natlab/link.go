//go:build linux

package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

const linkGridGroup, relayLinkGridGroup = "link-grid/", "relay-link-grid/"

// linkScenarios are those in which a player has only a browser.
func linkScenarios() []scenario {
	browser, mailbox := []string{"page", "chromium"}, []string{"page", "chromium", "wormhole-mailbox"}
	firefox := []string{"page", "firefox", "chromium", "wormhole-mailbox"}
	scenarios := []scenario{
		{name: "link/lan", needs: browser, run: linkOnLAN},
		{name: "link/lan-only", needs: []string{"page"}, run: pageStaysOnItsLAN},
		{name: "link/new-address", needs: mailbox, run: browserMoves},
		{name: "link/no-udp", needs: browser, run: browserWithoutUDP},
		{name: "link/native-guest", needs: mailbox, run: nativeJoinsBrowser(atSite)},
		{name: "link/native-guest-relay", needs: browser, run: nativeJoinsBrowser(atRelay)},
		{name: "link/two-browsers", needs: mailbox, run: twoBrowsers(atSite)},
		{name: "link/two-browsers-relay", needs: browser, run: twoBrowsers(atRelay)},
		{name: "link/pucks", needs: mailbox, run: pucksInTwoBrowsers},
		{name: "link/firefox", needs: firefox, run: firefoxJoinsNative},
		{name: "link/firefox-chromium", needs: firefox, run: firefoxJoinsChromium},
	}
	for _, host := range gridKinds {
		for _, guest := range gridKinds {
			scenarios = append(scenarios,
				scenario{name: gridName(linkGridGroup, host, guest), needs: mailbox, run: linkPair(host, guest)},
				scenario{name: gridName(relayLinkGridGroup, host, guest), needs: browser, run: relayLinkPair(host, guest)},
			)
		}
	}
	return scenarios
}

// hostByLink has a link to a static host's page, and no relay.
func hostByLink(on *machine, ticks int) (*match, string) {
	c := hostByCode(on, ticks, on.world.addMailbox().flags(), "--page", on.world.addSite())
	return c.match, c.hosting.Link
}

// agreeWith requires the host and a browser to play every tick, and to end on path with one hash.
func (m *match) agreeWith(tab *chromium.Tab, path string) string {
	guest, host := tab.AwaitEvent("summary"), m.host.next("summary")
	if guest.Ticks != m.ticks || guest.Hash != host.Hash || guest.Path != path || host.Path != path {
		m.host.on.world.failf("the host ended with %s, and the browser with %+v; want %s", host.line, guest, path)
	}
	return path
}

// browserMeets reports whether two routers can be got through with no port probing.
func browserMeets(host, guest nat) bool {
	return !needsProbing(host, guest) && (host != symmetric || guest != symmetric)
}

func linkPair(host, guest nat) func(*world) string {
	return func(w *world) string {
		m, link := hostByLink(w.addHome(host).add("the host"), shortMatch/5)
		tab := w.addHome(guest).add("the guest").open(link)
		if browserMeets(host, guest) {
			return m.agreeWith(tab, direct)
		}
		if failure := tab.AwaitEvent("error"); failure.Reason != string(p2p.NoPath) {
			w.failf("the browser failed with %s", failure.Reason)
		}
		m.host.awaitNotice(p2p.NoPath, "use a relay that has HTTPS")
		return "told why"
	}
}

func relayLinkPair(host, guest nat) func(*world) string {
	return func(w *world) string {
		relay, path := w.addWebRelay(), relayed
		if browserMeets(host, guest) {
			path = direct
		}
		m := hostMatch(w.addHome(host).addUser("the host", relay), shortMatch, "--relay", relayName)
		return m.agreeWith(w.addHome(guest).addUser("the guest", relay).open(m.hosting.Link), path)
	}
}

func linkOnLAN(w *world) string {
	home := w.addHome(portRestricted)
	m := hostMatch(home.add("the host"), shortMatch, "--browser")
	return m.agreeWith(home.add("the guest").open(m.hosting.Link), direct) + ", by the host's own page"
}

// pageStaysOnItsLAN has a host whose machine is on the internet too.
func pageStaysOnItsLAN(w *world) string {
	host, stranger := w.addPublic("the host"), w.addPublic("a stranger")
	office := newLAN(host, homeNetwork)
	host.configure("address add %s dev lan", homeNetwork)
	link := hostMatch(host, shortMatch, "--browser").hosting.Link
	const fetch = "import sys, urllib.request as r\ntry: print(r.urlopen(sys.argv[1]).status)\nexcept OSError: print('refused')"
	near := office.add("a neighbour").run("", python, "-c", fetch, link)
	far := stranger.run("", python, "-c", fetch, fmt.Sprintf("http://%s:%d/", host.ip(), invite.DefaultPort))
	if near != "200\n" || far != "refused\n" {
		w.failf("a neighbour got %q, and a stranger %q", near, far)
	}
	return "a neighbour is served, and the internet is not"
}

func browserMoves(w *world) string {
	home := w.addHome(portRestricted)
	m, link := hostByLink(w.addHome(portRestricted).add("the host"), shortMatch)
	tab := home.add("the guest").open(link)
	tab.AwaitEvent("started")
	home.hub.readdress()
	took := timed(func() { tab.AwaitEvent("resumed") })
	return fmt.Sprintf("%s, playing again %v after the change", m.agreeWith(tab, direct), took)
}

func browserWithoutUDP(w *world) string {
	relay, office := w.addWebRelay(), w.addHome(portRestricted)
	lift := office.restrict(anyUDP)
	m := hostMatch(w.addHome(portRestricted).addUser("the host", relay), probingMatch, "--relay", relayName)
	tab := office.addUser("the guest", relay).open(m.hosting.Link)
	tab.AwaitEvent("started")
	time.Sleep(2 * time.Second)
	lift()
	took := timed(func() { m.host.awaitPath(direct) })
	return fmt.Sprintf("started by WebSocket, and %s %v after UDP returned", m.agreeWith(tab, direct), took)
}

// A venue is where a browser gets the page to host from. It returns that address, and the way to add a player's machine.
type venue func(*world) (page string, addPlayer func(role string) *machine)

func atSite(w *world) (string, func(string) *machine) {
	page := fmt.Sprintf("%s#&mailbox=%s&stun=%s", w.addSite(), w.addMailbox().url(), w.addRelay())
	return page, func(role string) *machine { return w.addHome(portRestricted).add(role) }
}

func atRelay(w *world) (string, func(string) *machine) {
	relay := w.addWebRelay()
	return "https://" + relayName + "/", func(role string) *machine { return w.addHome(portRestricted).addUser(role, relay) }
}

// noteCopies keeps what the page copies, by either of the ways that a browser has.
const noteCopies = `if (navigator.clipboard) navigator.clipboard.writeText = async text => { window.copied = text };
	DataTransfer.prototype.setData = (_, text) => { window.copied = text }; 0`

// hostInBrowser goes through the menu as a newcomer does, and returns the link that is copied there.
func hostInBrowser(on *machine, page string) (tab *chromium.Tab, link string) {
	tab = on.open(page)
	for _, step := range [][2]string{{"Lesson", "Escape"}, {"Menu", "ArrowDown ArrowDown Enter"}, {"Your name", "Enter"}, {"Host a game", "Enter"}} {
		tab.AwaitTitle(step[0])
		time.Sleep(time.Second) // a menu takes no key until hands have left a fight's controls
		tab.Press(strings.Fields(step[1])...)
	}
	tab.AwaitTitle("Hosting")
	tab.Evaluate(noteCopies)
	tab.Await("the link to be copied", func() bool {
		tab.Press("Enter")
		link = tab.Evaluate("window.copied")
		return strings.HasPrefix(link, "http")
	})
	return tab, link
}

func getReady(tab *chromium.Tab) {
	tab.AwaitTitle("Room")
	time.Sleep(time.Second) // for the host's plan, which is what one is ready for
	tab.Press("KeyR")
}

// playDirectly requires a hosting browser to start a match, have a direct path, and play on with no fault.
func playDirectly(w *world, host *chromium.Tab) string {
	host.Await("a direct path", func() bool {
		log, _ := host.Log()
		all := strings.Join(log, "\n")
		return strings.Contains(all, `"path":"direct"`) && strings.Contains(all, `"event":"started"`)
	})
	host.AwaitTitle("Round 1")
	time.Sleep(5 * time.Second)
	if log, _ := host.Log(); regexp.MustCompile(`"event":"(desync|error)"`).MatchString(strings.Join(log, "\n")) {
		w.failf("the host logged %q", log)
	}
	return direct + ", with five seconds of equal hashes"
}

func nativeJoinsBrowser(at venue) func(*world) string {
	return func(w *world) string {
		page, addPlayer := at(w)
		host, link := hostInBrowser(addPlayer("the host"), page)
		(&match{}).joinWith(addPlayer("the guest"), link, "--dht", "")
		return playDirectly(w, host)
	}
}

func twoBrowsers(at venue) func(*world) string {
	return func(w *world) string {
		page, addPlayer := at(w)
		host, link := hostInBrowser(addPlayer("the host"), page)
		getReady(addPlayer("the guest").open(link))
		getReady(host)
		seen := playDirectly(w, host)
		host.AwaitEvent("started")
		if host.Reload(); host.AwaitEvent("started").Tick == 0 {
			w.failf("after a reload, the host began a new match")
		}
		return seen + "; the host rejoined after a reload"
	}
}

func firefoxJoinsNative(w *world) string {
	host, guest := twoHomes(w)
	m, link := hostByLink(host, shortMatch)
	m.guest = guest.openInFirefox(link)
	m.agree(direct)
	return direct
}

// firefoxJoinsChromium goes as far as the room, since nothing here can press a key in Firefox.
func firefoxJoinsChromium(w *world) string {
	page, addPlayer := atSite(w)
	host, link := hostInBrowser(addPlayer("the host"), page)
	addPlayer("the guest").openInFirefox(link)
	host.AwaitTitle("Room")
	return "they met in the room"
}

// pucksInTwoBrowsers plays the library's example, whose code has no word of browsers but its canvas.
func pucksInTwoBrowsers(w *world) string {
	page, addPlayer := atSite(w)
	printed := func(tab *chromium.Tab, pattern string) (found string) {
		tab.Await(pattern, func() bool {
			found = regexp.MustCompile(pattern).FindString(tab.Evaluate(`document.querySelector("pre").textContent`))
			return found != ""
		})
		return found
	}
	host := addPlayer("the host").open(strings.Replace(page, "#", "pucks/#", 1))
	guest := addPlayer("the guest").open(printed(host, `http\S+`))
	printed(guest, "playing from tick")
	guest.SetKey("KeyA", true)
	time.Sleep(40 * time.Second) // of its minute
	if mine, theirs := printed(host, "the score is.*"), printed(guest, "the score is.*"); mine != theirs {
		w.failf("the host says %q, and the guest %q", mine, theirs)
	}
	return printed(host, "the score is.*")
}
