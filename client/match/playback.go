package match

import (
	"context"
	"time"

	"github.com/backtrack-game/backtrack/sim/replay"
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
	Incomplete  error   // why the recording stops before its match did, if it does
}

// Playback is a replay being watched.
type Playback struct {
	runner[PlaybackStatus]

	// The rest belongs to the playback's goroutine.
	recording *replay.Playback
	now       PlaybackStatus
}

// StartPlayback plays a recording from its start. It takes the recording over.
func StartPlayback(recording *replay.Playback) *Playback {
	p := &Playback{recording: recording, now: PlaybackStatus{
		First: recording.First(), Last: recording.Last(), Speed: 1,
		Desyncs: recording.Desyncs, Incomplete: recording.Incomplete,
	}}
	for seat, name := range recording.Header.Names {
		p.now.Names[seat] = seatName(name, seat)
	}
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
		if p.now.Paused = !p.now.Paused; !p.now.Paused && p.recording.Tick() == p.now.Last {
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
			p.seek(p.recording.Tick() + ticks)
		}
	})
}

// Skip moves by a number of ticks: back if it is negative.
func (p *Playback) Skip(ticks int32) { p.change(func() { p.seek(p.recording.Tick() + ticks) }) }

// Seek moves to a tick, or to the nearer end.
func (p *Playback) Seek(tick int32) { p.change(func() { p.seek(tick) }) }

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

func (p *Playback) step(due time.Time) {
	if !p.recording.Step() {
		p.now.Paused = true
		return
	}
	p.now.advance(new(p.recording.State()), due, p.period())
}

// seek also plays the ticks before the one wanted, so that trails are whole.
func (p *Playback) seek(tick int32) {
	tick = max(p.now.First, min(p.now.Last, tick))
	p.now.Serial++
	p.now.History = nil
	p.recording.Seek(tick - historyTicks + 1)
	for {
		p.now.advance(new(p.recording.State()), time.Time{}, 0)
		if p.recording.Tick() >= tick || !p.recording.Step() {
			return
		}
	}
}
