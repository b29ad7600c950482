package match

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// This file is for programs that know only rules 1. Each name here has a counterpart for any rules.

// A Controller steers a player under rules 1 only.
type Controller interface {
	// Input is called on the match's goroutine, exactly once for each tick that
	// takes input. It must not wait, change the state or keep it.
	Input(newest *sim.State, seat int) sim.Input
}

// A History is the states of consecutive ticks, oldest first, all from one
// version of events: the one believed when the frame was made.
type History []*sim.State

// Newest returns the last state. The history must not be empty.
func (h History) Newest() *sim.State { return h[len(h)-1] }

// At returns the state at a tick, or nil if it is outside the history.
func (h History) At(tick int32) *sim.State {
	if len(h) == 0 || tick < h[0].Tick || int(tick-h[0].Tick) >= len(h) {
		return nil
	}
	return h[tick-h[0].Tick]
}

// StartDemo is [StartDemoOf] for classic.
func StartDemo(network DemoNetwork, person Controller) (*Demo, error) {
	return StartDemoOf(Plan{Mode: Classic}, network, Bots{Classic: person})
}

// StartPlayback is [Replay.Play] for a recording of rules 1.
func StartPlayback(recording *replay.Playback) *Playback {
	return (&Replay{archive.OfClassic(recording)}).Play()
}

// LoadReplay is [OpenReplay] for recordings of rules 1 only.
func LoadReplay(path string) (*replay.Playback, error) { return archive.LoadClassic(path) }

// Replays returns the paths of the replays in a folder that [LoadReplay] reads: those that
// someone has renamed, then the rest, newest first. A folder that does not exist has none.
func Replays(dir string) ([]string, error) {
	paths, err := archive.List(dir)
	return slices.DeleteFunc(paths, func(path string) bool { return !archive.IsClassic(path) }), err
}
