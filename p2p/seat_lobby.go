package p2p

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// With Config.Lobby on both sides, two players who have met can talk before they play.

// gathers reports whether the first match is to wait for [Seat.Start].
func (s *Seat[S, I]) gathers() bool { return s.cfg.Lobby && s.meeting.PeerOptions().Lobby }

// gather keeps the seat for the guest from now on, if it can be opened again should they go.
func (s *Seat[S, I]) gather() {
	s.move(metInLobby)
	if s.stays() {
		s.seatGuest()
	}
}

// Start ends the lobby, and starts the first match. Only the host can. A wish,
// unless nil, replaces Config.Wish.
func (s *Seat[S, I]) Start(wish []byte) error {
	if s.player != rollback.Host || !s.in(gathering) {
		return errors.New("only a host can start a match, and only with a guest in its lobby")
	}
	if wish != nil {
		if err := s.SetWish(wish); err != nil {
			return err
		}
	}
	s.move(hostStarted)
	return nil
}

// keepLobby measures the connection, and gives up on a player who has been silent for too long.
func (s *Seat[S, I]) keepLobby() *Failure {
	s.meeting.Sound(&s.turn)
	if !s.turn.Waited(s.meeting.Heard(), OutageLimit) {
		return nil
	}
	if s.expectsPeer() {
		return sharedFailure(Timeout)
	}
	s.meeting.Disconnect()
	s.dismissPeer(sharedFailure(Timeout))
	return nil
}

// Silence returns how long the other player has not been heard, or zero if the
// two have not met. In a lobby or after a match, they are lost at [OutageLimit].
func (s *Seat[S, I]) Silence() time.Duration {
	if !s.in(met...) {
		return 0
	}
	return s.turn.Now.Sub(s.meeting.Heard())
}
