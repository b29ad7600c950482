package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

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

// frames is a seat whose Advance is called once a frame, whatever it asks for.
type frames[S any, I rollback.Input] struct {
	seat *Seat[S, I]
	out  datagram.Outbox
}

func (f *frames[S, I]) Receive(now time.Time, d datagram.Datagram) { f.seat.Receive(now, d) }

func (f *frames[S, I]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	f.seat.pacing = frameDue
	for range maxTurns {
		send, wake := f.seat.Advance(now)
		for _, d := range send {
			f.out.Add(d)
		}
		if wake.After(now) {
			break
		}
	}
	return f.out.Take(), now
}

// advanceSession plays the ticks that are due, and returns any payload.
func (s *Seat[S, I]) advanceSession() (payload []byte) {
	switch s.pacing {
	case byDeadline:
		var wake time.Time
		payload, wake = s.match.session.Advance(s.turn.Now)
		s.turn.WakeBy(wake)
	case frameDue:
		payload, s.pacing = s.match.session.Update(s.turn.Now), framePlayed
	}
	return payload
}
