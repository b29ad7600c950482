package record

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// maxReplayTicks is the most ticks that a Replay holds: 77 hours at 60 a second.
const maxReplayTicks = 1 << 24

// Replay plays a recording, from any tick and in any order. It holds the inputs
// in memory, and reads a state from the file when it needs one.
type Replay[S any, I rollback.Input] struct {
	Header Header
	// Reason is why the match ended, if the file goes that far.
	Reason string
	// Cut is nil if the whole file can be played. Otherwise it says why the
	// replay stops early, and is usually [ErrTruncated] or [ErrDamaged].
	Cut error

	game    rollback.Game[S, I]
	file    io.ReaderAt
	parser  *parser[I]
	inputs  [][2]I   // inputs[i] leads from the first tick plus i
	anchors []anchor // in order of tick, the start first
	head    *playhead.Playhead[S, I]
}

// anchor is a state in the file. Play that reaches one goes on from it, so a
// tick looks the same however it was reached, even in a match that went wrong.
type anchor struct {
	tick   rollback.Tick
	kind   wire.Kind
	offset int64
}

// Open reads a recording of game, and stands at its first tick. A file that is
// cut or damaged beyond that opens, and plays the part before. An [os.File] and
// a [bytes.Reader] both serve; keep it open for as long as the replay.
func Open[S any, I rollback.Input](game rollback.Game[S, I], file io.ReaderAt) (*Replay[S, I], error) {
	p, err := newParser[S, I](game, io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil {
		return nil, err
	}
	r := &Replay[S, I]{Header: p.header, game: game, file: file, parser: p, anchors: []anchor{{tick: p.first, kind: kindStart}}}
	if err := r.load(r.anchors[0]); err != nil {
		return nil, err
	}
	for r.Cut == nil {
		r.Cut = r.index()
	}
	if errors.Is(r.Cut, io.EOF) {
		r.Cut = nil
	}
	// A repair of the very first tick replaces the start. If it cannot be played, the start stands.
	if opening := r.anchors[r.anchorsUpTo(r.First())-1]; opening.kind != kindStart {
		_ = r.load(opening)
	}
	return r, nil
}

// index takes in the next message.
func (r *Replay[S, I]) index() error {
	m, err := r.parser.next()
	switch m := m.(type) {
	case *ticksMessage[I]:
		if len(r.inputs)+len(m.ticks) > maxReplayTicks {
			return fmt.Errorf("only the first %d ticks of a recording can be played", len(r.inputs))
		}
		for _, t := range m.ticks {
			r.inputs = append(r.inputs, t.inputs)
		}
	case *stateMessage:
		if m.kind != kindEvidence {
			r.inputs = r.inputs[:m.tick-r.First()]
			// The start stays, even if a repair replaces it.
			kept := max(r.anchorsUpTo(m.tick-1), 1)
			r.anchors = append(r.anchors[:kept], anchor{tick: m.tick, kind: m.kind, offset: r.parser.frames.latest})
		}
	case *endMessage:
		r.Reason = m.reason
	}
	return err
}

// anchorsUpTo returns how many anchors are at tick or before it.
func (r *Replay[S, I]) anchorsUpTo(tick rollback.Tick) int {
	n, _ := slices.BinarySearchFunc(r.anchors, tick+1, func(a anchor, tick rollback.Tick) int { return cmp.Compare(a.tick, tick) })
	return n
}

// First returns the first tick: 0, unless the recording side had rejoined.
func (r *Replay[S, I]) First() rollback.Tick { return r.parser.first }

// Last returns the last tick that can be played.
func (r *Replay[S, I]) Last() rollback.Tick { return r.First() + rollback.Tick(len(r.inputs)) }

// Tick returns the tick of State.
func (r *Replay[S, I]) Tick() rollback.Tick { return r.head.Tick }

// State returns the state where the replay stands. It must not be changed, and is valid until the next Seek.
func (r *Replay[S, I]) State() *S { return &r.head.State }

// InputsAt returns the inputs that lead from tick to the next, if the recording has them.
func (r *Replay[S, I]) InputsAt(tick rollback.Tick) (inputs [2]I, ok bool) {
	if tick < r.First() || tick >= r.Last() {
		return inputs, false
	}
	return r.inputs[tick-r.First()], true
}

// Seek moves to tick, or to the nearest that the recording has. Seeking the
// next tick takes one step; any other takes at most ten seconds' worth, if the
// disk kept up with the recorder.
func (r *Replay[S, I]) Seek(tick rollback.Tick) error {
	tick = min(max(tick, r.First()), r.Last())
	for _, a := range slices.Backward(r.anchors[:r.anchorsUpTo(tick)]) {
		if a.tick <= r.head.Tick && r.head.Tick <= tick {
			break
		}
		err := r.load(a)
		if err == nil {
			break
		}
		// A keyframe is whatever the recording side had, and may be unplayable.
		if a.kind != kindKeyframe || !errors.Is(err, ErrDamaged) {
			return err
		}
	}
	for r.head.Tick < tick && !r.head.Over() {
		r.head.Step(r.inputs[r.head.Tick-r.First()])
	}
	r.head.Tick = tick
	return nil
}

func (r *Replay[S, I]) load(a anchor) error {
	encoded, err := r.read(a)
	if err != nil {
		return err
	}
	head, err := playhead.New(r.game, rollback.Snapshot{Tick: a.tick, State: encoded})
	if err != nil {
		return fmt.Errorf("%w: the game refuses its state of tick %d: %w", ErrDamaged, a.tick, err)
	}
	r.head = head
	return nil
}

func (r *Replay[S, I]) read(a anchor) ([]byte, error) {
	if a.kind == kindStart {
		return r.parser.opening, nil
	}
	rest := io.NewSectionReader(r.file, a.offset, math.MaxInt64-a.offset)
	r.parser.frames.in, r.parser.frames.offset = bufio.NewReader(rest), a.offset
	m := stateMessage{kind: a.kind}
	if err := r.parser.expect(&m); err != nil {
		return nil, err
	}
	return r.parser.unpack(&m)
}
