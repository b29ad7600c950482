package p2p

import "github.com/backtrack-game/backtrack/p2p/rollback"

// View is a match as an engine sees it in one frame. A [Seat], a [Spectator], a [Local] match and
// the playback of a recording are all Views, so one piece of code can draw them all. What it
// returns must not be changed, and is valid until the next Update.
type View[S any] interface {
	// State returns the state to draw, or nil until there is a match. Tick is its tick.
	State() *S
	Tick() rollback.Tick
	// Confirmed returns the newest tick that no late input can change. Show scores and winners from its state.
	Confirmed() rollback.Tick
	// StateAt returns the state of a tick from Confirmed()-1 to Tick(). It is nil for one before the match was taken up.
	StateAt(tick rollback.Tick) *S
	// Fraction returns how far to draw from the state before Tick to State, from 0 to 1.
	Fraction() float64

	// Effects returns what is new of a [rollback.Emitter]'s effects since it was last called.
	Effects() []rollback.Effect[any]
	// Events returns what has happened since it was last called.
	Events() []Event

	// Leave ends it. Go on updating until Done. Err is then nil, or says why it ended badly.
	Leave()
	Done() bool
	Err() error
}

var (
	_ View[int] = (*Seat[int, int])(nil)
	_ View[int] = (*Spectator[int, int])(nil)
	_ View[int] = (*Local[int, int])(nil)
)
