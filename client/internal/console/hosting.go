package console

import (
	"sync"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/qr"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// invites is what a host has been shown. Terminals get posted, so no address is until it is asked for.
type invites struct {
	sync.Mutex
	room         p2p.Hosting
	takesReplies bool
	shown        hostingEvent

	withAddresses bool
	howToAsk      string // empty if only a window can
}

// ShowAddresses adds the invites that hold the host's address, to the present room's and to all later ones.
func (c *Console) ShowAddresses() {
	c.invites.Lock()
	defer c.invites.Unlock()
	c.invites.withAddresses, c.invites.shown = true, hostingEvent{}
	if c.invites.room.Code != "" {
		c.showInvites()
	}
}

// OfferAddresses has each invite followed by how to ask for those that hold an address.
func (c *Console) OfferAddresses(how string) {
	c.invites.Lock()
	defer c.invites.Unlock()
	c.invites.howToAsk = how
}

func (c *Console) hosting(room p2p.Hosting, status *match.OnlineStatus) {
	c.invites.Lock()
	defer c.invites.Unlock()
	c.invites.room, c.invites.takesReplies = room, status.TakesReplies
	c.showInvites()
}

var reaches = map[p2p.Reach]string{
	p2p.ReachMachine:  "on this machine only",
	p2p.ReachLAN:      "on this network",
	p2p.ReachInternet: "over the internet",
}

func (c *Console) showInvites() {
	v, room := &c.invites, c.invites.room
	event := hostingEvent{Event: "hosting", Code: room.Code, Invite: room.Invite, Watch: room.Watch, Reach: room.Reach, InternetCode: room.InternetCode}
	event.Link, event.WatchLink = room.Link, room.WatchLink
	if v.withAddresses {
		event.ByAddress, event.WatchByAddress = room.ByAddress, room.WatchByAddress
	}
	if event == v.shown { // only a hidden address has changed
		return
	}
	newLink := event.Link != v.shown.Link
	v.shown = event
	c.emit(event)

	c.say("Hosting %s, %s.", room.ShownCode(), reaches[room.Reach])
	c.say("  To play:   backtrack join %s", plain.ShellWord(room.Invite))
	if room.Invite == room.ByAddress {
		c.say("             That holds your address, since no code can lead here. Send it only to your friend.")
	}
	c.say("  To watch:  backtrack watch %s%s", plain.ShellWord(room.Watch), watchRange(room))
	switch {
	case room.ByAddress == "":
	case v.withAddresses:
		c.say("These hold your address. Send them only to people who may know it:")
		c.say("  To play:   backtrack join %s", plain.ShellWord(room.ByAddress))
		c.say("  To watch:  backtrack watch %s", plain.ShellWord(room.WatchByAddress))
	case v.howToAsk != "":
		c.say("If a code does not find this game, %s, for invites that hold your address.", v.howToAsk)
	}
	if v.takesReplies && (v.withAddresses || room.Invite == room.ByAddress) {
		c.say("If your friend is shown a reply code, paste it here and press Enter.")
	}
	c.showLinks(room, newLink)
}

var howToGetLinks = map[p2p.Reach]string{
	p2p.ReachLAN:      "For a link that plays in a browser, host with --browser.",
	p2p.ReachInternet: "For a link that plays in a browser, use a relay that has HTTPS, or give a copy of the page with --page.",
}

func (c *Console) showLinks(room p2p.Hosting, withPicture bool) {
	if room.Link == "" {
		if how, possible := howToGetLinks[room.Reach]; possible {
			c.say("%s", how)
		}
		return
	}
	c.say("In a browser, %s:", reaches[room.LinkReach])
	c.say("  To play:   %s", room.Link)
	if room.WatchLink != "" {
		c.say("  To watch:  %s", room.WatchLink)
	}
	if withPicture {
		c.words().println(qr.Of(room.Link).Text())
	}
}

// watchRange warns that the watch code reaches less far than the invite to play. It is a
// shell's comment, so that the line can still be pasted.
func watchRange(room p2p.Hosting) string {
	if match.WatchesOnlyNearby(&room) {
		return "   # on this network only"
	}
	return ""
}
