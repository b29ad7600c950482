package meeting

import (
	"time"

	"github.com/backtrack-game/backtrack/internal/plain"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// Clash is why two players cannot play each other.
type Clash uint8

// The clashes, in the order in which they are looked for.
const (
	NoClash Clash = iota
	OtherProtocol
	Malformed
	OtherGame
	OtherRules
	OtherRate
)

// HearGreeting accepts the other player's greeting, unless it clashes with ours.
func (m *Meeting) HearGreeting(now time.Time, message []byte) (theirs protocol.Greeting, clash Clash) {
	whole := wire.Unmarshal(message, &theirs)
	switch {
	case theirs.Protocol != m.ours.Protocol:
		return theirs, OtherProtocol
	case !whole:
		return theirs, Malformed
	case theirs.Game != plain.Fit(m.ours.Game, protocol.MaxName):
		return theirs, OtherGame
	case theirs.Rules != m.ours.Rules:
		return theirs, OtherRules
	case theirs.TicksPerSecond() != m.ours.TicksPerSecond():
		return theirs, OtherRate
	}
	m.peer.Greeting, m.peer.Greeted = theirs, now
	return theirs, NoClash
}
