package protocol

import "github.com/backtrack-game/backtrack/p2p/internal/wire"

const (
	// MaxUserMessage is the most bytes in a UserMessage, which then fits one datagram.
	MaxUserMessage = 1024
	// MaxUnread is the most messages that the other player's program may have yet to take.
	MaxUnread = 64
)

// UserMessage is what one player's program has to say to the other's.
type UserMessage struct {
	Data []byte
	// ID and Resent let a program that has crashed tell a message that it had already read.
	ID     uint64
	Resent bool
}

// Kind implements [wire.Message].
func (*UserMessage) Kind() wire.Kind { return KindUserMessage }

// Fields implements [wire.Message].
func (m *UserMessage) Fields(c *wire.Codec) {
	c.Bytes(&m.Data, MaxUserMessage)
	wire.Fixed(c, &m.ID, 8)
	c.Bool(&m.Resent)
}

// UserAck says how many more messages the sender's program has taken.
type UserAck struct {
	Count int
}

// Kind implements [wire.Message].
func (*UserAck) Kind() wire.Kind { return KindUserAck }

// Fields implements [wire.Message].
func (m *UserAck) Fields(c *wire.Codec) { c.Count(&m.Count, MaxUnread) }

// GuestWish is the guest's say in the set-up of the next match, and of those after it.
type GuestWish struct {
	Wish []byte
}

// Kind implements [wire.Message].
func (*GuestWish) Kind() wire.Kind { return KindGuestWish }

// Fields implements [wire.Message].
func (m *GuestWish) Fields(c *wire.Codec) { c.Bytes(&m.Wish, MaxState) }
