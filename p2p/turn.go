package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A driver gives a seat each datagram, and then a turn in which to do its duties. This file is
// that machine. What the seat does with a turn, and with each message, is in phase.go.

// machine is a seat as a [datagram.Machine].
type machine[S any, I rollback.Input] struct{ *Seat[S, I] }

func (m machine[S, I]) Receive(now time.Time, d datagram.Datagram) {
	m.turn.Now = now
	m.traffic.Received += wireSize(d)
	if !m.receive(d) {
		m.traffic.Dropped++
	}
}

// Advance is one turn. It asks to be called at the seat's next deadline. A command, such as Leave, is carried out by the next.
func (m machine[S, I]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	m.turn = pace.NewTurn(now, longestSleep)
	if m.Done() {
		return nil, now.Add(time.Hour)
	}
	m.room.Begin(&m.turn)
	m.work()
	m.room.Exchange(&m.turn)
	m.hearRelay()
	send := m.room.Outgoing()
	m.reach.Reroute(send)
	m.traffic.count(send)
	return send, m.turn.Wake
}

// receive passes d to the part that it is for, and reports whether it was genuine.
func (s *Seat[S, I]) receive(d datagram.Datagram) bool {
	switch {
	case s.Done() || len(d.Data) > datagram.MaxSize || !d.Remote.IsValid():
		return false
	case wire.KindOf(d.Data) == protocol.KindOpener && s.reach.HearOpener(d):
		s.room.Receive(s.turn.Now, d) // a guest may also knock there
		return true
	case !s.reach.Admits(d):
		return false
	case wire.KindOf(d.Data) == protocol.KindPeer:
		return s.receiveFromPeer(d)
	case binding.Is(d.Data):
		return s.reach.Receive(s.turn.Now, d)
	}
	genuine := s.room.Receive(s.turn.Now, d)
	s.hearRelay()
	return genuine
}

func (s *Seat[S, I]) receiveFromPeer(d datagram.Datagram) bool {
	genuine := s.meeting.Receive(s.turn.Now, d)
	for message, ok := s.meeting.Next(s.turn.Now); ok; message, ok = s.meeting.Next(s.turn.Now) {
		s.hear(s.otherPlayer(), message)
	}
	s.post()
	return genuine
}

// otherPlayer says who is at the far end of the link.
func (s *Seat[S, I]) otherPlayer() sender {
	if s.meeting.Greeted() {
		return thePeer
	}
	return aStranger
}

func (s *Seat[S, I]) hearForward(message []byte) *Failure {
	s.meeting.Share(s.turn.Now, s.room.PeerChannel())
	if !s.receiveFromPeer(datagram.Datagram{Data: message[1:]}) {
		s.traffic.Dropped++
	}
	return nil
}

func (s *Seat[S, I]) hearRelay() {
	for message, ok := s.room.Next(s.turn.Now); ok; message, ok = s.room.Next(s.turn.Now) {
		s.hear(theRelay, message)
	}
}

// post has the room send what the meeting has for the other player.
func (s *Seat[S, I]) post() { s.room.Post(s.turn.Now, s.meeting.Outgoing()) }

func (t *Traffic) count(sent []datagram.Datagram) {
	for _, d := range sent {
		if d.Closes() {
			continue
		}
		if wire.KindOf(d.Data) == protocol.KindPeer {
			t.SentDirect += wireSize(d)
		} else {
			t.SentRelay += wireSize(d)
		}
	}
}

func wireSize(d datagram.Datagram) int64 {
	const udp, ip4, ip6 = 8, 20, 40
	if d.Remote.Addr().Is4() {
		return int64(len(d.Data)) + udp + ip4
	}
	return int64(len(d.Data)) + udp + ip6
}

// maxTurns is how many turns a frame may take: enough for a question and an
// answer between a host and the relay inside it.
const maxTurns = 4

// pacing is what decides when a seat's ticks are played.
type pacing uint8

const (
	byDeadline pacing = iota
	frameDue          // by frames, and this one's ticks are yet to be played
	framePlayed
)

// byFrames is a machine whose Advance is called once a frame, whatever it asks for.
type byFrames[S any, I rollback.Input] struct {
	machine[S, I]
	out datagram.Outbox
}

func (f *byFrames[S, I]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	f.pacing = frameDue
	for range maxTurns {
		send, wake := f.machine.Advance(now)
		for _, d := range send {
			f.out.Add(d)
		}
		if wake.After(now) {
			break
		}
	}
	return f.out.Take(), now
}

// pointerTo is the pointer through which a message of type M is read.
type pointerTo[M any] interface {
	*M
	wire.Message
}

// decode gives a message to hear, unless it is malformed.
func decode[M any, P pointerTo[M]](message []byte, hear func(M)) {
	var decoded M
	if wire.Unmarshal(message, P(&decoded)) {
		hear(decoded)
	}
}

// noted is decode for a table of a seat's methods.
func noted[T, M any, P pointerTo[M]](hear func(T, M)) func(T, []byte) *Failure {
	return func(seat T, message []byte) *Failure {
		decode[M, P](message, func(decoded M) { hear(seat, decoded) })
		return nil
	}
}

// judged is noted for a message that may end the seat.
func judged[T, M any, P pointerTo[M]](hear func(T, M) *Failure) func(T, []byte) *Failure {
	return func(seat T, message []byte) (failure *Failure) {
		decode[M, P](message, func(decoded M) { failure = hear(seat, decoded) })
		return failure
	}
}

// needed is judged for a message that the seat cannot go on without, so that a malformed one ends it too.
func needed[T, M any, P pointerTo[M]](hear func(T, M) *Failure) func(T, []byte) *Failure {
	return func(seat T, message []byte) *Failure {
		failure := senseless()
		decode[M, P](message, func(decoded M) { failure = hear(seat, decoded) })
		return failure
	}
}
