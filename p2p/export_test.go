package p2p

// HearPeer and HearRelay let tests speak to a seat from inside its channels,
// as a hostile peer or relay could.
func (s *Seat[S, I]) HearPeer(message []byte)  { s.hearPeer(s.now, message) }
func (s *Seat[S, I]) HearRelay(message []byte) { s.hearRelay(s.now, message) }

func (w *Spectator[S, I]) HearRelay(message []byte) { w.hearRelay(w.now, message) }
