package scene

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

const (
	// maxShiftTicks is how far a rollback may move an event and leave it the
	// same event. It is under half the time between two shots.
	maxShiftTicks = 8
	// maxLateTicks is the age beyond which an event, first learnt of now, would
	// only confuse. It is more than a rollback reaches back.
	maxLateTicks = 30
	// longestEffectTicks is how long a knock-out's debris lasts.
	longestEffectTicks = 70
)

// An effect is an event that has been shown. Its look is a function of its age
// alone, so withdrawing it is forgetting it.
type effect struct {
	model.Event
	id      uint64  // tags its sound and seeds its sparks
	started float64 // the moment at which it was first shown
	found   bool    // in the history being read
}

// effects shows each event once, however often it is re-simulated, and withdraws
// those that a rollback undoes. It holds no more than a history can.
type effects struct {
	shown  []effect
	lastID uint64
	events []model.Event // scratch
	cues   []sound.Cue   // scratch
}

// skip counts everything in a history as shown long ago.
func (e *effects) skip(history model.History) {
	for _, ev := range model.AppendEvents(nil, history) {
		e.shown = append(e.shown, effect{Event: ev, started: float64(ev.Tick) - longestEffectTicks})
	}
}

// update brings what is shown into line with a history, and returns the sounds
// that this starts and withdraws.
func (e *effects) update(history model.History, confirmed int32, moment float64) []sound.Cue {
	e.cues = e.cues[:0]
	for i := range e.shown {
		// What happened before the history begins can no longer be undone.
		e.shown[i].found = e.shown[i].Tick <= history[0].Tick
	}
	// Events that stayed put claim their effects before any that moved.
	fresh := model.AppendEvents(e.events[:0], history)
	fresh = slices.DeleteFunc(fresh, func(ev model.Event) bool { return ev.Final && ev.Tick > confirmed })
	for _, shift := range [...]int32{0, maxShiftTicks} {
		fresh = slices.DeleteFunc(fresh, func(ev model.Event) bool { return e.claim(ev, shift) })
	}
	e.events = fresh

	e.shown = slices.DeleteFunc(e.shown, func(old effect) bool {
		if !old.found {
			e.cues = append(e.cues, sound.Cue{Clip: sound.Silence, Tag: old.id})
		}
		beyondRecall := old.Tick <= history[0].Tick
		playedOut := beyondRecall && moment-old.started > longestEffectTicks
		return !old.found || playedOut
	})
	for _, ev := range fresh {
		if ev.Final || moment-float64(ev.Tick) <= maxLateTicks {
			e.start(ev, moment, float64(history[0].Maze.Width))
		}
	}
	return e.cues
}

// claim finds the effect that already shows ev, and moves it there.
func (e *effects) claim(ev model.Event, maxShift int32) bool {
	for i := range e.shown {
		old := &e.shown[i]
		if !old.found && old.Kind == ev.Kind && old.Seat == ev.Seat && max(old.Tick-ev.Tick, ev.Tick-old.Tick) <= maxShift {
			old.Event, old.found = ev, true
			return true
		}
	}
	return false
}

func (e *effects) start(ev model.Event, moment, mazeWidth float64) {
	e.lastID++
	e.shown = append(e.shown, effect{Event: ev, id: e.lastID, started: moment})
	if clip := looks[ev.Kind].clip; clip != sound.Silence {
		e.cues = append(e.cues, sound.Cue{Clip: clip, Gain: 1, Pan: origin(ev).x / mazeWidth, Tag: e.lastID})
	}
}
