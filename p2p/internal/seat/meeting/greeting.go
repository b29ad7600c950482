package meeting

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/internal/plain"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// ErrSenseless is for a greeting that cannot be read.
var ErrSenseless = errors.New("the other player sent a greeting that makes no sense")

// HearGreeting accepts the other player's greeting, or says why the two cannot play each other.
func (m *Meeting) HearGreeting(now time.Time, message []byte) error {
	const who = "the other player"
	var theirs protocol.Greeting
	whole := wire.Unmarshal(message, &theirs)
	switch ours := &m.ours; {
	case theirs.Protocol != ours.Protocol:
		return OtherVersion(who, "protocol", theirs.Protocol, ours.Protocol)
	case !whole:
		return ErrSenseless
	case theirs.Game != plain.Fit(ours.Game, protocol.MaxName):
		return fmt.Errorf("%s is playing %q and you are playing %q", who, theirs.Game, ours.Game)
	case !shareRules(ours, &theirs):
		return OtherVersion(who, "rules", theirs.NewestRules(), ours.NewestRules())
	case theirs.TicksPerSecond() != ours.TicksPerSecond():
		return fmt.Errorf("%s plays at %d ticks a second and you play at %d; both need the same build",
			who, theirs.TicksPerSecond(), ours.TicksPerSecond())
	}
	m.peer.Greeting, m.peer.Greeted = theirs, now
	return nil
}

// OtherVersion names both versions and who should update.
func OtherVersion(who, what string, theirs, ours uint16) error {
	older := "you need"
	if theirs < ours {
		older = who + " needs"
	}
	return fmt.Errorf("%s has %s version %d and you have version %d; %s to update", who, what, theirs, ours, older)
}

// shareRules reports whether two players can agree on a version. One whose game
// has only one demands that very number of the other, as the first release does.
func shareRules(a, b *protocol.Greeting) bool {
	if a.Newest == 0 || b.Newest == 0 {
		return a.Rules == b.Rules
	}
	return max(a.Rules, b.Rules) <= min(a.Newest, b.Newest)
}

// Greet sends the greeting, if it is owed. A note goes into the player's name,
// which is the only text of ours that the first release will show. It goes
// first, since that release shows only 16 characters.
func (m *Meeting) Greet(note string) {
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
