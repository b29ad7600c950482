package protocol

import (
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// Reseat tells a relay who now holds the guest's seat. It
// overrules every roster, since a guest who has gone still has a signed one.
type Reseat struct {
	// Guest is the seat key, or zero to open the seat.
	Guest secure.PublicKey
}

// Kind implements [wire.Message].
func (*Reseat) Kind() wire.Kind { return KindReseat }

// Fields implements [wire.Message].
func (m *Reseat) Fields(c *wire.Codec) { c.Array(m.Guest[:]) }

// maxPlayerList holds two names, padded and sealed.
const maxPlayerList = 256

// PlayerList says who is playing, sealed for those who have the watch code. The host
// gives it to the relay, which passes it to spectators unread. A spectator's says who they are.
type PlayerList struct {
	Sealed []byte
}

// Kind implements [wire.Message].
func (*PlayerList) Kind() wire.Kind { return KindPlayerList }

// Fields implements [wire.Message].
func (m *PlayerList) Fields(c *wire.Codec) { c.Bytes(&m.Sealed, maxPlayerList) }

// MaxAudience is the most spectators that a host is told of.
const MaxAudience = 8

// Audience passes on to the host what the spectators have said of themselves.
type Audience struct {
	Spectators [MaxAudience]PlayerList // the rest are empty
}

// Kind implements [wire.Message].
func (*Audience) Kind() wire.Kind { return KindAudience }

// Fields implements [wire.Message].
func (m *Audience) Fields(c *wire.Codec) {
	for i := range m.Spectators {
		m.Spectators[i].Fields(c)
	}
}
