package tuning

import (
	"math"
	"time"
)

// Report is what one [Tuner] tells the other, in each payload. Its times are in quarters of a millisecond.
type Report struct {
	Sequence uint8
	// CanWait says that the sender can do with rare payloads.
	CanWait bool

	HasEcho, HasLateness, HasStart bool

	Echo Echo
	// Lateness is the sender's, for time sync.
	Lateness int16
	// StartsIn is the guest's countdown to tick 0.
	StartsIn int16
}

// timeUnit is the step of every time in a Report: a 67th of a usual tick.
const timeUnit = 250 * time.Microsecond

// units rounds d to the nearest timeUnit from lowest to highest.
func units(d time.Duration, lowest, highest int) int {
	return int(min(max(d.Round(timeUnit)/timeUnit, time.Duration(lowest)), time.Duration(highest)))
}

// timingEvery is how many payloads pass between reports with times in them. Time
// sync loses nothing at half rate, and at ease it makes do with one in each quietGap.
const timingEvery, easyTimingEvery = 2, 3

// Progress is where a session stands when it could send a payload.
type Progress struct {
	Tick int
	// The local inputs from Acked up to Next are yet to be acknowledged.
	Acked, Next int
	// InputChanged is set if a local input since the last Progress differs from the one before it.
	InputChanged bool
	Over         bool
}

// Plan says whether to send a payload, and what goes in it.
type Plan struct {
	Send, Hash bool
	// From is the tick of its first input.
	From   int
	Report Report
}

// Plan is called once in each run that took a tick.
func (t *Tuner) Plan(now time.Time, p Progress) Plan {
	canWait := t.canWait(now, p.Tick)
	atEase := canWait && t.sendRate.peerCanWait
	send, afterQuiet := t.sendRate.payloadDue(t.clock.count, p.InputChanged, p.Over, atEase)
	if !send {
		return Plan{}
	}
	report := Report{Sequence: t.meter.sent(now), CanWait: canWait}
	every := uint8(timingEvery)
	if atEase {
		every = easyTimingEvery
	}
	if !t.start.begun || t.start.counting(now) || afterQuiet || report.Sequence%every == 0 {
		t.addTimes(now, &report)
	}
	hash := t.start.begun && t.sendRate.hashDue(t.clock.count, afterQuiet, p.Over)
	from := max(t.sendRate.repeatFrom(p.Next), p.Acked)
	if !atEase || afterQuiet || p.Over || t.ackOverdue(p) {
		from = p.Acked
	}
	return Plan{Send: true, Hash: hash, From: from, Report: report}
}

// ackOverdue reports whether the peer should by now have acknowledged more, even in a quiet spell.
func (t *Tuner) ackOverdue(p Progress) bool {
	trip, waited := t.meter.trip, time.Duration(p.Next-1-p.Acked)*t.period
	return waited >= min(trip.mean+2*trip.jitter+quietGap, longestAckWait)
}

// canWait reports whether this side can do with rare payloads.
func (t *Tuner) canWait(now time.Time, tick int) bool {
	limit := time.Duration(t.cfg.MaxRollback) * t.period
	hasSlack := t.catchUp.level+t.meter.trip.jitter+waitSlack <= limit
	measured := t.sync.heard && tick >= t.cfg.Rate.Ticks(waitAfter)
	mayFreeze := t.freezes.recent(now) || t.freezes.unstable(now)
	steady := measured && !mayFreeze && t.meter.recentLoss() <= waitMaxLoss && !t.meter.bursty()
	return hasSlack && steady && !t.cfg.OwnPrediction && !t.cfg.lockstep()
}

func (t *Tuner) addTimes(now time.Time, r *Report) {
	r.Echo, r.HasEcho = t.meter.echo(now)
	if t.sync.measured {
		r.Lateness, r.HasLateness = int16(units(t.sync.mine, math.MinInt16, math.MaxInt16)), true
	}
	if !t.cfg.Host && t.start.counting(now) {
		r.StartsIn, r.HasStart = int16(units(t.start.at.Sub(now), math.MinInt16, math.MaxInt16)), true
	}
}

// Hear learns what it can from a payload's report, and from when it arrived. This
// side's newest state is that of tick, and the payload's inputs reach up to peerTick.
func (t *Tuner) Hear(now time.Time, r Report, tick, peerTick int) {
	if !t.meter.arrived(now, r.Sequence) || t.clock.inBacklog(now) {
		return
	}
	t.meter.hold(now, r.Sequence)
	t.sendRate.peerCanWait = r.CanWait
	rtt, timed := t.hearEcho(now, r)
	if r.HasStart && t.cfg.Host {
		t.start.hear(now, time.Duration(r.StartsIn)*timeUnit, rtt, timed)
	}
	if peerHasBegun := peerTick != 0; !peerHasBegun {
		return
	}
	if !t.start.begun {
		if missedCountdown := !r.HasStart; missedCountdown {
			t.StartNow(now)
		}
		return
	}
	t.observe(now, time.Duration(tick-peerTick)*t.period+t.clock.sinceTick(now))
	if r.HasLateness {
		t.sync.hear(time.Duration(r.Lateness) * timeUnit)
	}
}

// hearEcho returns the round trip that a report shows, if it shows one.
func (t *Tuner) hearEcho(now time.Time, r Report) (rtt time.Duration, timed bool) {
	if !r.HasEcho {
		return 0, false
	}
	if rtt, timed = t.meter.echoed(now, r.Echo); timed && t.meter.samples == delaySamples {
		t.delay.choose(t.delay.ideal(t.meter.trip))
	}
	return rtt, timed
}

// observe takes one payload's lateness.
func (t *Tuner) observe(now time.Time, lateness time.Duration) {
	t.sync.observe(lateness + t.delay.lockstepBias(t.meter.trip))
	if t.freezes.within(catchUpSpan, now) {
		t.catchUp.measure(lateness)
	} else {
		t.catchUp.learn(t.sync.level())
	}
}

// PeerAdvanced notes that the peer has sent a new input, or acknowledged one.
// underWay says that some tick has been confirmed.
func (t *Tuner) PeerAdvanced(now time.Time, underWay bool) { t.countIn.hear(now, underWay) }

// PeerRestarts forgets the clock and the sequence numbers of a peer who is about to rejoin.
func (t *Tuner) PeerRestarts() {
	t.meter.restart()
	t.sync = newTimeSync(t.cfg.Rate)
}
