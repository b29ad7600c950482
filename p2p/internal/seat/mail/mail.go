// Package mail carries what the two players' programs say to each other. A
// letter counts against its sender until the other program has taken it, so one
// that stops reading slows the sender down, and never loses a letter or grows.
package mail

import (
	"errors"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// BytesPerSecond leaves a forwarded match's inputs their share of a stock relay's allowance.
	BytesPerSecond = 16 << 10
	// burst lets a whole backlog go at once.
	burst = protocol.MaxUnread * protocol.MaxLetter
)

// ErrBacklog means that a letter may be posted again later.
var ErrBacklog = errors.New("too many messages are on their way to the other player; send this one later")

// Box is one player's letters, both ways.
type Box struct {
	allowance *rate.Limiter
	to        secure.PublicKey  // the seat key of the player whom the letters are for
	unread    []protocol.Letter // posted, and not yet taken by the other program
	sent      int               // how many of them the present channel has had

	// Of the other player's letters, how many this program has yet to take, and
	// how many it has taken without their sender being told.
	held, taken int
	// stale is how many of those held are from an earlier channel.
	stale int
}

// New returns an empty box.
func New() *Box { return &Box{allowance: rate.NewLimiter(BytesPerSecond, burst)} }

// Post queues a copy of data, which must be at most protocol.MaxLetter bytes.
func (b *Box) Post(now time.Time, id uint64, data []byte) error {
	if len(b.unread) == protocol.MaxUnread || !b.allowance.AllowN(now, len(data)) {
		return ErrBacklog
	}
	b.unread = append(b.unread, protocol.Letter{Data: slices.Clone(data), ID: id})
	return nil
}

// Outgoing returns what to send reliably.
func (b *Box) Outgoing() (messages []wire.Message) {
	for ; b.sent < len(b.unread); b.sent++ {
		messages = append(messages, new(b.unread[b.sent]))
		b.unread[b.sent].Resent = true // if it has to go again
	}
	if b.taken > 0 {
		messages, b.taken = append(messages, &protocol.Read{Count: b.taken}), 0
	}
	return messages
}

// HearRead makes room for as many letters as the other program has taken.
func (b *Box) HearRead(read protocol.Read) {
	count := min(read.Count, b.sent)
	b.unread, b.sent = slices.Delete(b.unread, 0, count), b.sent-count
}

// Admit counts a letter from the other player, and reports whether it is within
// the bound. Letters from earlier channels may fill as much again.
func (b *Box) Admit() bool {
	if b.held-b.stale >= protocol.MaxUnread || b.held >= 2*protocol.MaxUnread {
		return false
	}
	b.held++
	return true
}

// TakeAll notes that this program has taken every letter that was admitted.
func (b *Box) TakeAll() {
	b.taken += b.held - b.stale
	b.held, b.stale = 0, 0
}

// Reconnect is for a new channel, or with the zero key for none. If it is to the same
// player, whose program has started afresh, the letters that the last one never said it took go again.
func (b *Box) Reconnect(to secure.PublicKey) {
	b.sent, b.taken, b.stale = 0, 0, b.held
	if to != b.to {
		b.to, b.unread = to, nil
	}
}
