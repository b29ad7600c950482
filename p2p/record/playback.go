package record

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Playback shows a [Replay] under an engine's loop, at the game's speed. It is a [p2p.View],
// whose events are Started and Finished. It is not safe for concurrent use.
//
// A recording that stops before its match has a result is Done there, and Err is [Replay.Cut].
type Playback[S any, I rollback.Input] struct {
	replay     *Replay[S, I]
	paced      playhead.Paced[S, I]
	events     []p2p.Event
	done, left bool
	err        error
}

var _ p2p.View[int] = (*Playback[int, int])(nil)

// Play takes replay over, and starts where that stands.
func Play[S any, I rollback.Input](replay *Replay[S, I]) *Playback[S, I] {
	p, h := &Playback[S, I]{replay: replay}, replay.Header
	p.paced.Jump(replay.head.Clone())
	p.events = []p2p.Event{p2p.Started{Player: h.Player, Match: 1, ID: h.MatchID, PeerName: h.Names[h.Player.Other()], Tick: p.Tick()}}
	p.tellResult()
	return p
}

// Update plays what is due, as [p2p.Conn.Update] does. To pause, stop calling it.
func (p *Playback[S, I]) Update() *Playback[S, I] {
	p.paced.Frame(time.Now(), p.playTick)
	return p
}

// Seek jumps, as [Replay.Seek] does. The effects in between are not reported.
func (p *Playback[S, I]) Seek(tick rollback.Tick) error {
	if err := p.replay.Seek(tick); err != nil {
		return err
	}
	p.paced.Jump(p.replay.head.Clone())
	p.done, p.err = p.left, nil
	p.events = slices.DeleteFunc(p.events, func(event p2p.Event) bool { _, outdated := event.(p2p.Finished); return outdated })
	p.tellResult()
	return nil
}

func (p *Playback[S, I]) playTick() (played bool) {
	if p.done || p.paced.Over() {
		return false
	}
	inputs, recorded := p.replay.InputsAt(p.Tick())
	if !recorded {
		p.done, p.err = true, p.replay.Cut
		return false
	}
	p.paced.Step(inputs)
	// The recording's own state counts, as it does for a seek.
	if tick := p.Tick(); p.replay.anchorsUpTo(tick) > p.replay.anchorsUpTo(tick-1) {
		if p.err = p.replay.Seek(tick); p.err != nil {
			p.done = true
			return false
		}
		p.paced.Replace(p.replay.State())
	}
	p.tellResult()
	return true
}

func (p *Playback[S, I]) tellResult() {
	if p.paced.Over() {
		p.events = append(p.events, p2p.Finished{Tick: p.Tick(), Hash: p.replay.game.Hash(p.State())})
	}
}

// State implements [p2p.View].
func (p *Playback[S, I]) State() *S { return p.StateAt(p.Tick()) }

// Tick implements [p2p.View].
func (p *Playback[S, I]) Tick() rollback.Tick { return p.paced.Tick() }

// Confirmed implements [p2p.View]. It is Tick.
func (p *Playback[S, I]) Confirmed() rollback.Tick { return p.Tick() }

// StateAt implements [p2p.View].
func (p *Playback[S, I]) StateAt(tick rollback.Tick) *S { return p.paced.StateAt(tick) }

// Fraction implements [p2p.View].
func (p *Playback[S, I]) Fraction() float64 { return p.paced.Fraction() }

// Effects implements [p2p.View].
func (p *Playback[S, I]) Effects() []rollback.Effect[any] { return p.paced.Effects() }

// Events implements [p2p.View].
func (p *Playback[S, I]) Events() (events []p2p.Event) {
	events, p.events = p.events, nil
	return events
}

// Leave implements [p2p.View].
func (p *Playback[S, I]) Leave() { p.done, p.left = true, true }

// Done implements [p2p.View].
func (p *Playback[S, I]) Done() bool { return p.done }

// Err implements [p2p.View].
func (p *Playback[S, I]) Err() error { return p.err }
