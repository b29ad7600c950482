// Package parcel gets a state that is too large for a message to the other
// player, and sends no more of it than they lack.
//
// The sender offers a manifest. A receiver who can simulate that very state
// needs nothing. One who has the state that it names as a reference needs the
// difference. Any other needs all of it, compressed. It must never take a
// parcel that it did not claim, nor one that is not what the manifest said.
package parcel

import (
	"errors"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/bulk"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/pack"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Office handles one parcel each way on one channel. A new one replaces the last.
type Office struct {
	maxState int
	out      datagram.Outbox

	offered          bulk.ID
	state, reference []byte // until they are claimed
	sender           *bulk.Sender

	claimed  protocol.Manifest
	own      []byte // the state itself if no receiver is needed, or else any reference
	receiver *bulk.Receiver
}

// New returns an office for a game whose encoded state has up to maxState bytes.
func New(maxState int) *Office { return &Office{maxState: maxState} }

// Reset drops both parcels, for a new channel.
func (o *Office) Reset() { *o = Office{maxState: o.maxState} }

// Offer returns the manifest of state. The reference may be the zero value.
func (o *Office) Offer(state []byte, reference rollback.Snapshot) protocol.Manifest {
	o.offered++
	o.state, o.reference, o.sender = state, reference.State, nil
	return protocol.Manifest{Parcel: o.offered, Digest: xxh3.Hash(state), ReferenceTick: reference.Tick, ReferenceDigest: xxh3.Hash(reference.State)}
}

// HearClaim starts to send what the other player lacks.
func (o *Office) HearClaim(claim protocol.Claim) {
	if claim.Parcel != o.offered || o.state == nil {
		return
	}
	switch claim.Need {
	case protocol.NeedDifference:
		o.sender = bulk.NewSender(o.offered, pack.Pack(o.state, o.reference))
	case protocol.NeedAll:
		o.sender = bulk.NewSender(o.offered, pack.Pack(o.state, nil))
	}
	o.state, o.reference = nil, nil
}

// Claim answers a manifest, given this side's own idea of the state and of the
// reference. Either may be nil.
func (o *Office) Claim(m protocol.Manifest, state, reference []byte) *protocol.Claim {
	o.claimed, o.own, o.receiver = m, nil, bulk.NewReceiver(m.Parcel, pack.Bound(o.maxState))
	need := protocol.NeedAll
	switch {
	case state != nil && xxh3.Hash(state) == m.Digest:
		need, o.own, o.receiver = protocol.NeedNothing, state, nil
	case reference != nil && xxh3.Hash(reference) == m.ReferenceDigest:
		need, o.own = protocol.NeedDifference, reference
	}
	return &protocol.Claim{Parcel: m.Parcel, Need: need}
}

// Take returns the state that was claimed, once. It is nil until that is here.
func (o *Office) Take() (state []byte, err error) {
	own := o.own
	if o.receiver == nil {
		o.own = nil
		return own, nil
	}
	packed, ok := o.receiver.Take()
	if !ok {
		return nil, nil
	}
	o.own = nil
	if state, err = pack.Unpack(packed, own, o.maxState); err == nil && xxh3.Hash(state) != o.claimed.Digest {
		return nil, errors.New("it is not the state that was announced")
	}
	return state, err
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
