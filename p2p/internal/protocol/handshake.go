package protocol

import (
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// Knock asks a relay for a cookie. Broadcast on a LAN, it also finds the host.
// It is as long as its answer.
type Knock struct {
	Version uint16
	Nonce   [8]byte
	Room    roomkey.RoomID
}

// Kind implements [wire.Message].
func (*Knock) Kind() wire.Kind { return KindKnock }

// Fields implements [wire.Message].
func (m *Knock) Fields(c *wire.Codec) {
	wire.Fixed(c, &m.Version, 2)
	c.Array(m.Nonce[:])
	c.Array(m.Room[:])
}

// Token is what a relay sends to an address to learn that it can receive.
type Token [16]byte

// Cookie answers a Knock, whose nonce it repeats.
type Cookie struct {
	Version uint16
	Nonce   [8]byte
	Token   Token
}

// Kind implements [wire.Message].
func (*Cookie) Kind() wire.Kind { return KindCookie }

// Fields implements [wire.Message].
func (m *Cookie) Fields(c *wire.Codec) {
	wire.Fixed(c, &m.Version, 2)
	c.Array(m.Nonce[:])
	c.Array(m.Token[:])
}

// Hello opens a handshake with a relay.
type Hello struct {
	Token Token
	Room  roomkey.RoomID
	Noise secure.Message
}

// Kind implements [wire.Message].
func (*Hello) Kind() wire.Kind { return KindHello }

// Fields implements [wire.Message].
func (m *Hello) Fields(c *wire.Codec) {
	c.Array(m.Token[:])
	c.Array(m.Room[:])
	c.Array(m.Noise[:])
}

// Handshake is a bare Noise message: KindWelcome from a relay, and
// KindPeerHello or KindPeerAnswer between players.
type Handshake struct {
	Step  wire.Kind
	Noise secure.Message
}

// Kind implements [wire.Message].
func (m *Handshake) Kind() wire.Kind { return m.Step }

// Fields implements [wire.Message].
func (m *Handshake) Fields(c *wire.Codec) { c.Array(m.Noise[:]) }

// PrimingTTL passes this home's router but not the other's. A datagram that
// reaches a Linux router before that router has sent its own takes the port,
// and the punch fails. So each side first primes its own, and says so.
const PrimingTTL = 2

// Opener opens its sender's NAT, and shows the other player a port that leads
// to it. A host sends them toward its guest, and either side in port probing.
type Opener struct {
	Room roomkey.RoomID
}

// Kind implements [wire.Message].
func (*Opener) Kind() wire.Kind { return KindOpener }

// Fields implements [wire.Message].
func (m *Opener) Fields(c *wire.Codec) {
	c.Array(m.Room[:])
}
