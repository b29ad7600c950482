// Package pacing chooses when to draw each frame, so that it is ready just
// before the monitor flips and never waits in the driver's queue. It is handed
// times from [Now], and must never touch a display or a match.
//
// No portable call says when a monitor flips. But a display whose queue is full
// holds Present until it does. So a [Pacer] has two phases:
//
//	watching  Frames go a little too fast. They fill the queue, and each return
//	          of Present is a sight of a flip. This is also all that is done
//	          where flips cannot be found, or frames take too long.
//	leading   The queue has been let drain, and each frame is begun just before
//	          its flip. Most drivers then hold nothing, and the flips are
//	          reckoned from what was seen.
//
// Draining skips a few frames. So the pacer watches in a lull, such as a
// countdown, and changes over while nothing moves.
package pacing

import "time"

const (
	// maxQueue is the most frames that a driver keeps waiting: Direct3D's default.
	maxQueue = 3
	// leastHold tells a Present that waited from one that only handed its frame over.
	leastHold = 300 * time.Microsecond
	// maxDoubt is the most that is added to the lead for not knowing the flips.
	maxDoubt = 1500 * time.Microsecond
	// leastSpell is how long the flips must be known ahead, to be worth a change of phase.
	leastSpell = 10 * time.Second
	// After leading has failed, the next try waits for a lull, or for twice as long as the last.
	firstRetry, lastRetry = 2 * time.Second, 2 * time.Minute
	// holdSmoothing is how many frames tell a display's habit from one full queue.
	holdSmoothing = 16
)

// A Frame is the times of one frame, in order.
type Frame struct {
	Due, Began time.Time
	Painted    time.Time // all was done but the wait for the monitor
	Returned   time.Time // from Present
}

// Beat returns when the next frame is due, if they keep to a plain beat. One
// that was so late that it would only be chased starts the beat again.
func (f Frame) Beat(period time.Duration) time.Time {
	if due := f.Due.Add(period); !due.Before(f.Began) {
		return due
	}
	return f.Began.Add(period)
}

// Brisk returns a period a little shorter than a monitor's, so that where the
// monitor paces frames, none is missed.
func Brisk(refresh time.Duration) time.Duration { return refresh * 49 / 50 }

func (f Frame) waited() bool { return f.Returned.Sub(f.Painted) >= leastHold }

type phase uint8

const (
	watching phase = iota
	leading
)

// A Pacer times the frames of one window. Its zero value is ready to use.
type Pacer struct {
	phase phase
	flips flips
	lead  lead

	// While leading.
	target    flip      // of the next frame
	due       time.Time // when that is to be begun
	heldShare float64   // of recent frames; near 1 on a display with no queue

	retryAt   time.Time
	retryWait time.Duration
}

// Next takes the frame just presented, and returns when the next is due. Refresh
// is the period that the monitor claims. In a lull, delay does no harm.
func (p *Pacer) Next(f Frame, refresh time.Duration, lull bool) time.Time {
	if anotherMonitor := refresh != p.flips.claimed; anotherMonitor {
		*p = Pacer{flips: flips{claimed: refresh}}
	}
	if lull {
		p.phase, p.retryAt = watching, time.Time{}
	}
	if p.phase == leading {
		return p.keepLeading(f)
	}
	return p.watch(f, lull)
}

// Lead returns how long before its flip a frame is begun, if the flips are being led.
func (p *Pacer) Lead() (lead time.Duration, ok bool) {
	if p.phase != leading {
		return 0, false
	}
	return p.flips.at(p.target).Sub(p.due), true
}

func (p *Pacer) watch(f Frame, lull bool) time.Time {
	refresh := p.flips.claimed
	p.lead.note(f.Painted.Sub(f.Began), refresh)
	held := f.waited() && f.Returned.Sub(f.Began) > refresh*3/4
	sighted := held && p.flips.see(f.Returned)
	if lull {
		return f.Beat(refresh * 9 / 10) // which fills any queue in half a second
	}
	rested := !f.Returned.Before(p.retryAt)
	if sighted && rested && p.canLead(f.Returned.Add(leastSpell)) {
		p.phase, p.heldShare = leading, 1
		return p.aimAt(p.flips.nearest(f.Returned) + maxQueue + 1)
	}
	return f.Beat(Brisk(refresh))
}

// canLead reports whether frames could be timed to the flips until a given time.
func (p *Pacer) canLead(until time.Time) bool {
	if !p.flips.found() {
		return false
	}
	doubt := p.flips.doubt(until)
	return doubt < maxDoubt && p.lead.total()+doubt < p.flips.period()
}

func (p *Pacer) keepLeading(f Frame) time.Time {
	// The first frame after a still screen was not aimed, and may show at either of two flips.
	next := p.flips.after(f.Returned) + 1
	if f.Due.Equal(p.due) {
		next = p.judge(f)
	}
	if !p.canLead(f.Returned) {
		p.retryWait = min(max(firstRetry, 2*p.retryWait), lastRetry)
		p.phase, p.retryAt = watching, f.Returned.Add(p.retryWait)
		return f.Beat(Brisk(p.flips.claimed))
	}
	return p.aimAt(next)
}

// judge learns from a frame that was aimed at the target, and returns the first flip that is free.
func (p *Pacer) judge(f Frame) flip {
	deadline := p.flips.at(p.target).Add(-p.lead.margin() / 2)
	held := f.waited() && f.Returned.After(deadline)
	usuallyHeld := p.heldShare > 0.5
	p.heldShare -= p.heldShare / holdSmoothing
	if !held {
		p.lead.note(f.Returned.Sub(f.Due), p.flips.claimed)
		// A frame that may have been late keeps the next flip, or it would queue for good.
		return max(p.target, p.flips.after(f.Returned.Add(p.lead.margin()/2))) + 1
	}

	p.heldShare += 1.0 / holdSmoothing
	p.lead.note(f.Painted.Sub(f.Due), p.flips.claimed)
	if !p.flips.see(f.Returned) {
		return max(p.target+1, p.flips.after(f.Returned))
	}
	shown := p.flips.nearest(f.Returned)
	if queueIsFull := !usuallyHeld; queueIsFull {
		shown++
	}
	if shown > p.target && f.Painted.Before(deadline) {
		p.lead.widen()
	}
	return shown + 1
}

func (p *Pacer) aimAt(target flip) time.Time {
	at := p.flips.at(target)
	p.target, p.due = target, at.Add(-p.lead.total()-p.flips.doubt(at))
	return p.due
}
