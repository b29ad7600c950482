package p2p

import (
	"errors"
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/messaging"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
)

// MaxMessage is the most bytes that [Seat.Send] takes.
const MaxMessage = protocol.MaxUserMessage

// Why [Seat.Send] did not take a message.
var (
	// ErrBacklog says to try later: 64 are unread, or they have come to over 16 KiB a second.
	ErrBacklog = messaging.ErrBacklog
	ErrNoPeer  = errors.New("there is no other player to send a message to")
)

// Send gives the other player a [Message] with a copy of data: before a match,
// in it or after it, from when the two have met until either leaves. Messages
// arrive in order, and a running program gets each once. Those that a crashed one may
// not have taken go to the one that rejoins, as [Message.Resent]. They are tied to no tick, so they must not affect the game's state.
func (s *Seat[S, I]) Send(data []byte) error {
	switch {
	case len(data) > MaxMessage:
		return fmt.Errorf("the message takes %d bytes, and at most %d can be sent", len(data), MaxMessage)
	case !s.in(met...) || s.meeting.PeerLeft():
		return ErrNoPeer
	}
	// A count would start again with a sender who has crashed.
	return s.messages.Post(s.turn.Now, secure.Uint64(s.route.Rand), data)
}

func (s *Seat[S, I]) sendMessages() {
	if s.meeting.Greeted() {
		for _, message := range s.messages.Outgoing() {
			s.meeting.SendReliably(message)
		}
	}
}

// hearUserMessage drops one that is beyond the bound, which no honest player sends.
func (s *Seat[S, I]) hearUserMessage(message protocol.UserMessage) {
	if s.messages.Admit() {
		s.tell(Message(message))
	} else {
		s.traffic.Dropped++
	}
}

func (s *Seat[S, I]) hearUserAck(ack protocol.UserAck) { s.messages.HearAck(ack) }
