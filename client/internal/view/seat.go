package view

import (
	"reflect"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/client/internal/lobby"
)

// The other player can change a seat's memory on every frame. A tab keeps it in its
// history, and Safari throws an error, which would end the game, at the 101st write in 30 s.
const keepsPerSecond, keepBurst = 2, 20

// A Seat is the way back to an online game, for a program that may be ended at any moment, as a tab is by a reload.
type Seat struct {
	Invite            string
	Hosting, Watching bool
	Memory            lobby.Memory
}

// keptSeat is the one that [Options.KeepSeat] was last given.
type keptSeat struct {
	Seat
	allowance *rate.Limiter
}

// KeepSeat notes the online game that the player is in, or with the zero value that they are in none.
// A change within one game may have to wait, so call it on every pass.
func (a *App) KeepSeat(seat Seat) {
	kept := &a.keptSeat
	if a.Options.KeepSeat == nil || reflect.DeepEqual(seat, kept.Seat) {
		return
	}
	if seat.Invite != kept.Invite || kept.allowance.Allow() {
		kept.Seat = seat
		a.Options.KeepSeat(seat)
	}
}
