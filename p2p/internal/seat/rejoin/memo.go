package rejoin

import (
	"bytes"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Memo is what a player needs besides their key to go on after a crash.
type Memo struct {
	// Saved is what the player knows of the latest match, or nil. The rest is for a host.
	Saved *Saved
	// Match is the latest match, and zero before the first. Before is how many were with earlier guests.
	Match, Before protocol.Match
	Wish          []byte
	// Guest is the present guest's seat key. Nobody else may take the seat, though a relay has forgotten it.
	Guest secure.PublicKey
}

// Kind implements [wire.Message], and is the version of the format.
func (*Memo) Kind() wire.Kind { return 2 }

// Fields implements [wire.Message].
func (m *Memo) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	wire.Uint(c, &m.Before)
	c.Array(m.Guest[:])
	c.Bytes(&m.Wish, protocol.MaxState)

	// With a length, so that any old tail of the file is ignored.
	var saved []byte
	if m.Saved != nil {
		saved = wire.Marshal(nil, m.Saved)
	}
	if c.Bytes(&saved, protocol.MaxPeerMessage); m.Saved == nil && len(saved) > 0 {
		m.Saved = new(Saved)
		c.Require(wire.Unmarshal(saved, m.Saved))
	}
}

// Encode returns what [Memo.Restore] reads. It may run on another goroutine than the seat's.
func (m *Memo) Encode() []byte { return wire.Marshal(nil, m) }

// Equal reports whether there is nothing new to save.
func (m *Memo) Equal(other *Memo) bool {
	sameRoom := m.Match == other.Match && m.Before == other.Before && m.Guest == other.Guest
	return sameRoom && m.Saved == other.Saved && bytes.Equal(m.Wish, other.Wish)
}

// Restore takes up a memo from before a crash, if it is whole.
func (m *Memo) Restore(data []byte, player rollback.Player) {
	var earlier Memo
	switch {
	case !wire.Unmarshal(data, &earlier):
	case player == rollback.Host:
		*m = earlier
	default:
		m.Saved = earlier.Saved
	}
}

// Played reports whether there has been a match with the present guest.
func (m *Memo) Played() bool { return m.Match > m.Before }

// Seated reports whether the seat is kept for one guest.
func (m *Memo) Seated() bool { return m.Guest != secure.PublicKey{} }

// ForgetGuest is for a host whose guest has gone for good.
func (m *Memo) ForgetGuest() { *m = Memo{Match: m.Match, Before: m.Match, Wish: m.Wish} }
