package match

import (
	"context"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
)

// The slowest and fastest that a replay plays, as multiples of real time.
const (
	minSpeed = 1.0 / 8
	maxSpeed = 8
)

// PlaybackStatus is a replay as it stands.
type PlaybackStatus struct {
	Frame
	First, Last int32 // ticks
	Paused      bool
	Speed       float64 // a multiple of real time
	Desyncs     []int32 // the ticks at which one was noticed

	Marks []model.Mark // each round's start and each kill, in order
}

// Playback is a replay being watched.
type Playback struct {
	runner[PlaybackStatus]

	// The rest belongs to the playback's goroutine.
	recording *Replay
	now       PlaybackStatus
}

// Play plays a recording from its start. It takes the recording over.
func (r *Replay) Play() *Playback {
	p := &Playback{recording: r, now: PlaybackStatus{
		First: r.First(), Last: r.Last(), Speed: 1,
		Desyncs: r.Desyncs, Marks: model.FindMarks(r.First(), r.Last(), r.At),
	}}
	p.seek(p.now.First)
	p.start(new(p.now), func(ctx context.Context) {
		p.beat(ctx, p.period, func(due time.Time) {
			p.step(due)
			p.status.Store(new(p.now))
		})
	})
	return p
}

// TogglePause stops or starts the replay. From the end, it starts over.
func (p *Playback) TogglePause() {
	p.change(func() {
		if p.now.Paused = !p.now.Paused; !p.now.Paused && p.tick() == p.now.Last {
			p.seek(p.now.First)
		}
	})
}

// Step pauses, and moves by a number of ticks: back if it is negative.
func (p *Playback) Step(ticks int32) {
	p.change(func() {
		p.now.Paused = true
		if ticks == 1 {
			p.step(time.Now()) // unlike a seek, this keeps the effects on the screen
		} else {
			p.seek(p.tick() + ticks)
		}
	})
}

// Skip moves by a number of ticks: back if it is negative.
func (p *Playback) Skip(ticks int32) { p.change(func() { p.seek(p.tick() + ticks) }) }

// Seek moves to a tick, or to the nearer end.
func (p *Playback) Seek(tick int32) { p.change(func() { p.seek(tick) }) }

// NextMark moves to the next round or kill, or to the end if there is none.
func (p *Playback) NextMark() {
	p.change(func() {
		next := p.now.Last
		for _, mark := range p.now.Marks {
			if mark.Cue() > p.tick() {
				next = min(next, mark.Cue())
			}
		}
		p.seek(next)
	})
}

// PreviousMark moves back to a round or a kill, or to the start if there is none. While
// playing it passes over one that has only just gone by, or a second press could never.
func (p *Playback) PreviousMark() {
	p.change(func() {
		previous, before := p.now.First, p.tick()
		if !p.now.Paused {
			before -= int32(p.now.Speed * sim.TicksPerSecond)
		}
		for _, mark := range p.now.Marks {
			if mark.Cue() < before {
				previous = max(previous, mark.Cue())
			}
		}
		p.seek(previous)
	})
}

// ScaleSpeed multiplies the speed, which stays between an eighth of real time
// and eight times it.
func (p *Playback) ScaleSpeed(factor float64) {
	p.change(func() { p.now.Speed = max(minSpeed, min(maxSpeed, p.now.Speed*factor)) })
}

func (p *Playback) change(apply func()) {
	p.send(func() {
		apply()
		p.status.Store(new(p.now))
	})
}

func (p *Playback) period() time.Duration {
	if p.now.Paused {
		return 0
	}
	return time.Duration(float64(tickPeriod) / p.now.Speed)
}

func (p *Playback) tick() int32 { return p.now.ConfirmedWorld.Tick }

func (p *Playback) step(due time.Time) {
	if p.tick() >= p.now.Last {
		p.now.Paused = true
		return
	}
	p.now.advance(p.recording.At(p.tick()+1), due, p.period())
}

// seek also plays the ticks before the one wanted, so that trails are whole and a clip can be saved.
func (p *Playback) seek(tick int32) {
	tick = max(p.now.First, min(p.now.Last, tick))
	frame := p.recording.Excerpt(tick-model.ClipTicks, tick)
	frame.Serial = p.now.Serial + 1
	p.now.Frame = *frame
}
