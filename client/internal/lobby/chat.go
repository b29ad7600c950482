package lobby

import (
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// MaxLine is the most characters that can be said at once.
	MaxLine = 120
	// maxChat is how many lines are remembered.
	maxChat = 50
	// A player may say sayBurst lines at once, and then one every sayEvery.
	sayBurst = 4
	sayEvery = time.Second
	// hearBurst is larger, since a gap in the network bunches lines that were said slowly.
	hearBurst = 2 * sayBurst
)

// A Line is one thing that a player said.
type Line struct {
	From rollback.Player
	Text string // safe to draw
	At   time.Time
	ID   LineID
}

// A LineID tells one of this player's lines from their others. It is not sent, so the other player's have none, which is zero.
type LineID uint64

// limits bound how often this player speaks, and how often the other is heeded.
type limits struct{ say, hear, pick *rate.Limiter }

func newLimits() limits {
	every := rate.Every(sayEvery)
	return limits{say: rate.NewLimiter(every, sayBurst), hear: rate.NewLimiter(every, hearBurst), pick: rate.NewLimiter(every, hearBurst)}
}

// Say sends a line of chat. A blank one is ignored, and one that is refused becomes Unsent.
func (l *Lobby) Say(now time.Time, id LineID, text string) error {
	line := Line{From: l.Me, Text: tidy(text), At: now, ID: id}
	if line.Text == "" {
		return nil
	}
	if err := l.postLine(line); err != nil {
		l.Unsent = line
		return err
	}
	l.remember(line)
	return nil
}

func (l *Lobby) postLine(line Line) error {
	switch {
	case !l.Talks:
		return errors.New("the other player's game has no chat")
	case !l.limits.say.AllowN(line.At, 1):
		return errors.New("that was not sent: say at most a line a second")
	}
	return l.post(message{Say: line.Text})
}

func (l *Lobby) hearLine(now time.Time, text string) {
	if text = tidy(text); text == "" || l.Muted {
		return
	}
	if l.limits.hear.AllowN(now, 1) {
		l.remember(Line{From: l.Other(), Text: text, At: now})
	}
}

// Mute hides all that the other player has said, and drops what they say from now on. They are not told.
func (l *Lobby) Mute(muted bool) {
	if l.Muted = muted; muted {
		l.Chat = slices.DeleteFunc(slices.Clone(l.Chat), func(line Line) bool { return line.From != l.Me })
	}
}

func (l *Lobby) remember(line Line) {
	kept := l.Chat[max(0, len(l.Chat)+1-maxChat):]
	l.Chat = slices.Concat(kept, []Line{line})
}

// tidy returns a line as it is sent and shown, or "" if it shows nothing.
func tidy(text string) string {
	if text = plain.Cut(plain.Line(text), MaxLine); plain.Blank(text) {
		return ""
	}
	return strings.TrimSpace(text)
}
