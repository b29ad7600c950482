// Package match runs one player's maze match with no window: it feeds it input,
// records it and publishes frames.
//
// Every match has its own goroutine, which must never wait for whoever watches
// it: not for a window, a disk or a pipe. And nothing that reads a [Frame] can
// change the match, because a frame holds copies.
package match

import (
	"time"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
)

// tickPeriod is how long a tick lasts when nothing stretches it.
const tickPeriod = time.Second / sim.TicksPerSecond

// A Frame is a match as it stood at one moment. Neither it nor anything it
// points to changes once it is published.
type Frame struct {
	// Serial changes whenever Worlds does not follow from that of earlier
	// frames: in a new match, or after a seek.
	Serial int

	// Due is when the newest state's tick began, and Period how long it will
	// last. Period is zero while the match stands still.
	Due    time.Time
	Period time.Duration

	Names [2]string // safe to draw and print
	Local [2]bool   // the seats to mark as "you"
	// Steered are the seats that a person at this machine plays.
	Steered [2]bool

	// Worlds is the last second as it is now believed. It is empty until the match starts.
	Worlds model.History
	// ConfirmedWorld is the newest that no rollback can undo. It is nil only while Worlds is empty.
	ConfirmedWorld *model.World
	// Highlights are of the confirmed worlds so far.
	Highlights model.Highlights
	// ResultKnown says that the player has rejoined after the match, and has seen how it ended.
	ResultKnown bool
}

// Started reports whether there is anything to draw.
func (f *Frame) Started() bool { return len(f.Worlds) > 0 }

// Over reports whether the match has a confirmed end.
func (f *Frame) Over() bool { return f.Started() && f.ConfirmedWorld.Phase == sim.Over }

// InMatch reports whether a match has started, and is not over.
func (f *Frame) InMatch() bool { return f.Started() && !f.Over() }

// Moment returns the tick to show at a time, with its fraction. It trails the
// newest state by up to one tick, so that there is always a state on each side.
func (f *Frame) Moment(now time.Time) float64 {
	elapsed := 1.0
	if f.Period > 0 {
		elapsed = max(0, min(1, float64(now.Sub(f.Due))/float64(f.Period)))
	}
	return max(float64(f.Worlds[0].Tick), float64(f.Worlds.Newest().Tick)-1+elapsed)
}

// FrameOf returns a frame that stands still at the end of a history.
func FrameOf(worlds model.History, confirmed *model.World) *Frame {
	return &Frame{Worlds: worlds, ConfirmedWorld: confirmed}
}

// advance adds the next world of a match that never rolls back.
func (f *Frame) advance(world *model.World, due time.Time, period time.Duration) {
	f.Worlds, f.ConfirmedWorld = f.Worlds.Then(world), world
	f.Due, f.Period, f.Highlights = due, period, f.Highlights.Then(world)
}

// jump makes the next world the first of a new history.
func (f *Frame) jump() { f.Serial, f.Worlds = f.Serial+1, nil }
