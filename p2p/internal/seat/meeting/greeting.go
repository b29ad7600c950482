package meeting

import (
	"strings"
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
	case !shareRules(&m.ours, &theirs):
		return theirs, OtherRules
	case theirs.TicksPerSecond() != m.ours.TicksPerSecond():
		return theirs, OtherRate
	}
	m.peer.Greeting, m.peer.Greeted = theirs, now
	return theirs, NoClash
}

// shareRules reports whether two players can agree on a version. One whose game
// has only one demands that very number of the other, as the first release does.
func shareRules(a, b *protocol.Greeting) bool {
	if a.Newest == 0 || b.Newest == 0 {
		return a.Rules == b.Rules
	}
	return max(a.Rules, b.Rules) <= min(a.Newest, b.Newest)
}

// Require sets the oldest rules that later greetings offer to play.
func (m *Meeting) Require(rules uint16) { m.ours.Rules = rules }

// Answer sends the greeting, if it is owed. A note goes into the player's name,
// which is the only text of ours that the first release will show. It goes
// first, since that release shows only 16 characters.
func (m *Meeting) Answer(note string) {
	if !m.owesGreeting {
		return
	}
	m.owesGreeting = false
	greeting := m.ours
	if note != "" {
		greeting.Name = strings.TrimSpace("(" + note + ") " + greeting.Name)
	}
	m.SendReliably(&greeting)
}
