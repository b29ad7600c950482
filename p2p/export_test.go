package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/repair"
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

// Remember gives a route what its host's seat would have saved.
func (s *Seat[S, I]) Remember(route *Route) { route.memo = new(s.memo) }

// TellPeer and TellRelay let tests make a seat say what an honest one would not.
func (s *Seat[S, I]) TellPeer(message wire.Message)  { s.meeting.SendReliably(message) }
func (s *Seat[S, I]) TellRelay(message wire.Message) { s.room.Send(s.turn.Now, message) }

// TellRelayReliably is TellRelay for what travels in the stream.
func (s *Seat[S, I]) TellRelayReliably(message wire.Message) { s.room.SendReliably(message) }

// EnterAs has a host that has not yet run name another game to the relay.
func (s *Seat[S, I]) EnterAs(game referee.Game) (err error) {
	if s.room, err = s.route.openRoom(protocol.Host, game); err == nil {
		s.presentRoster()
	}
	return err
}

// Session returns the session of the seat's match.
func (s *Seat[S, I]) Session() *rollback.Session[S, I] { return s.match.session }

// Record returns what the seat would hand to a player who rejoins.
func (s *Seat[S, I]) Record() *protocol.Handover[I] {
	return &protocol.Handover[I]{Setup: s.match.setup, Handover: s.match.session.Handover()}
}

// IgnoreRepairs has the seat report as before, but hear of no desync.
func (s *Seat[S, I]) IgnoreRepairs() {
	s.match.repair = repair.New(unmoved[S, I]{s.match.session}, s.match.setup.Match, s.player, rollback.TickRate)
}

type unmoved[S any, I rollback.Input] struct{ *rollback.Session[S, I] }

func (unmoved[S, I]) Mismatch() (rollback.Mismatch, bool)  { return rollback.Mismatch{}, false }
func (unmoved[S, I]) HearMismatch(rollback.Mismatch) error { return rollback.ErrIgnored }

// Pretend has the seat's reports dispute the first epoch, and hold forged to be its base.
func (s *Seat[S, I]) Pretend(forged rollback.Snapshot) {
	s.match.repair = repair.New(pretender[S, I]{unmoved[S, I]{s.match.session}, forged}, s.match.setup.Match, s.player, rollback.TickRate)
}

type pretender[S any, I rollback.Input] struct {
	unmoved[S, I]
	forged rollback.Snapshot
}

func (p pretender[S, I]) Base() (rollback.Tick, rollback.Running, bool) {
	return p.forged.Tick, p.forged.Running, true
}

func (p pretender[S, I]) Mismatch() (rollback.Mismatch, bool) {
	return rollback.Mismatch{Tick: p.forged.Tick, Running: p.forged.Running, Since: p.forged.Tick}, true
}

func (p pretender[S, I]) Simulate(rollback.Tick) rollback.Snapshot { return p.forged }

func (pretender[S, I]) Vouches(rollback.Snapshot) bool { return true }

// ByFrames returns the seat as a Conn runs it.
func (s *Seat[S, I]) ByFrames() datagram.Machine { return &frames[S, I]{seat: s} }

// Pause makes a Conn find, at its next Update, that so long has passed.
func (c *Conn[S, I]) Pause(d time.Duration) { c.skipped -= d }

// GuestKey returns the seat key that the seat's roster names as the guest's.
func (s *Seat[S, I]) GuestKey() [32]byte { return s.meeting.Roster().Guest }

// SpoilTicket leaves a guest with a roster whose ticket opens no room. Only the relay can tell.
func (s *Seat[S, I]) SpoilTicket() {
	roster := s.meeting.Roster()
	roster.Ticket[0]++
	s.adoptRoster(roster)
}

// LeaveRelay has the seat leave the room, and play on.
func (s *Seat[S, I]) LeaveRelay() { s.room.Leave(s.turn.Now) }
