// Package messaging carries what the two players' programs say to each other. A
// message counts against its sender until the other program has taken it, so one
// that stops reading slows the sender down, and never loses a message or grows.
package messaging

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
	// bytesPerSecond leaves a forwarded match's inputs their share of a stock relay's allowance.
	bytesPerSecond = 16 << 10
	// burst lets a whole backlog go at once.
	burst = protocol.MaxUnread * protocol.MaxUserMessage
)

// ErrBacklog means that a message may be posted again later.
var ErrBacklog = errors.New("too many messages are on their way to the other player; send this one later")

// Queue is one player's messages, both ways.
type Queue struct {
	allowance *rate.Limiter
	to        secure.PublicKey       // the seat key of the player whom the messages are for
	unread    []protocol.UserMessage // posted, and not yet taken by the other program
	sent      int                    // how many of them the present channel has had

	// Of the other player's messages, how many this program has yet to take, and
	// how many it has taken without their sender being told.
	held, taken int
	// stale is how many of those held are from an earlier channel.
	stale int
}

// New returns an empty queue.
func New() *Queue { return &Queue{allowance: rate.NewLimiter(bytesPerSecond, burst)} }

// Post queues a copy of data, which must be at most protocol.MaxUserMessage bytes.
func (q *Queue) Post(now time.Time, id uint64, data []byte) error {
	if len(q.unread) == protocol.MaxUnread || !q.allowance.AllowN(now, len(data)) {
		return ErrBacklog
	}
	q.unread = append(q.unread, protocol.UserMessage{Data: slices.Clone(data), ID: id})
	return nil
}

// Outgoing returns what to send reliably.
func (q *Queue) Outgoing() (messages []wire.Message) {
	for ; q.sent < len(q.unread); q.sent++ {
		messages = append(messages, new(q.unread[q.sent]))
		q.unread[q.sent].Resent = true // if it has to go again
	}
	if q.taken > 0 {
		messages, q.taken = append(messages, &protocol.UserAck{Count: q.taken}), 0
	}
	return messages
}

// HearAck makes room for as many messages as the other program has taken.
func (q *Queue) HearAck(ack protocol.UserAck) {
	count := min(ack.Count, q.sent)
	q.unread, q.sent = slices.Delete(q.unread, 0, count), q.sent-count
}

// Admit counts a message from the other player, and reports whether it is within
// the bound. Messages from earlier channels may fill as much again.
func (q *Queue) Admit() bool {
	if q.held-q.stale >= protocol.MaxUnread || q.held >= 2*protocol.MaxUnread {
		return false
	}
	q.held++
	return true
}

// TakeAll notes that this program has taken every message that was admitted.
func (q *Queue) TakeAll() {
	q.taken += q.held - q.stale
	q.held, q.stale = 0, 0
}

// Reconnect is for a new channel, or with the zero key for none. If it is to the same
// player, whose program has started afresh, the messages that the last one never said it took go again.
func (q *Queue) Reconnect(to secure.PublicKey) {
	q.sent, q.taken, q.stale = 0, 0, q.held
	if to != q.to {
		q.to, q.unread = to, nil
	}
}
