package p2p

import "github.com/backtrack-game/backtrack/p2p/rollback"

// HearPeer and HearRelay let tests speak to a seat from inside its channels,
// as a hostile peer or relay could.
func (s *Seat[S, I]) HearPeer(message []byte)  { s.hear(thePeer, message) }
func (s *Seat[S, I]) HearRelay(message []byte) { s.hear(theRelay, message) }

// Ahead returns the last state that a spectator has simulated, its tick and its running hash.
func (w *Spectator[S, I]) Ahead() (S, rollback.Tick, rollback.Running) {
	return w.states[len(w.states)-1], w.head(), w.newest.Running
}

func (w *Spectator[S, I]) HearRelay(message []byte) { w.hear(message) }

// Phase returns the name of the seat's phase.
func (s *Seat[S, I]) Phase() string { return string(s.phase) }
