package bulk

import (
	"math"
	"time"
)

// A queue that a transfer builds at the narrowest link delays every input too.
// So the window watches the round trip, not loss: it grows while that is within
// targetQueue of the lowest seen, and shrinks in proportion beyond. Wireless
// loses pieces at any speed, and only a loss beyond any playable link's counts.
const (
	// targetQueue is enough to keep the link busy. The queue peaks at about four times as much.
	targetQueue = 10 * time.Millisecond

	// The window, in pieces. The smallest still measures the round trip, and
	// the largest carries 5 MB/s over 100 ms.
	firstWindow, minWindow, maxWindow = 6, 2, span / 2
	// Each round trip the window grows by growthShare of itself, and
	// growthPieces. A queue shows a round trip late, so this bounds the overshoot.
	growthShare, growthPieces = 1.0 / 8, 2

	// smoothing is the most pieces that the round trip is averaged over. A small
	// window takes fewer, since an average that lags would make it swing.
	smoothing = 16
	// firstRTT stands in until one has been measured.
	firstRTT = 200 * time.Millisecond
	// maxRTT keeps a false echo from stopping the transfer.
	maxRTT = 2 * time.Second
	// receiptDelay is how long a receiver who runs once a frame may keep a receipt.
	receiptDelay = 50 * time.Millisecond
	// minGap holds a transfer to 11 MB/s, so that a burst fits the receiver's socket.
	minGap = 100 * time.Microsecond

	// The window halves when more than heavyLoss of lossBatch pieces are lost,
	// as behind a link that drops instead of queueing.
	heavyLoss, lossBatch = 12, 32
)

// window is how many pieces may be in flight.
type window struct {
	size float64

	rtt, latest time.Duration
	// jitter is the mean step from one sample to the next, in which a slow swing of the queue has no part.
	jitter  time.Duration
	samples int
	// covered is how many pieces a sample stands for, on average: many, if the receiver runs once a frame.
	covered float64
	floor   time.Duration // the round trip with no queue

	judged, losses int // in this batch
}

func newWindow() window { return window{size: firstWindow, rtt: firstRTT, floor: maxRTT, covered: 1} }

func (w *window) pieces() int { return int(w.size) }

// gap spreads a window's pieces over a little less than the round trip.
func (w *window) gap() time.Duration {
	return max(time.Duration(float64(w.rtt)/w.size)*4/5, minGap)
}

// patience is how long a piece may go without a receipt before it counts as lost.
func (w *window) patience() time.Duration { return w.rtt + 3*w.jitter + receiptDelay }

func (w *window) measure(sample time.Duration, pieces int) {
	w.covered += (float64(max(pieces, 1)) - w.covered) / smoothing
	sample = min(max(sample, 0), maxRTT)
	if w.samples > 0 {
		w.jitter += ((sample - w.latest).Abs() - w.jitter) / time.Duration(min(w.samples, smoothing))
	}
	w.samples, w.latest = w.samples+1, sample
	w.rtt += (sample - w.rtt) / time.Duration(w.averaged())
	if w.samples >= firstWindow {
		w.floor = min(w.floor, w.rtt+w.noise())
	}
}

// averaged returns how many samples the round trip is the mean of.
func (w *window) averaged() int {
	pieces := min(smoothing, w.pieces()/2)
	return max(min(w.samples, max(int(math.Round(float64(pieces)/w.covered)), 2)), 1)
}

// noise is how far jitter alone may have moved that mean. What a burst of pieces adds to the jitter is queue, and no excuse.
func (w *window) noise() time.Duration {
	return time.Duration(float64(w.jitter) / math.Sqrt(float64(w.averaged())*w.covered))
}

// arrived moves the window by one piece's share of a round trip's change.
func (w *window) arrived() {
	w.judge()
	queue := w.rtt - w.noise() - w.floor
	if w.size < minWindow+3 && queue > targetQueue/2 {
		// So small a window builds no queue. The path itself has grown longer.
		w.floor, queue = w.rtt+w.noise(), 0
	}
	if queue > targetQueue {
		w.resize(w.size - min(float64(queue-targetQueue)/float64(w.rtt), 0.5))
		return
	}
	room := min(float64(targetQueue-queue)/float64(targetQueue/2), 1)
	w.resize(w.size + room*(growthShare+growthPieces/w.size))
}

func (w *window) lost() {
	w.losses++
	w.judge()
}

func (w *window) judge() {
	w.judged++
	if w.losses > heavyLoss {
		w.resize(w.size / 2)
	}
	if w.losses > heavyLoss || w.judged == lossBatch {
		w.judged, w.losses = 0, 0
	}
}

// limit keeps the window from growing far beyond what a fixed pace uses, since
// it would all be sent at once when the limit is lifted.
func (w *window) limit(bytesPerSecond int) {
	w.resize(min(w.size, firstWindow+2*w.patience().Seconds()*float64(bytesPerSecond)/pieceSize))
}

func (w *window) resize(size float64) { w.size = min(max(size, minWindow), maxWindow) }
