package bulk

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// Receiver takes one blob. Keep it after that, to answer a sender whose last receipt was lost.
type Receiver struct {
	limit int

	blob    []byte
	size    int
	got     []halves // nil until the first piece gives the size
	missing int      // the first piece that has not come
	end     int      // after the last that has

	latest     stamp
	latestAt   time.Time
	progressAt time.Time
	receiptDue bool
}

// NewReceiver returns a receiver for a blob of up to limit bytes.
func NewReceiver(limit int) *Receiver { return &Receiver{limit: limit} }

// Hear takes a frame from the sender's Flush.
func (r *Receiver) Hear(now time.Time, frame []byte) {
	var p piece
	if !wire.Unmarshal(frame, &p) || p.size > r.limit {
		return
	}
	if r.got == nil {
		r.blob, r.size, r.got = make([]byte, p.size), p.size, make([]halves, pieces(p.size))
	}
	if p.size != r.size || p.index >= min(len(r.got), r.missing+span) {
		return
	}
	r.latest, r.latestAt, r.receiptDue = p.sent, now, true
	if repeated := r.got[p.index]&p.halves == p.halves; repeated {
		return
	}
	place := p.halves.of(part(r.blob, p.index))
	if len(p.data) != len(place) {
		return
	}
	copy(place, p.data)
	r.got[p.index], r.end, r.progressAt = r.got[p.index]|p.halves, max(r.end, p.index+1), now
	for r.missing < len(r.got) && r.got[r.missing] == bothHalves {
		r.missing++
	}
}

// Flush passes a receipt to send, if one is due.
func (r *Receiver) Flush(now time.Time, send func(frame []byte)) {
	if !r.receiptDue {
		return
	}
	r.receiptDue = false
	waited := stamp(now.Sub(r.latestAt).Microseconds())
	out := receipt{echo: r.latest + waited, missing: r.missing, beyond: make([]byte, (r.end-r.missing+7)/8)}
	for bit, got := range r.got[r.missing:r.end] {
		if got == bothHalves {
			out.beyond[bit/8] |= 1 << (bit % 8)
		}
	}
	send(wire.Marshal(nil, &out))
}

// Take returns the blob, once, when all of it has come.
func (r *Receiver) Take() (blob []byte, ok bool) {
	if r.blob == nil || r.missing < len(r.got) {
		return nil, false
	}
	blob, r.blob = r.blob, nil
	return blob, true
}

// Progressed returns when a new piece last came, or the zero time.
func (r *Receiver) Progressed() time.Time { return r.progressAt }
