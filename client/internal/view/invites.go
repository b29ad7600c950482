package view

import (
	"strings"

	"github.com/backtrack-game/backtrack/p2p"
)

// This file is what a host copies to pass on. Screens get streamed and codes get
// posted, so an invite that holds the host's address is given only on request.

const holdsAddress = "Whoever has such an invite learns your address, so send it privately."

// copyInvite copies what the friend joins with.
func (s *onlineScreen) copyInvite(a *App, room *p2p.Hosting) {
	if room.Invite == room.ByAddress {
		a.copyText("Invite with your address", room.Invite)
	} else {
		a.copyText(inviteWord(room), room.Invite)
	}
}

func inviteWord(room *p2p.Hosting) string {
	if codeIsEnough(room) {
		return "Code"
	}
	return "Invite"
}

// offerAddresses is for a host whom a friend or a spectator cannot find by a code.
func (s *onlineScreen) offerAddresses(a *App, room *p2p.Hosting) {
	text := holdsAddress
	if typeable := strings.Contains(room.ByAddress, "@"); typeable {
		text += " Your friend can type " + room.ByAddress
	}
	s.question = &question{title: "Invite by address?", text: text, answers: []answer{
		{"Copy the invite to play", func() { a.copyText("Invite with your address", room.ByAddress) }},
		{"Copy the invite to watch", func() { a.copyText("Watch invite with your address", room.WatchByAddress) }},
	}}
}

// watchesOnlyNearby reports whether the watch code reaches less far than the invite to play.
func watchesOnlyNearby(room *p2p.Hosting) bool {
	return room.Reach == p2p.ReachInternet && room.WatchByAddress != ""
}

// copyWatchCode asks first, if a spectator may need more than the code.
func (s *onlineScreen) copyWatchCode(a *App, room *p2p.Hosting) {
	copyCode := func() { a.copyText("Watch code", room.Watch) }
	if !watchesOnlyNearby(room) {
		copyCode()
		return
	}
	s.question = &question{
		title: "Where is the spectator?",
		text:  "The watch code works only on your own network. Anyone elsewhere needs an invite by address. " + holdsAddress,
		answers: []answer{
			{"On my network: copy the watch code", copyCode},
			{"Elsewhere: copy an invite with my address", func() { a.copyText("Watch invite with your address", room.WatchByAddress) }},
		},
	}
}
