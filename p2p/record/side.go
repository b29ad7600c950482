package record

import (
	"errors"
	"io"

	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// markEvery reaches beyond the evidence of a desync, which is recorded a
	// few ticks after the ticks that it shows.
	markEvery = 256
	// maxListed bounds the divergences and the repairs that are listed for one
	// recording. Every hash is still checked.
	maxListed = 100
	// maxShownCostly bounds the divergences whose states are kept, if those may take megabytes.
	maxShownCostly = 4
)

// fault is where a recording leaves the fresh simulation. It lasts until the next resync.
type fault[S any] struct {
	tick  rollback.Tick
	cause Cause // StateDiffers or RepairDiffers
	// The earliest full state in the file that shows the fault, if there is one.
	shownAt         rollback.Tick
	recorded, fresh *S
}

// shown reports whether there is a fault and a full state that shows it.
func (f *fault[S]) shown() bool { return f != nil && f.recorded != nil }

// alarm is a desync that the recording side was told of.
type alarm struct {
	tick  rollback.Tick
	since rollback.Tick // the last tick that is known to be past any earlier desync
}

// side steps through one recording beside a fresh simulation of it.
type side[S any, I rollback.Input] struct {
	Recording
	rules  *rules[S, I]
	source Source[S, I]

	fresh *playhead.Playhead[S, I]
	hash  uint32 // of the last tick, as recorded
	// Evidence is compared with a simulation from a mark, so that only two past states are kept.
	marks  [2]*playhead.Playhead[S, I] // the older first
	inputs [2 * markEvery][2]I         // those that led to each recent tick

	epoch    rollback.Tick // of the start, or of the latest resync
	snapshot rollback.Tick // of the start, or of that resync's snapshot
	open     *fault[S]     // of this epoch
	alarmed  bool          // in this epoch
	faults   []*fault[S]
	alarms   []alarm

	done bool
	err  error
}

func openSide[S any, I rollback.Input](rules *rules[S, I], source Source[S, I]) (*side[S, I], error) {
	start, err := source.Next()
	if err != nil {
		return nil, err
	}
	if start.Kind != KindStart {
		return nil, errors.New("the recording does not open with a state")
	}
	s := &side[S, I]{Recording: Recording{Header: source.Header(), First: start.Tick}, rules: rules, source: source}
	return s, s.restart(&start, start.Tick)
}

func (s *side[S, I]) inputsTo(tick rollback.Tick) *[2]I { return &s.inputs[int(tick)%len(s.inputs)] }

func (s *side[S, I]) restart(from *Entry[S, I], snapshot rollback.Tick) error {
	game := s.rules.game
	fresh, err := playhead.New(game, rollback.Snapshot{Tick: from.Tick, State: game.Encode(nil, from.State)})
	if err != nil {
		return err
	}
	s.fresh, s.hash, s.marks = fresh, uint32(game.Hash(from.State)), [2]*playhead.Playhead[S, I]{fresh.Clone(), fresh.Clone()}
	s.Last, s.epoch, s.snapshot, s.open, s.alarmed = from.Tick, from.Tick, snapshot, nil, false
	return nil
}

// advance moves to the next recorded tick, and reports whether there was one.
func (s *side[S, I]) advance() bool {
	for !s.done {
		entry, err := s.source.Next()
		if err == nil {
			err = s.apply(&entry)
		}
		if err != nil {
			s.stop(err)
		} else if entry.Kind == KindTick {
			return true
		}
	}
	return false
}

func (s *side[S, I]) stop(err error) {
	s.done, s.Truncated = true, errors.Is(err, ErrTruncated)
	if !s.Truncated && !errors.Is(err, io.EOF) {
		s.err = err
	}
}

func (s *side[S, I]) apply(entry *Entry[S, I]) error {
	switch entry.Kind {
	case KindTick:
		s.step(entry)
	case KindState:
		s.examine(entry)
	case KindDesync:
		s.raiseAlarm(entry.Tick)
	case KindResync:
		wasRight := s.open == nil
		if s.examine(entry); wasRight && s.open != nil {
			s.open.cause = RepairDiffers
		}
		s.raiseAlarm(entry.Resync.Tick)
		s.Repairs = appendListed(s.Repairs, Repair{entry.Resync, entry.Unvouched})
		return s.restart(entry, entry.Resync.Tick)
	case KindEnd:
		s.Reason = entry.Reason
	}
	return nil
}

func (s *side[S, I]) step(entry *Entry[S, I]) {
	hash := s.rules.step(s.fresh, entry.Inputs)
	s.Last, s.hash = s.fresh.Tick, entry.Hash
	*s.inputsTo(s.Last) = entry.Inputs
	if uint32(hash) != entry.Hash {
		s.openFault(s.Last)
	}
	if s.Last-s.marks[1].Tick == markEvery {
		reused := s.marks[0]
		s.rules.copy(&reused.State, &s.fresh.State)
		reused.Tick, s.marks = s.Last, [2]*playhead.Playhead[S, I]{s.marks[1], reused}
	}
}

// examine compares a full state from the file with the simulation of its tick.
func (s *side[S, I]) examine(entry *Entry[S, I]) {
	inReach := entry.Tick > s.marks[0].Tick && entry.Tick <= s.Last
	shownEarlier := s.open.shown() && s.open.shownAt <= entry.Tick
	if !inReach || shownEarlier {
		return
	}
	fresh := s.simulate(entry.Tick)
	if len(s.rules.diff(entry.State, fresh)) == 0 {
		return
	}
	s.openFault(entry.Tick)
	if len(s.faults) <= maxShownCostly || !traits.Large(s.rules.game) {
		s.open.shownAt, s.open.recorded, s.open.fresh = entry.Tick, s.rules.copy.Clone(entry.State), s.rules.copy.Clone(fresh)
	}
}

// simulate returns the fresh simulation's state at a recent tick, which is valid until the next step.
func (s *side[S, I]) simulate(tick rollback.Tick) *S {
	if tick == s.fresh.Tick {
		return &s.fresh.State
	}
	from := s.marks[0]
	if s.marks[1].Tick <= tick {
		from = s.marks[1]
	}
	head := from.Clone()
	for head.Tick < tick {
		s.rules.step(head, *s.inputsTo(head.Tick + 1))
	}
	return &head.State
}

func (s *side[S, I]) openFault(tick rollback.Tick) {
	if s.open == nil {
		s.open = &fault[S]{tick: tick}
		s.faults = appendListed(s.faults, s.open)
	}
}

func (s *side[S, I]) raiseAlarm(tick rollback.Tick) {
	if !s.alarmed {
		s.alarmed, s.alarms = true, appendListed(s.alarms, alarm{tick: tick, since: s.snapshot})
	}
}

func appendListed[T any](list []T, item T) []T {
	if len(list) == maxListed {
		return list
	}
	return append(list, item)
}
