package scene

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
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
	path    []vec   // of the shot that did its harm, from the end back
}

// effects shows each event once, however often it is re-simulated, and withdraws those that a
// rollback undoes. The window has only frames, so it finds their events and keeps a log of its own.
type effects struct {
	log    rollback.EffectLog[model.Event]
	shown  []effect
	events []model.Event // scratch
	cues   []sound.Cue   // scratch
}

// sameEvent lets a rollback nudge where an event happened.
func sameEvent(a, b model.Event) bool { return a.Kind == b.Kind && a.Seat == b.Seat }

// read returns what is new in a history. What happened before that begins can no longer be undone.
func (e *effects) read(history model.History, confirmed int32) []rollback.Effect[model.Event] {
	first := rollback.Tick(history[0].Tick)
	e.log.Same = sameEvent
	e.log.Rewind(first + 1)
	e.events = model.AppendEvents(e.events[:0], history)
	for _, ev := range e.events {
		if !ev.Final || ev.Tick <= confirmed {
			e.log.Add(rollback.Tick(ev.Tick), ev)
		}
	}
	return e.log.Take(rollback.Tick(history.Newest().Tick), first)
}

// skip counts everything in a history as shown long ago.
func (e *effects) skip(history model.History) { e.read(history, history.Newest().Tick) }

// update brings what is shown into line with a history, and returns the sounds
// that this starts and withdraws.
func (e *effects) update(history model.History, confirmed int32, moment float64) []sound.Cue {
	e.cues = e.cues[:0]
	for _, news := range e.read(history, confirmed) {
		switch ev := news.Value; {
		case news.Status == rollback.Undone:
			e.withdraw(news.ID)
		case news.Status == rollback.Happened && (ev.Final || moment-float64(ev.Tick) <= maxLateTicks):
			e.start(news.ID, ev, moment, history)
		}
	}
	e.shown = slices.DeleteFunc(e.shown, func(old effect) bool { return moment-old.started > longestEffectTicks })
	for i := range e.shown {
		if now, mayMove := e.log.Find(e.shown[i].id); mayMove {
			e.shown[i].Event = now.Value
		}
	}
	return e.cues
}

func (e *effects) withdraw(id uint64) {
	if i := slices.IndexFunc(e.shown, func(old effect) bool { return old.id == id }); i >= 0 {
		e.shown, e.cues = slices.Delete(e.shown, i, i+1), append(e.cues, sound.Cue{Clip: sound.Silence, Tag: id})
	}
}

func (e *effects) start(id uint64, ev model.Event, moment float64, history model.History) {
	e.shown = append(e.shown, effect{Event: ev, id: id, started: moment, path: pathOf(ev, history)})
	if clip := looks[ev.Kind].clip; clip != sound.Silence {
		e.cues = append(e.cues, sound.Cue{Clip: clip, Gain: 1, Pan: origin(ev).x / float64(history[0].Maze.Width), Tag: id})
	}
}
