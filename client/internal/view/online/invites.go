package online

import (
	"cmp"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p"
)

// This file is what a host copies to pass on. Screens get streamed and codes get
// posted, so an invite that holds the host's address is given only on request.

const holdsAddress = "Whoever has such an invite learns your address, so send it privately."

// copyInvite copies what the friend joins with. A link serves the installed game too.
func (s *gameScreen) copyInvite(a *view.App, room *p2p.Hosting) {
	if room.Link == "" && room.Invite == room.ByAddress {
		a.CopyText("Invite with your address", room.Invite)
	} else {
		a.CopyText(inviteWord(room), cmp.Or(room.Link, room.Invite))
	}
}

// codeIsEnough reports whether the friend needs nothing but the shown code.
func codeIsEnough(room *p2p.Hosting) bool { return room.Invite == room.ShownCode() }

func inviteWord(room *p2p.Hosting) string {
	switch {
	case room.Link != "":
		return "Link"
	case codeIsEnough(room):
		return "Code"
	}
	return "Invite"
}

// mayBeWatched is false for a guest, and for a browser that hosts with no relay.
func mayBeWatched(status *match.OnlineStatus) bool {
	return status.Room != nil && status.Room.Watch != ""
}

func watchWord(room *p2p.Hosting) string {
	if room.WatchLink != "" {
		return "link"
	}
	return "code"
}

// offerLink is for a host on a LAN, who opens no web port until asked to.
func (s *gameScreen) offerLink(a *view.App) {
	if a.Options.PageFiles == nil {
		a.Notify(view.Sentence(match.NoPage))
		return
	}
	s.question = &view.Question{
		Title: "Make a link?",
		Text:  "This computer will serve the game to browsers on your network. The link holds its address there, and comes with a new code.",
		Answers: []view.Answer{{Text: "Make a link", Do: func() {
			s.match.ServePage(a.Options.PageFiles)
			s.waiting.focus = 0 // on the row that copies it, since this one goes
		}}},
	}
}

// offerAddresses is for a host whom a friend or a spectator cannot find by a code.
func (s *gameScreen) offerAddresses(a *view.App, room *p2p.Hosting) {
	text := holdsAddress
	if typeable := strings.Contains(room.ByAddress, "@"); typeable {
		text += " Your friend can type " + room.ByAddress
	}
	s.question = &view.Question{Title: "Invite by address?", Text: text, Answers: []view.Answer{
		{Text: "Copy the invite to play", Do: func() { a.CopyText("Invite with your address", room.ByAddress) }},
		{Text: "Copy the invite to watch", Do: func() { a.CopyText("Watch invite with your address", room.WatchByAddress) }},
	}}
}

// copyWatchCode asks first, if a spectator may need more than the code.
func (s *gameScreen) copyWatchCode(a *view.App, room *p2p.Hosting) {
	copyCode := func() { a.CopyText("Watch "+watchWord(room), cmp.Or(room.WatchLink, room.Watch)) }
	if !match.WatchesOnlyNearby(room) {
		copyCode()
		return
	}
	s.question = &view.Question{
		Title: "Where is the spectator?",
		Text:  "The watch code works only on your own network. Anyone elsewhere needs an invite by address. " + holdsAddress,
		Answers: []view.Answer{
			{Text: "On my network: copy the watch code", Do: copyCode},
			{Text: "Elsewhere: copy an invite with my address", Do: func() { a.CopyText("Watch invite with your address", room.WatchByAddress) }},
		},
	}
}
