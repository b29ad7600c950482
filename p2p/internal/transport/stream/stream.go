// Package stream delivers control messages once and in order over a channel
// that loses, repeats and reorders. Inputs never travel this way: they cannot
// wait for a retransmission. A far end that stops listening or sends nonsense
// breaks the stream; it never makes it grow. A state too large for a message
// goes by package bulk.
package stream

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// segmentSize leaves room in a datagram for two layers of sealing, as a
	// segment between players has when the relay forwards it.
	segmentSize = 1100
	// A tunnel may drop large datagrams without a word. After shrinkAfter tries
	// in vain, segments are sent at smallSegment, which fits IPv4's least
	// datagram of 576 bytes. The next message starts at the full size again.
	shrinkAfter  = 4
	smallSegment = 480
	// window is how many segments are in flight: a snapshot of a few
	// kilobytes then takes one round trip.
	window = 8
	// lengthSize is the prefix that marks off one message from the next.
	lengthSize = 4
)

// SegmentKind starts a segment, inside whichever channel carries the stream.
const SegmentKind wire.Kind = 1

// segment is some of the sender's bytes, and how many it has had in return.
type segment struct {
	ack, offset int64
	data        []byte
}

func (*segment) Kind() wire.Kind { return SegmentKind }

func (s *segment) Fields(c *wire.Codec) {
	wire.Uint(c, &s.ack)
	wire.Uint(c, &s.offset)
	c.Bytes(&s.data, segmentSize)
}

// Stream is one end of a two-way stream.
type Stream struct {
	maxOut, maxIn int
	broken        bool

	unacked []byte
	acked   int64 // the offset of unacked[0]
	sent    int64 // the offset that the last transmission reached
	retry   pace.Retry
	inVain  int // tries since the last acknowledgement
	shrunk  bool

	inbox    []byte
	received int64
	early    []segment // those that overtook a missing one
	ackDue   bool
}

// New returns a stream that sends messages of up to maxOut bytes and takes
// those of up to maxIn. It holds at most twice as much in each direction.
func New(maxOut, maxIn int) *Stream { return &Stream{maxOut: maxOut, maxIn: maxIn} }

// Broken reports whether a bound was passed. A broken stream carries nothing more.
func (s *Stream) Broken() bool { return s.broken }

// Idle reports whether the far end has everything that was sent.
func (s *Stream) Idle() bool { return len(s.unacked) == 0 }

// Backlog returns how many bytes the far end has yet to acknowledge.
func (s *Stream) Backlog() int { return len(s.unacked) }

// Send queues m.
func (s *Stream) Send(m wire.Message) {
	message := wire.Marshal(nil, m)
	if len(message) > s.maxOut || len(s.unacked) > s.maxOut {
		s.broken = true
	}
	if s.broken {
		return
	}
	s.unacked = append(binary.BigEndian.AppendUint32(s.unacked, uint32(len(message))), message...)
	s.retry = pace.Retry{}
}

// Flush passes to send whatever is due. Every transmission starts from the
// first unacknowledged byte, so a later one makes up for a lost one.
func (s *Stream) Flush(turn *pace.Turn, send func(frame []byte)) {
	if s.broken {
		return
	}
	due := turn.Retry
	if isFirstMessage := s.acked == 0; isFirstMessage {
		due = turn.Hurry
	}
	if !s.Idle() && due(&s.retry) {
		offset, size := s.acked, s.nextSize()
		for data := range slices.Chunk(s.unacked[:min(len(s.unacked), window*size)], size) {
			send(wire.Marshal(nil, &segment{ack: s.received, offset: offset, data: data}))
			offset += int64(len(data))
		}
		s.sent = offset
	} else if s.ackDue {
		send(wire.Marshal(nil, &segment{ack: s.received}))
	}
	s.ackDue = false
}

func (s *Stream) nextSize() int {
	s.inVain++
	if s.shrunk = s.shrunk || s.inVain > shrinkAfter; s.shrunk {
		return smallSegment
	}
	return segmentSize
}

// Receive takes a frame from the far end's Flush. Call Next until it reports
// false before the next Receive.
func (s *Stream) Receive(frame []byte) {
	var in segment
	if s.broken || !wire.Unmarshal(frame, &in) {
		return
	}
	if n := in.ack - s.acked; n > 0 && n <= int64(len(s.unacked)) {
		s.unacked, s.acked = consume(s.unacked, int(n)), in.ack
		s.inVain, s.shrunk = 0, s.shrunk && !s.Idle()
		if s.acked == s.sent {
			s.retry = pace.Retry{} // what waited for the window goes at once
		}
	}
	if len(in.data) == 0 {
		return
	}
	s.ackDue = true
	// What lies beyond one whole message is left for the far end to send again.
	room := s.received - int64(len(s.inbox)) + int64(lengthSize+s.maxIn) - in.offset
	if room <= 0 {
		return
	}
	in.data = slices.Clone(in.data[:min(room, int64(len(in.data)))])
	s.early = append(s.early, in)
	slices.SortStableFunc(s.early, func(a, b segment) int { return cmp.Compare(a.offset, b.offset) })
	for len(s.early) > 0 && s.early[0].offset <= s.received {
		data := s.early[0].data
		data = data[min(s.received-s.early[0].offset, int64(len(data))):]
		s.inbox, s.received = append(s.inbox, data...), s.received+int64(len(data))
		s.early = consume(s.early, 1)
	}
	s.early = slices.CompactFunc(s.early, func(a, b segment) bool { return a.offset == b.offset })
	s.early = slices.Delete(s.early, min(len(s.early), window, s.maxIn/segmentSize), len(s.early))
}

// Next returns the next whole message, which the caller may keep.
func (s *Stream) Next() ([]byte, bool) {
	if s.broken || len(s.inbox) < lengthSize {
		return nil, false
	}
	size := binary.BigEndian.Uint32(s.inbox)
	if size > uint32(s.maxIn) {
		s.broken = true
		return nil, false
	}
	end := lengthSize + int(size)
	if len(s.inbox) < end {
		return nil, false
	}
	message := s.inbox[lengthSize:end:end]
	s.inbox = consume(s.inbox, end)
	return message, true
}

// consume drops the first n elements, and the memory too once nothing is left.
func consume[T any](queue []T, n int) []T {
	if n == len(queue) {
		return nil
	}
	return queue[n:]
}
