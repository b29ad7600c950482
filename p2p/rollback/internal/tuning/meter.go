package tuning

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
	// burst is more payloads lost in a row than chance loses on a link that is at ease.
	burst = 5
	// outage is a silence after which counting restarts, so that it is not counted as loss.
	outage = time.Second
	// halfWrap is half the payloads in which sequence numbers wrap. At a high
	// rate it cuts maxRTT and outage short, since a number could then be another payload's.
	halfWrap = 128
)

// Echo returns a payload's sequence number to its sender, with how long it was
// kept waiting, so that the sender can time the round trip.
type Echo struct {
	Sequence, Held uint8
}

// roundTrip is the time there and back: its mean, and a sample's mean distance from that.
type roundTrip struct{ mean, jitter time.Duration }

// meter measures the channel from the sequence numbers on payloads.
type meter struct {
	smoothing   int           // in samples
	unambiguous time.Duration // how long halfWrap payloads take

	sequence uint8
	sentAt   [math.MaxUint8 + 1]time.Time

	trip    roundTrip
	samples int

	latest   uint8 // of the last payload whose time of arrival is known
	latestAt time.Time

	countedAt time.Time
	highest   uint8
	pending   int    // how many payloads up to highest are not yet judged
	got       uint64 // bit i: payload highest-i arrived

	recent                   []bool
	judged, lost, recentLost int
	lostInARow               int
	burstyUntil              int // so many have been judged
}

// newMeter takes a guess at the round trip, which the first sample replaces.
func newMeter(rate traits.Rate, guess time.Duration) meter {
	return meter{
		trip:        roundTrip{mean: guess},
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

// arrived notes that a payload was not lost, and reports false for a repeated or very late one.
func (m *meter) arrived(now time.Time, sequence uint8) bool {
	if m.countedAt.IsZero() || now.Sub(m.countedAt) > min(outage, m.unambiguous) {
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
	m.countedAt = now
	return true
}

// hold keeps a payload that has only just come, to be echoed.
func (m *meter) hold(now time.Time, sequence uint8) { m.latest, m.latestAt = sequence, now }

// restart takes the next payload for the first, whatever its number.
func (m *meter) restart() { m.countedAt, m.latestAt = time.Time{}, time.Time{} }

func (m *meter) judge(lost bool) {
	slot := &m.recent[m.judged%len(m.recent)]
	if *slot {
		m.recentLost--
	}
	*slot = lost
	m.judged++
	if !lost {
		m.lostInARow = 0
		return
	}
	m.lost++
	m.recentLost++
	if m.lostInARow++; m.lostInARow >= burst {
		m.burstyUntil = m.judged + len(m.recent)
	}
}

// bursty reports whether the recent losses include a burst, which a few repeats would not outlast.
func (m *meter) bursty() bool { return m.judged < m.burstyUntil }

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func (m *meter) loss() float64 { return share(m.lost, m.judged) }

func (m *meter) recentLoss() float64 { return share(m.recentLost, min(m.judged, len(m.recent))) }

// echo answers the latest payload, unless that is too old to express.
func (m *meter) echo(now time.Time) (Echo, bool) {
	held := units(now.Sub(m.latestAt), 0, math.MaxUint8)
	return Echo{Sequence: m.latest, Held: uint8(held)}, !m.latestAt.IsZero() && held < math.MaxUint8
}

// echoed takes the peer's echo and returns the round trip it shows.
func (m *meter) echoed(now time.Time, e Echo) (time.Duration, bool) {
	elapsed := now.Sub(m.sentAt[e.Sequence])
	if elapsed > min(maxRTT, m.unambiguous) {
		return 0, false
	}
	sample := max(elapsed-time.Duration(e.Held)*timeUnit, 0)
	m.samples++
	// The first samples are a plain mean, so that none has undue weight.
	weight := time.Duration(min(m.samples, m.smoothing))
	m.trip.mean += (sample - m.trip.mean) / weight
	m.trip.jitter += ((sample - m.trip.mean).Abs() - m.trip.jitter) / weight
	return sample, true
}
