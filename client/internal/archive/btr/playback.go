package btr

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
)

// maxPlaybackTicks bounds what [Load] holds: 48 hours, in about 31 MB.
const maxPlaybackTicks = 48 * 3600 * sim.TicksPerSecond

// keyframeTicks is how far apart a file has its keyframes.
const keyframeTicks = 10 * sim.TicksPerSecond

// maxMarks bounds the states and the desyncs that Load holds. A recording of
// the greatest length has half as many keyframes.
const maxMarks = 2 * maxPlaybackTicks / keyframeTicks

// errTooLong is a recording that goes on beyond 48 hours.
var errTooLong = errors.New("the replay is too long to watch to its end")

// Playback is a recording in memory, with a position that can be moved to any
// tick. The state at a tick is the same however it was reached.
type Playback struct {
	Header    Header
	Desyncs   []int32 // ticks at which one was noticed
	Resyncs   int     // how many snapshots were restored
	Unvouched int     // as in [Reader]
	Reason    string  // why the match ended

	// Incomplete is nil, or why the recording stops before the match did:
	// usually [ErrTruncated] or damage. The part before that plays.
	Incomplete error

	anchors []classic.State    // start, keyframes and resyncs, in order of tick
	inputs  [][2]classic.Input // from the first anchor on
	tick    int32
	state   classic.State
}

// Load reads a recording and positions it at its first tick. It fails only if
// there is nothing to play.
func Load(in io.Reader) (*Playback, error) {
	r, err := NewReader(in)
	if err != nil {
		return nil, err
	}
	p := &Playback{Header: r.Header, anchors: []classic.State{r.Start}}
	for p.Incomplete == nil {
		event, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if p.Incomplete = err; err == nil {
			p.Incomplete = p.add(event)
		}
	}
	p.Unvouched, p.tick, p.state = r.Unvouched, p.First(), p.anchors[0]
	return p, nil
}

func (p *Playback) add(event Event) error {
	if len(p.inputs) >= maxPlaybackTicks || len(p.anchors)+len(p.Desyncs) >= maxMarks {
		return fmt.Errorf("%w; it stops at tick %d", errTooLong, p.Last())
	}
	switch event.Kind {
	case KindTick:
		p.inputs = append(p.inputs, event.Inputs)
	case KindKeyframe:
		// A keyframe from the middle of a desync may be unfit to step.
		var game classic.Game
		if game.Decode(new(classic.State), game.Encode(nil, event.Keyframe)) == nil {
			p.anchor(event.Keyframe)
		}
	case KindDesync:
		p.Desyncs = append(p.Desyncs, event.Desync.Tick)
	case KindResync:
		p.Resyncs++
		p.anchor(&event.Resync.State)
	case KindEnd:
		p.Reason = event.Reason
	}
	return nil
}

// anchor makes s the end of the recording, in place of anything from its tick on.
func (p *Playback) anchor(s *classic.State) {
	p.inputs = p.inputs[:max(s.Tick-p.First(), 0)]
	i, _ := p.findAnchor(s.Tick)
	p.anchors = append(p.anchors[:i], *s)
}

func (p *Playback) findAnchor(tick int32) (index int, exact bool) {
	return slices.BinarySearchFunc(p.anchors, tick, func(s classic.State, tick int32) int {
		return cmp.Compare(s.Tick, tick)
	})
}

// First returns the tick that the recording starts at.
func (p *Playback) First() int32 { return p.anchors[0].Tick }

// Last returns the tick that the recording ends at.
func (p *Playback) Last() int32 { return p.First() + int32(len(p.inputs)) }

// Tick returns the position.
func (p *Playback) Tick() int32 { return p.tick }

// State returns the state at the position.
func (p *Playback) State() classic.State { return p.state }

// Seek moves to a tick, or to the nearer end if the recording does not have it.
func (p *Playback) Seek(tick int32) {
	tick = min(max(tick, p.First()), p.Last())
	i, exact := p.findAnchor(tick)
	if !exact {
		i--
	}
	if anchor := &p.anchors[i]; tick < p.tick || anchor.Tick > p.tick {
		p.tick, p.state = anchor.Tick, *anchor
	}
	for ; p.tick < tick; p.tick++ {
		classic.Step(&p.state, p.inputs[p.tick-p.First()])
	}
}
