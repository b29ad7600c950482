package bulk

import (
	"cmp"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// maxBurst is how much of its pace a sender may make up at once. It covers a
// caller who comes once a frame, at 30 frames a second.
const maxBurst = 35 * time.Millisecond

// halveAfter is how long pieces may be sent in vain before the rest of the blob goes in halves.
const halveAfter = 3 * time.Second

// Sender sends one blob.
type Sender struct {
	blob   []byte
	window window

	arrived []bool
	began   time.Time
	halved  bool
	missing int      // the first piece that has not arrived
	unsent  int      // the first that has never been sent
	flying  []flight // oldest first
	lost    []int    // to be sent again, lowest first

	flushed, nextSend time.Time
	progressAt        time.Time
	frame             []byte
}

// flight is a piece that has been sent, and is neither known to have arrived nor given up.
type flight struct {
	index int
	sent  time.Time
}

// NewSender returns a sender of blob, which it keeps.
func NewSender(blob []byte) *Sender {
	return &Sender{blob: blob, window: newWindow(), arrived: make([]bool, pieces(len(blob)))}
}

// Done reports whether the receiver has the whole blob.
func (s *Sender) Done() bool { return s.missing == len(s.arrived) }

// Progressed returns when a receipt last showed a new piece, or the zero time.
func (s *Sender) Progressed() time.Time { return s.progressAt }

// Hear takes a frame from the receiver's Flush.
func (s *Sender) Hear(now time.Time, frame []byte) {
	var r receipt
	if !wire.Unmarshal(frame, &r) {
		return
	}
	fresh := 0
	for index := s.missing; index < s.unsent; index++ {
		if !s.arrived[index] && r.has(index) {
			s.arrived[index], s.progressAt = true, now
			fresh++
		}
	}
	s.window.measure(time.Duration(int32(stampOf(now)-r.echo))*time.Microsecond, fresh)
	for range fresh {
		s.window.arrived()
	}
	for s.missing < s.unsent && s.arrived[s.missing] {
		s.missing++
	}
	s.flying = slices.DeleteFunc(s.flying, func(f flight) bool { return s.arrived[f.index] })
	s.lost = slices.DeleteFunc(s.lost, func(index int) bool { return s.arrived[index] })
}

// Flush passes to send the pieces that are due, each valid only for the call,
// and returns when to call again. Unless bytesPerSecond is zero, it keeps to that.
func (s *Sender) Flush(now time.Time, bytesPerSecond int, send func(frame []byte)) (wake time.Time) {
	s.began = cmp.Or(s.began, now)
	patience := s.window.patience()
	for len(s.flying) > 0 && now.Sub(s.flying[0].sent) >= patience {
		s.lost, s.flying = append(s.lost, s.flying[0].index), s.flying[1:]
		s.window.lost()
	}
	slices.Sort(s.lost)

	gap := s.window.gap()
	if bytesPerSecond > 0 {
		s.window.limit(bytesPerSecond)
		gap = max(gap, time.Second*pieceSize/time.Duration(bytesPerSecond))
	}
	// Only the pace since the last call is made up. More would leave as a burst, and queue.
	if earliest := now.Add(-min(now.Sub(s.flushed), maxBurst)); s.nextSend.Before(earliest) {
		s.nextSend = earliest
	}
	s.flushed = now
	for s.maySend() && !now.Before(s.nextSend) {
		s.sendNext(now, send)
		s.nextSend = s.nextSend.Add(gap)
	}
	switch {
	case s.maySend():
		return s.nextSend
	case len(s.flying) > 0:
		return s.flying[0].sent.Add(patience)
	}
	return now.Add(patience)
}

func (s *Sender) maySend() bool {
	waiting := len(s.lost) > 0 || s.unsent < min(len(s.arrived), s.missing+span)
	return waiting && len(s.flying) < s.window.pieces()
}

func (s *Sender) sendNext(now time.Time, send func(frame []byte)) {
	index := s.unsent
	if len(s.lost) > 0 {
		index, s.lost = s.lost[0], s.lost[1:]
		s.halved = s.halved || now.Sub(pace.Later(s.began, s.progressAt)) >= halveAfter
	} else {
		s.unsent++
	}
	s.flying = append(s.flying, flight{index: index, sent: now})
	frames := []halves{bothHalves}
	if s.halved {
		frames = []halves{firstHalf, secondHalf}
	}
	for _, h := range frames {
		data := h.of(part(s.blob, index))
		s.frame = wire.Marshal(s.frame[:0], &piece{size: len(s.blob), index: index, halves: h, sent: stampOf(now), data: data})
		send(s.frame)
	}
}
