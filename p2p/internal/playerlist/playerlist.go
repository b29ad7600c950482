// Package playerlist tells spectators who is playing, by way of a relay that must
// not learn it. A player list is sealed with a key that only the watch code gives,
// and padded, so that its length says nothing of the names.
package playerlist

import (
	"crypto/hkdf"
	"crypto/sha256"
	"io"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// paddedSize holds the longest player list, with a little to spare for later fields.
const paddedSize = 2*protocol.MaxName + 16

// List is what a spectator is told. In one that a spectator sends, the first name is
// their own, and SeatOpen says that they are waiting for that.
type List struct {
	Names    [2]string
	SeatOpen bool
}

// Kind implements [wire.Message]. It is the version of the layout.
func (*List) Kind() wire.Kind { return 1 }

// Fields implements [wire.Message].
func (p *List) Fields(c *wire.Codec) {
	for i := range p.Names {
		c.Text(&p.Names[i], protocol.MaxName)
	}
	c.Bool(&p.SeatOpen)
}

// Seal returns p as a message, given the keys of the watch code.
func Seal(p List, watch roomkey.Keys, random io.Reader) *protocol.PlayerList {
	padded := make([]byte, paddedSize)
	copy(padded, wire.Marshal(nil, &p))
	return &protocol.PlayerList{Sealed: keyOf(watch).Seal(padded, random)}
}

// Open reports false for a message that was not sealed with these keys.
func Open(message protocol.PlayerList, watch roomkey.Keys) (p List, ok bool) {
	padded, genuine := keyOf(watch).Open(message.Sealed)
	ok = genuine && wire.Unmarshal(padded, &p)
	return p, ok
}

func keyOf(watch roomkey.Keys) secure.BoxKey {
	var key secure.BoxKey
	derived, _ := hkdf.Expand(sha256.New, watch.Shared[:], "backtrack player list", len(key)) // it fails only for a size of thousands
	return secure.BoxKey(derived)
}
