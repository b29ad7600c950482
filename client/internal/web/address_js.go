package web

import (
	"encoding/json"
	"strings"
	"syscall/js"

	"github.com/backtrack-game/backtrack/client/internal/view"
)

// This file is the tab's address, and its entry in the browser's history. Both outlast
// a reload and belong to this tab alone, and a browser sends neither the fragment nor the entry.

// Address returns the page's URL, with no fragment.
func Address() string {
	address, _, _ := strings.Cut(href(), "#")
	return address
}

func href() string { return js.Global().Get("location").Get("href").String() }

// Seat returns the game that the tab was in before it was reloaded, or else the one that its link names, if any.
func Seat() (seat view.Seat) {
	kept := js.Global().Get("history").Get("state")
	if kept.Type() == js.TypeString && json.Unmarshal([]byte(kept.String()), &seat) == nil && seat.Invite != "" {
		return seat
	}
	if linksToGame() {
		return view.Seat{Invite: href()}
	}
	return view.Seat{}
}

// linksToGame reports false for a fragment that only names services, as #&mailbox=URL does.
func linksToGame() bool {
	_, fragment, _ := strings.Cut(href(), "#")
	return fragment != "" && !strings.HasPrefix(fragment, "&")
}

// KeepSeat sets what [Seat] will return. With no seat, a link's invite leaves the address too.
func KeepSeat(seat view.Seat) {
	address := href()
	if seat.Invite == "" && linksToGame() {
		address = Address()
	}
	kept, _ := json.Marshal(seat) // it has only text, numbers and times of this century
	js.Global().Get("history").Call("replaceState", string(kept), "", address)
}
