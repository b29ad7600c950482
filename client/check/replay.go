package check

import (
	"errors"
	"io"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// This file turns the words of package replay into those of package record, and back.

type classicEntry = record.Entry[sim.State, sim.Input]

// replaySource reads a replay of rules 1 as a [record.Source].
type replaySource struct {
	reader  *replay.Reader
	pending []classicEntry
	taken   int
}

func readReplay(in io.Reader) (record.Source[sim.State, sim.Input], error) {
	reader, err := replay.NewReader(in)
	if err != nil {
		return nil, err
	}
	return &replaySource{reader: reader, pending: []classicEntry{stateEntry(record.KindStart, &reader.Start)}}, nil
}

func stateEntry(kind record.Kind, s *sim.State) classicEntry {
	return classicEntry{Kind: kind, Tick: rollback.Tick(s.Tick), State: s}
}

func (s *replaySource) Header() record.Header {
	h := s.reader.Header
	return record.Header{MatchID: h.MatchID, Started: h.Started, Player: rollback.Player(h.Seat), Names: h.Names, Program: h.Program}
}

func (s *replaySource) Next() (classicEntry, error) {
	for s.taken == len(s.pending) {
		event, err := s.reader.Next()
		if errors.Is(err, replay.ErrTruncated) {
			return classicEntry{}, record.ErrTruncated
		}
		if err != nil {
			return classicEntry{}, err
		}
		s.pending, s.taken = appendEntries(s.pending[:0], &event), 0
	}
	s.taken++
	return s.pending[s.taken-1], nil
}

func appendEntries(entries []classicEntry, event *replay.Event) []classicEntry {
	tick := rollback.Tick(event.Tick)
	switch event.Kind {
	case replay.KindTick:
		return append(entries, classicEntry{Kind: record.KindTick, Tick: tick, Inputs: event.Inputs, Hash: event.Hash})
	case replay.KindKeyframe:
		return append(entries, stateEntry(record.KindState, event.Keyframe))
	case replay.KindDesync:
		for i := range event.Desync.States {
			entries = append(entries, stateEntry(record.KindState, &event.Desync.States[i]))
		}
		return append(entries, classicEntry{Kind: record.KindDesync, Tick: rollback.Tick(event.Desync.Tick)})
	case replay.KindResync:
		entry := stateEntry(record.KindResync, &event.Resync.State)
		entry.Resync = resyncOf(event.Resync)
		return append(entries, entry)
	case replay.KindEnd:
		return append(entries, classicEntry{Kind: record.KindEnd, Tick: tick, Reason: event.Reason})
	}
	return entries
}

func resyncOf(r *replay.Resync) p2p.Resync {
	resync := p2p.Resync{Tick: rollback.Tick(r.SnapshotTick), Source: p2p.Source(r.Source.String())}
	for party := p2p.RelayParty; r.Wrong>>party != 0; party++ {
		if r.Wrong>>party&1 != 0 {
			resync.Wrong = append(resync.Wrong, party)
		}
	}
	return resync
}

func repairOf(resync p2p.Resync) Repair {
	repair := Repair{Tick: int32(resync.Tick)}
	if resync.Source == p2p.FromSelf {
		repair.Source = replay.FromHost
	}
	for _, party := range resync.Wrong {
		repair.Wrong |= 1 << party
	}
	return repair
}

func headerOf(h record.Header) replay.Header {
	return replay.Header{MatchID: h.MatchID, Started: h.Started.UTC(), Seat: int(h.Player), Names: h.Names, Program: h.Program}
}
