package archive

import (
	"errors"
	"io"

	"github.com/backtrack-game/backtrack/client/internal/archive/btr"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// This file puts a stored .btr into the words of package record. Nothing else knows that format.

const btrExtension = btr.Extension

func btrHeader(h btr.Header) record.Header {
	header := record.Header{
		TicksPerSecond: sim.TicksPerSecond, MatchID: h.MatchID, Player: rollback.Player(h.Seat), Names: h.Names, Started: h.Started, Program: h.Program,
	}
	header.Game, header.Rules = classic.Game{}.ID()
	return header
}

func loadBTR(in io.Reader) (*Replay, error) {
	p, err := btr.Load(in)
	if err != nil {
		return nil, err
	}
	return &Replay{
		Header: btrHeader(p.Header), Desyncs: p.Desyncs, Resyncs: p.Resyncs, Unvouched: p.Unvouched, Reason: p.Reason, Incomplete: p.Incomplete,
		first: p.First(), last: p.Last(),
		at: func(tick int32) *model.World {
			p.Seek(tick)
			return model.OfClassic(new(p.State())).Numbered(p.Tick())
		},
	}, nil
}

// A btrSource is the [Entries] of a .btr.
type btrSource struct {
	reader  *btr.Reader
	pending []Entry
	taken   int
}

func readBTR(in io.Reader) (Entries, error) {
	reader, err := btr.NewReader(in)
	if err != nil {
		return nil, err
	}
	return &btrSource{reader: reader, pending: []Entry{stateEntry(record.KindStart, &reader.Start)}}, nil
}

func (s *btrSource) Header() record.Header { return btrHeader(s.reader.Header) }

func (s *btrSource) Next() (Entry, error) {
	for s.taken == len(s.pending) {
		event, err := s.reader.Next()
		if errors.Is(err, btr.ErrTruncated) {
			return Entry{}, record.ErrTruncated
		}
		if err != nil {
			return Entry{}, err
		}
		s.pending, s.taken = appendEntries(s.pending[:0], &event), 0
	}
	s.taken++
	return s.pending[s.taken-1], nil
}

func appendEntries(entries []Entry, event *btr.Event) []Entry {
	tick := rollback.Tick(event.Tick)
	switch event.Kind {
	case btr.KindTick:
		inputs := [2]modes.Input{modes.Input(event.Inputs[0]), modes.Input(event.Inputs[1])}
		return append(entries, Entry{Kind: record.KindTick, Tick: tick, Inputs: inputs, Hash: event.Hash})
	case btr.KindKeyframe:
		return append(entries, stateEntry(record.KindState, event.Keyframe))
	case btr.KindDesync:
		for i := range event.Desync.States {
			entries = append(entries, stateEntry(record.KindState, &event.Desync.States[i]))
		}
		return append(entries, Entry{Kind: record.KindDesync, Tick: rollback.Tick(event.Desync.Tick)})
	case btr.KindResync:
		return append(entries, resyncEntry(event.Resync))
	case btr.KindEnd:
		return append(entries, Entry{Kind: record.KindEnd, Tick: tick, Reason: event.Reason})
	}
	return entries
}

func stateEntry(kind record.Kind, s *classic.State) Entry {
	return Entry{Kind: kind, Tick: rollback.Tick(s.Tick), State: &modes.State{Classic: *s}}
}

func resyncEntry(r *btr.Resync) Entry {
	entry := stateEntry(record.KindResync, &r.State)
	entry.Resync = p2p.Resync{Tick: rollback.Tick(r.SnapshotTick), Confirmed: entry.Tick, Source: p2p.FromRelay}
	if r.FromHost {
		entry.Resync.Source = "host"
	}
	entry.Unvouched = r.Unvouched
	for party := p2p.RelayParty; party <= p2p.GuestParty; party++ {
		if r.Wrong>>party&1 != 0 {
			entry.Resync.Wrong = append(entry.Resync.Wrong, party)
		}
	}
	return entry
}
