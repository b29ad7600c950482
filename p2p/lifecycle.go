package p2p

import (
	"cmp"
	"log/slog"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// longestSleep is for a seat or spectator that has no deadline sooner. It
	// bounds how long a command waits for a driver that does not call Advance after it.
	longestSleep = 500 * time.Millisecond
	// maxEvents bounds the queue of a program that never reads it. The oldest go
	// first, but never a Message, of which there can be only half as many.
	maxEvents = 256
)

// lifecycle is what a seat and a spectator share: the phase, the events, and how it ended.
type lifecycle struct {
	turn    pace.Turn // the present one, or the last
	phase   phase
	since   time.Time // when the phase's age was first asked for
	events  []Event
	failure *Failure
	log     *slog.Logger
}

// newLifecycle begins in a phase. The log may be nil.
func newLifecycle(first phase, log *slog.Logger) lifecycle {
	return lifecycle{phase: first, log: cmp.Or(log, slog.New(slog.DiscardHandler))}
}

func (l *lifecycle) in(phases ...phase) bool { return slices.Contains(phases, l.phase) }

// move is the only place where the phase changes. It reports whether it did.
func (l *lifecycle) move(c cause) bool {
	next := l.phase.after(c)
	if next == l.phase {
		return false
	}
	l.log.Info("phase", "from", string(l.phase), "to", string(next), "because", string(c))
	l.phase, l.since = next, time.Time{}
	l.turn.WakeBy(l.turn.Now) // the new phase may have duties that this turn has passed
	return true
}

// dropOut ends one that is leaving, with no goodbye and no wait.
func (l *lifecycle) dropOut() {
	l.move(saidGoodbye)
	l.move(deserted)
}

// phaseLasted reports whether the phase is that old. Ask in each of its turns.
func (l *lifecycle) phaseLasted(age time.Duration) bool {
	l.since = cmp.Or(l.since, l.turn.Now)
	return l.turn.Waited(l.since, age)
}

// endOn starts to leave if there is a failure. Only the first reason to leave counts.
func (l *lifecycle) endOn(failure *Failure) {
	if failure != nil && l.move(quit) {
		l.failure = failure
		l.tell(failure)
	}
}

func (l *lifecycle) tell(event Event) {
	l.logEvent(event)
	if len(l.events) == maxEvents {
		oldest := slices.IndexFunc(l.events, func(e Event) bool { _, kept := e.(Message); return !kept })
		l.events = slices.Delete(l.events, oldest, oldest+1)
	}
	l.events = append(l.events, event)
}

// Events returns what has happened since it was last called.
func (l *lifecycle) Events() []Event {
	events := l.events
	l.events = nil
	return events
}

// Done reports whether there is nothing more to do.
func (l *lifecycle) Done() bool { return l.phase == done }

// Err returns the [*Failure] that ended it, or nil.
func (l *lifecycle) Err() error {
	if l.failure == nil {
		return nil
	}
	return l.failure
}

// logEvent names kinds, reasons and numbers. It never has a code, a key, an address,
// a name or the text of a message, so that the log can be sent to anyone.
func (l *lifecycle) logEvent(event Event) {
	switch e := event.(type) {
	case Rendezvous:
		l.log.Info("rendezvous", "stage", string(e.Stage))
	case PathChanged:
		l.log.Info("path", "path", string(e.Path))
	case Interrupted:
		l.log.Info("interrupted", "tick", int(e.Tick))
	case Resumed:
		l.log.Info("resumed", "tick", int(e.Tick))
	case Desync:
		l.log.Warn("desync", "tick", int(e.Tick), "noticed", int(e.Noticed))
	case Resync:
		l.log.Info("repair", "tick", int(e.Tick), "source", string(e.Source), slog.Any("wrong", e.Wrong))
	case Vacated:
		l.log.Info("vacated", "reason", string(e.Reason))
	case Notice:
		l.log.Info("notice", "reason", string(e.Reason))
	case *Failure:
		l.log.Error("failure", "reason", string(e.Reason))
	}
}

// interruptAfter is three times the default prediction limit: a stall that
// no jitter explains, yet told before a player wonders what happened.
const interruptAfter = 750 * time.Millisecond

// progress notices when a tick counter stands still, and when it moves again.
type progress struct {
	tick        rollback.Tick
	at          time.Time // when it last moved
	interrupted bool
}

// track tells of an interruption, if play is under way, and of its end.
func (p *progress) track(l *lifecycle, tick rollback.Tick, underWay bool) {
	if tick != p.tick || p.at.IsZero() {
		p.tick, p.at = tick, l.turn.Now
		p.resume(l)
	}
	if underWay && !p.interrupted && l.turn.Waited(p.at, interruptAfter) {
		p.interrupted = true
		l.tell(Interrupted{Tick: tick})
	}
}

func (p *progress) resume(l *lifecycle) {
	if p.interrupted {
		p.interrupted = false
		l.tell(Resumed{Tick: p.tick})
	}
}
