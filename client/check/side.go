package check

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

const (
	// historyTicks reaches well beyond the evidence of a desync, which is
	// recorded a few ticks after the ticks that it shows.
	historyTicks = 4 * replay.MaxEvidence

	// maxListed bounds the divergences and the repairs that are listed for one
	// recording. Every hash is still checked.
	maxListed = 100
)

// moment is one tick of a recording.
type moment struct {
	inputs [2]sim.Input
	hash   uint32    // as recorded
	state  sim.State // as simulated, until the recording shows its own
}

// fault is where a recording leaves the fresh simulation. It lasts until the
// next resync.
type fault struct {
	tick int32

	// The earliest full state in the file that shows the fault, if there is one.
	recorded, fresh *sim.State
}

// alarm is a desync that the recording side was told of.
type alarm struct {
	tick  int32
	since int32 // the last tick that is known to be past any earlier desync
}

// side steps through one recording beside a fresh simulation of it.
type side struct {
	Recording
	reader  *replay.Reader
	fresh   sim.State
	history [historyTicks]moment // of the ticks from epoch to Last

	epoch    int32  // tick of the start, or of the latest resync
	snapshot int32  // tick of the start, or of that resync's snapshot
	open     *fault // of this epoch
	alarmed  bool   // in this epoch
	faults   []*fault
	alarms   []alarm

	err error
}

func openSide(source Source) (*side, error) {
	reader, err := replay.NewReader(source.Data)
	if err != nil {
		return nil, named(source.Name, err)
	}
	s := &side{reader: reader, snapshot: reader.Start.Tick}
	s.Recording = Recording{Name: source.Name, Header: reader.Header, First: reader.Start.Tick}
	s.restart(&reader.Start)
	return s, nil
}

func (s *side) describeMatch() string {
	return fmt.Sprintf("%s (match %016x, %s UTC)", s.Name, s.Header.MatchID, s.Header.Started.Format(time.DateTime))
}

func (s *side) at(tick int32) *moment { return &s.history[uint32(tick)%historyTicks] }

func (s *side) restart(state *sim.State) {
	s.fresh, s.Last, s.epoch, s.open, s.alarmed = *state, state.Tick, state.Tick, nil, false
	*s.at(s.Last) = moment{hash: replay.ShortHash(state), state: *state}
}

// advance moves to the next recorded tick, and reports whether there was one.
func (s *side) advance() bool {
	for {
		event, ok := s.read()
		if !ok {
			return false
		}
		if s.apply(&event); event.Kind == replay.KindTick {
			return true
		}
	}
}

func (s *side) read() (event replay.Event, ok bool) {
	event, err := s.reader.Next()
	switch {
	case err == nil:
	case errors.Is(err, replay.ErrTruncated):
		s.Truncated = true
	case !errors.Is(err, io.EOF):
		s.err = named(s.Name, err)
	}
	return event, err == nil
}

func (s *side) apply(event *replay.Event) {
	switch event.Kind {
	case replay.KindTick:
		sim.Step(&s.fresh, event.Inputs)
		s.Last = event.Tick
		now := s.at(s.Last)
		now.inputs, now.hash, now.state = event.Inputs, event.Hash, s.fresh
		if replay.ShortHash(&s.fresh) != event.Hash {
			s.openFault(s.Last)
		}
	case replay.KindKeyframe:
		s.examine(event.Keyframe)
	case replay.KindDesync:
		for i := range event.Desync.States {
			s.examine(&event.Desync.States[i])
		}
		s.raiseAlarm(event.Desync.Tick)
	case replay.KindResync:
		s.resync(event.Resync)
	case replay.KindEnd:
		s.Reason = event.Reason
	}
}

func (s *side) resync(r *replay.Resync) {
	s.examine(&r.State) // a referee can be wrong too
	s.raiseAlarm(r.SnapshotTick)
	s.Repairs = appendListed(s.Repairs, Repair{r.SnapshotTick, r.Source, r.Wrong})
	s.snapshot = r.SnapshotTick
	s.restart(&r.State)
}

// examine compares a full state from the file with the simulation of its tick.
func (s *side) examine(state *sim.State) {
	tick := state.Tick
	if tick <= s.epoch || tick > s.Last || s.Last-tick >= historyTicks {
		return
	}
	then := s.at(tick)
	if *state == then.state {
		return
	}
	if s.openFault(tick); s.open.recorded == nil || tick < s.open.recorded.Tick {
		s.open.recorded, s.open.fresh = new(*state), new(then.state)
	}
	then.state = *state
}

func (s *side) openFault(tick int32) {
	if s.open == nil {
		s.open = &fault{tick: tick}
		s.faults = appendListed(s.faults, s.open)
	}
}

func (s *side) raiseAlarm(tick int32) {
	if !s.alarmed {
		s.alarmed, s.alarms = true, appendListed(s.alarms, alarm{tick, s.snapshot})
	}
}

func appendListed[T any](list []T, item T) []T {
	if len(list) == maxListed {
		return list
	}
	return append(list, item)
}
