package rollback

import (
	"math"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

const (
	// rttSpan is about how long a round trip is averaged over.
	rttSpan = 533 * time.Millisecond
	// maxRTT is the longest round trip that is believed.
	maxRTT = 2 * time.Second
	// reorderWindow is how many later payloads may overtake one before it counts as lost.
	reorderWindow = 32
	// lossSpan is how long the recent loss is taken over.
	lossSpan = 10 * time.Second
	// outage is a silence after which counting restarts, so that it is not counted as loss.
	outage = time.Second
	// halfWrap is half the payloads in which sequence numbers wrap. At a high
	// rate it cuts maxRTT and outage short, since a number could then be another payload's.
	halfWrap = 128
)

// echo returns a payload's sequence number to its sender, with how long it was
// kept waiting, so that the sender can time the round trip.
type echo struct {
	sequence uint8
	held     uint8 // in timeUnit
}

// meter measures the channel from the sequence numbers on payloads.
type meter struct {
	smoothing   int           // in samples
	unambiguous time.Duration // how long halfWrap payloads take

	sequence uint8
	sentAt   [math.MaxUint8 + 1]time.Time

	rtt, jitter time.Duration
	samples     int

	latest   uint8 // of the payload that arrived last
	latestAt time.Time
	highest  uint8
	pending  int    // how many payloads up to highest are not yet judged
	got      uint64 // bit i: payload highest-i arrived

	recent                   []bool
	judged, lost, recentLost int
}

func newMeter(rate traits.Rate) meter {
	return meter{
		smoothing:   rate.Ticks(rttSpan / timingEvery),
		unambiguous: halfWrap * rate.Period(),
		recent:      make([]bool, rate.Ticks(lossSpan)),
	}
}

// sent numbers an outgoing payload.
func (m *meter) sent(now time.Time) uint8 {
	m.sequence++
	m.sentAt[m.sequence] = now
	return m.sequence
}

// arrived notes an incoming payload, and reports false for a repeated or very late one.
func (m *meter) arrived(now time.Time, sequence uint8) bool {
	if m.latestAt.IsZero() || now.Sub(m.latestAt) > min(outage, m.unambiguous) {
		m.highest, m.pending, m.got = sequence, 1, 0
	}
	for int8(sequence-m.highest) > 0 {
		m.highest++
		m.got <<= 1
		if m.pending < reorderWindow {
			m.pending++
		} else {
			m.judge(m.got>>reorderWindow&1 == 0)
		}
	}
	age := m.highest - sequence
	if age >= reorderWindow || m.got>>age&1 != 0 {
		return false
	}
	m.got |= 1 << age
	m.latest, m.latestAt = sequence, now
	return true
}

func (m *meter) judge(lost bool) {
	slot := &m.recent[m.judged%len(m.recent)]
	if *slot {
		m.recentLost--
	}
	*slot = lost
	m.judged++
	if lost {
		m.lost++
		m.recentLost++
	}
}

func (m *meter) recentLoss() float64 { return share(m.recentLost, min(m.judged, len(m.recent))) }

// echo answers the latest payload, unless that is too old to express.
func (m *meter) echo(now time.Time) (echo, bool) {
	held := units(now.Sub(m.latestAt), 0, math.MaxUint8)
	return echo{sequence: m.latest, held: uint8(held)}, !m.latestAt.IsZero() && held < math.MaxUint8
}

// echoed takes the peer's echo and returns the round trip it shows.
func (m *meter) echoed(now time.Time, e echo) (time.Duration, bool) {
	elapsed := now.Sub(m.sentAt[e.sequence])
	if elapsed > min(maxRTT, m.unambiguous) {
		return 0, false
	}
	sample := max(elapsed-time.Duration(e.held)*timeUnit, 0)
	m.samples++
	// The first samples are a plain mean, so that none has undue weight.
	weight := time.Duration(min(m.samples, m.smoothing))
	m.rtt += (sample - m.rtt) / weight
	m.jitter += ((sample - m.rtt).Abs() - m.jitter) / weight
	return sample, true
}
