package protocol

import "github.com/backtrack-game/backtrack/p2p/internal/wire"

const (
	// MaxLetter is the most bytes in a Letter, which then fits one datagram.
	MaxLetter = 1024
	// MaxUnread is the most letters that the other player's program may have yet to take.
	MaxUnread = 64
)

// Letter is what one player's program has to say to the other's.
type Letter struct {
	Data []byte
	// ID and Resent let a program that has crashed tell a letter that it had already read.
	ID     uint64
	Resent bool
}

// Kind implements [wire.Message].
func (*Letter) Kind() wire.Kind { return KindLetter }

// Fields implements [wire.Message].
func (m *Letter) Fields(c *wire.Codec) {
	c.Bytes(&m.Data, MaxLetter)
	wire.Fixed(c, &m.ID, 8)
	c.Bool(&m.Resent)
}

// Read says how many more letters the sender's program has taken.
type Read struct {
	Count int
}

// Kind implements [wire.Message].
func (*Read) Kind() wire.Kind { return KindRead }

// Fields implements [wire.Message].
func (m *Read) Fields(c *wire.Codec) { c.Count(&m.Count, MaxUnread) }

// GuestWish is the guest's say in the set-up of the next match, and of those after it.
type GuestWish struct {
	Wish []byte
}

// Kind implements [wire.Message].
func (*GuestWish) Kind() wire.Kind { return KindGuestWish }

// Fields implements [wire.Message].
func (m *GuestWish) Fields(c *wire.Codec) { c.Bytes(&m.Wish, MaxState) }
