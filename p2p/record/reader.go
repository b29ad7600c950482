package record

import (
	"io"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Reader reads a recording once, in memory that does not grow with the file. It is a [Source].
type Reader[S any, I rollback.Input] struct {
	game    rollback.Game[S, I]
	parser  *parser[I]
	pending []Entry[S, I]
	taken   int
	err     error
}

// NewReader reads the header of a recording of game.
func NewReader[S any, I rollback.Input](game rollback.Game[S, I], in io.Reader) (*Reader[S, I], error) {
	p, err := newParser[S, I](game, in)
	if err != nil {
		return nil, err
	}
	start := new(S)
	// Decode may keep what it is given, and the opening is needed again.
	if err := game.Decode(start, slices.Clone(p.opening)); err != nil {
		return nil, p.frames.damaged("the game refuses its first state: " + err.Error())
	}
	return &Reader[S, I]{game: game, parser: p, pending: []Entry[S, I]{{Kind: KindStart, Tick: p.first, State: start}}}, nil
}

// Header implements [Source].
func (r *Reader[S, I]) Header() Header { return r.parser.header }

// Next implements [Source]. It passes over a state that was so wrong that Game.Decode refuses it.
func (r *Reader[S, I]) Next() (Entry[S, I], error) {
	for r.taken == len(r.pending) {
		if r.err != nil {
			return Entry[S, I]{}, r.err
		}
		r.pending, r.taken = r.pending[:0], 0
		var m wire.Message
		if m, r.err = r.parser.next(); r.err == nil {
			r.err = r.queue(m)
		}
	}
	r.taken++
	return r.pending[r.taken-1], nil
}

func (r *Reader[S, I]) queue(m wire.Message) error {
	switch m := m.(type) {
	case *ticksMessage[I]:
		for i, t := range m.ticks {
			r.pending = append(r.pending, Entry[S, I]{Kind: KindTick, Tick: m.first + rollback.Tick(i), Inputs: t.inputs, Hash: t.hash})
		}
	case *stateMessage:
		return r.queueState(m)
	case *desyncMessage:
		r.pending = append(r.pending, Entry[S, I]{Kind: KindDesync, Tick: m.tick})
	case *endMessage:
		r.pending = append(r.pending, Entry[S, I]{Kind: KindEnd, Tick: r.parser.last, Reason: m.reason})
	}
	return nil
}

func (r *Reader[S, I]) queueState(m *stateMessage) error {
	encoded, err := r.parser.unpack(m)
	if err != nil {
		return err
	}
	entry := Entry[S, I]{Kind: KindState, Tick: m.tick, State: new(S)}
	if m.kind == kindResync {
		entry.Kind, entry.Resync, entry.Unvouched = KindResync, m.resync, m.unvouched
	}
	switch err := r.game.Decode(entry.State, encoded); {
	case err == nil:
		r.pending = append(r.pending, entry)
	case m.kind == kindResync:
		return r.parser.frames.damaged("the game refuses the state of a repair: " + err.Error())
	}
	return nil
}
