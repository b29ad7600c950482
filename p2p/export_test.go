package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// HearPeer and HearRelay let tests speak to a seat from inside its channels,
// as a hostile peer or relay could.
func (s *Seat[S, I]) HearPeer(message []byte)  { s.hear(s.otherPlayer(), message) }
func (s *Seat[S, I]) HearRelay(message []byte) { s.hear(theRelay, message) }

// Ahead returns the last state that a spectator has simulated, its tick and its running hash.
func (w *Spectator[S, I]) Ahead() (S, rollback.Tick, rollback.Running) {
	return w.states[len(w.states)-1], w.head(), w.newest.Running
}

func (w *Spectator[S, I]) HearRelay(message []byte) { w.hear(message) }

// Phase returns the name of the seat's phase.
func (s *Seat[S, I]) Phase() string { return string(s.phase) }

// TellRelay lets tests make a seat say what an honest one would not.
func (s *Seat[S, I]) TellRelay(message wire.Message) { s.room.SendReliably(message) }

// EnterAs has a host that has not yet run name another game to the relay.
func (s *Seat[S, I]) EnterAs(game referee.Game) (err error) {
	if s.room, err = s.route.openRoom(protocol.Host, game); err == nil {
		s.presentRoster()
	}
	return err
}

// Record returns what the seat would hand to a player who rejoins.
func (s *Seat[S, I]) Record() *protocol.Handover[I] {
	return &protocol.Handover[I]{Setup: s.match.setup, Handover: s.match.session.Handover(s.match.trail[0])}
}

// ByFrames returns the seat as a Conn runs it.
func (s *Seat[S, I]) ByFrames() datagram.Machine { return &frames[S, I]{seat: s} }

// Pause makes a Conn find, at its next Update, that so long has passed.
func (c *Conn[S, I]) Pause(d time.Duration) { c.skipped -= d }

// GuestKey returns the seat key that the seat's roster names as the guest's.
func (s *Seat[S, I]) GuestKey() [32]byte { return s.meeting.Roster().Guest }
