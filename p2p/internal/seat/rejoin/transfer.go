package rejoin

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/pack"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/bulk"
)

// Transfer sends or receives a handover's state that is too large for a message. The zero value does neither.
type Transfer struct {
	out      datagram.Outbox
	sender   *bulk.Sender
	receiver *bulk.Receiver
	maxState int
}

// Send starts to send state, compressed.
func (t *Transfer) Send(state []byte) { t.sender = bulk.NewSender(pack.Pack(state, nil)) }

// Expect makes ready for a state of up to maxState bytes.
func (t *Transfer) Expect(maxState int) {
	t.receiver, t.maxState = bulk.NewReceiver(pack.Bound(maxState)), maxState
}

// Take returns the state, once. It is nil until that is here.
func (t *Transfer) Take() (state []byte, err error) {
	if t.receiver == nil {
		return nil, nil
	}
	packed, ok := t.receiver.Take()
	if !ok {
		return nil, nil
	}
	return pack.Unpack(packed, nil, t.maxState)
}

// HearFrame takes a piece or a receipt.
func (t *Transfer) HearFrame(now time.Time, frame []byte) {
	if t.sender != nil {
		t.sender.Hear(now, frame)
	}
	if t.receiver != nil {
		t.receiver.Hear(now, frame)
	}
}

// Flush returns the pieces and receipts that are due, which are valid until the
// next call. Unless bytesPerSecond is zero, the pieces keep to that.
func (t *Transfer) Flush(turn *pace.Turn, bytesPerSecond int) []datagram.Datagram {
	send := func(frame []byte) { t.out.Add(datagram.Datagram{Data: frame}) }
	if t.receiver != nil {
		t.receiver.Flush(turn.Now, send)
	}
	if t.sender != nil && t.sender.Done() {
		t.sender = nil
	}
	if t.sender != nil {
		turn.WakeBy(t.sender.Flush(turn.Now, bytesPerSecond, send))
	}
	return t.out.Take()
}

// Progressed returns when it last got further, either way, or the zero time.
func (t *Transfer) Progressed() (at time.Time) {
	if t.sender != nil {
		at = t.sender.Progressed()
	}
	if t.receiver != nil {
		at = pace.Later(at, t.receiver.Progressed())
	}
	return at
}
