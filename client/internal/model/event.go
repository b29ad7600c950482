package model

import (
	"math"

	"github.com/backtrack-game/backtrack/sim/fixed"
)

// An Event is something worth an effect. Events are read off a history, so a
// rollback revises them along with the worlds.
type Event struct {
	Kind  EventKind
	Seat  int // who did it, or to whom it was done; 0 if it is the arena's
	Tick  int32
	At    fixed.Vec
	Angle float64 // the way that sparks fly, in radians
	// Harm is for a Hit, a Blocked, a Burned or a KnockedOut.
	Harm
	// Final is for what could not be taken back unnoticed. It is shown only once it is confirmed.
	Final bool
}

// An EventKind is what happened.
type EventKind uint8

// The kinds.
const (
	Fired      EventKind = iota
	Bounced              // a shot turned at a wall
	Landed               // a shot ended, or dropped
	Hit                  // a player lost HP
	KnockedOut           // and it was their last

	DryFired
	Dashed
	Caught
	Vanished // a backtrack left this place
	Returned // and came to this one
	Healed   // and took a hit back
	Burned   // by a deadly ring
	Blocked  // by a shield, which is gone
	Reloaded // a bullet was picked up, or regained
	Announced
	Appeared
	Empowered
	Warned  // a ring is about to turn deadly
	Closed  // and now it has
	Smashed // shots broke one wall or more
	Fell    // one cell of wall, broken or crumbled

	EventKinds
)

// AppendEvents appends all that happens in a history, oldest first.
func AppendEvents(events []Event, history History) []Event {
	for i := 1; i < len(history); i++ {
		if from, to := history[i-1], history[i]; from.Round == to.Round {
			events = appendShotEvents(appendOwnEvents(events, from, to), from, to)
		}
	}
	return events
}

func appendShotEvents(events []Event, from, to *World) []Event {
	for slot := range to.Shots {
		before, now := &from.Shots[slot], &to.Shots[slot]
		fliesOn := now.Is(before) && now.Status == Flying
		switch {
		case fliesOn && now.Bounces > before.Bounces:
			events = append(events, Event{Kind: Bounced, Seat: now.Owner, Tick: to.Tick, At: now.Pos, Angle: angleOf(now.Vel)})
		case before.Status == Flying && !fliesOn:
			events = append(events, Event{Kind: Landed, Seat: before.Owner, Tick: to.Tick, At: before.Pos, Angle: angleOf(before.Vel) + math.Pi})
		}
	}
	return events
}

func angleOf(v fixed.Vec) float64 { return math.Atan2(float64(v.Y), float64(v.X)) }

// share returns part over whole, kept within 0 and 1.
func share[N ~int32 | ~uint8 | ~uint16](part, whole N) float64 {
	return max(0, min(1, float64(part)/float64(max(1, whole))))
}
