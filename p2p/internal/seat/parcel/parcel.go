// Package parcel gets a state that is too large for a message to a player who
// rejoins. It must never hold more than the game's limit, whatever is sent.
package parcel

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/pack"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/bulk"
)

// Office sends or receives the one parcel of one channel. The zero value does neither.
type Office struct {
	out      datagram.Outbox
	sender   *bulk.Sender
	receiver *bulk.Receiver
	maxState int
}

// Send starts to send state, compressed.
func (o *Office) Send(state []byte) { o.sender = bulk.NewSender(pack.Pack(state, nil)) }

// Expect makes ready for a state of up to maxState bytes.
func (o *Office) Expect(maxState int) {
	o.receiver, o.maxState = bulk.NewReceiver(pack.Bound(maxState)), maxState
}

// Take returns the state, once. It is nil until that is here.
func (o *Office) Take() (state []byte, err error) {
	if o.receiver == nil {
		return nil, nil
	}
	packed, ok := o.receiver.Take()
	if !ok {
		return nil, nil
	}
	return pack.Unpack(packed, nil, o.maxState)
}

// HearFrame takes a piece or a receipt.
func (o *Office) HearFrame(now time.Time, frame []byte) {
	if o.sender != nil {
		o.sender.Hear(now, frame)
	}
	if o.receiver != nil {
		o.receiver.Hear(now, frame)
	}
}

// Flush returns the pieces and receipts that are due, which are valid until the
// next call. Unless bytesPerSecond is zero, the pieces keep to that.
func (o *Office) Flush(turn *pace.Turn, bytesPerSecond int) []datagram.Datagram {
	send := func(frame []byte) { o.out.Add(datagram.Datagram{Data: frame}) }
	if o.receiver != nil {
		o.receiver.Flush(turn.Now, send)
	}
	if o.sender != nil && o.sender.Done() {
		o.sender = nil
	}
	if o.sender != nil {
		turn.WakeBy(o.sender.Flush(turn.Now, bytesPerSecond, send))
	}
	return o.out.Take()
}

// Progressed returns when a parcel last got further, either way, or the zero time.
func (o *Office) Progressed() (at time.Time) {
	if o.sender != nil {
		at = o.sender.Progressed()
	}
	if o.receiver != nil {
		at = pace.Later(at, o.receiver.Progressed())
	}
	return at
}
