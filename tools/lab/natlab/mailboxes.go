//go:build linux

package main

import (
	"os"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
)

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
