package meeting

import (
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// ErrSenseless is for a greeting that cannot be read.
var ErrSenseless = errors.New("the other player sent a greeting that makes no sense")

// HearGreeting accepts the other player's greeting, or says why the two cannot play each other.
func (m *Meeting) HearGreeting(now time.Time, message []byte) error {
	const who = "the other player"
	var theirs protocol.Greeting
	switch ours := &m.cfg.Greeting; {
	case !wire.Unmarshal(message, &theirs):
		return ErrSenseless
	case theirs.Game != plain.Fit(ours.Game, protocol.MaxName):
		return fmt.Errorf("%s is playing %q and you are playing %q", who, theirs.Game, ours.Game)
	case theirs.Rules != ours.Rules:
		return OtherVersion(who, "rules", theirs.Rules, ours.Rules)
	case theirs.Rate != ours.Rate:
		return fmt.Errorf("%s plays at %d ticks a second and you play at %d; both need the same build", who, theirs.Rate, ours.Rate)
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
