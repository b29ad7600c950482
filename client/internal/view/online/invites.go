package online

import (
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p"
)

// This file is what a host copies to pass on. Screens get streamed and codes get
// posted, so an invite that holds the host's address is given only on request.

const holdsAddress = "Whoever has such an invite learns your address, so send it privately."

// copyInvite copies what the friend joins with.
func (s *gameScreen) copyInvite(a *view.App, room *p2p.Hosting) {
	if room.Invite == room.ByAddress {
		a.CopyText("Invite with your address", room.Invite)
	} else {
		a.CopyText(inviteWord(room), room.Invite)
	}
}

func inviteWord(room *p2p.Hosting) string {
	if codeIsEnough(room) {
		return "Code"
	}
	return "Invite"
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

// watchesOnlyNearby reports whether the watch code reaches less far than the invite to play.
func watchesOnlyNearby(room *p2p.Hosting) bool {
	return room.Reach == p2p.ReachInternet && room.WatchByAddress != ""
}

// copyWatchCode asks first, if a spectator may need more than the code.
func (s *gameScreen) copyWatchCode(a *view.App, room *p2p.Hosting) {
	copyCode := func() { a.CopyText("Watch code", room.Watch) }
	if !watchesOnlyNearby(room) {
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
