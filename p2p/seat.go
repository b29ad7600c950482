package p2p

import (
	"log/slog"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/playerlist"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/deal"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/meeting"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/messaging"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Seat is one player, from invite to result and through any rematches. It is
// not safe for concurrent use.
type Seat[S any, I rollback.Input] struct {
	lifecycle
	cfg      Config[S, I]
	route    route.Route
	player   rollback.Player
	pacing   pacing
	handlers map[wire.Kind]handler[S, I]

	// The parts. Only the seat calls them, and they never call back.
	room     *room.Room
	reach    *reach.Reach
	meeting  *meeting.Meeting
	dealer   *deal.Dealer[S, I]
	votes    deal.Votes
	messages *messaging.Queue
	transfer rejoin.Transfer

	memo      rejoin.Memo           // has the wish as it stands, where cfg has only the first
	handover  *protocol.Handover[I] // the survivor's, while it is checked
	recovery  recovery
	guestWish []byte
	match     *match[S, I] // the latest, from the first time that the seat is starting
	parted    *Failure     // why a host is parting from its guest
	// overranRelay says that the relay has complained of too many bytes, whatever allowance it names.
	overranRelay bool
	// wasOffline says that the machine has been offline while the seat was entering.
	wasOffline bool
	told       told
	traffic    Traffic
}

// told is what the player was last told, so that each change is told once.
type told struct {
	path       PathChanged
	entry      diagnosis.Finding // what keeps the seat out of its room for now
	relayLost  bool
	refusal    protocol.Refusal
	turnedAway uint16          // the protocol of the last visitor who had another
	playerList playerlist.List // what spectators were
	wish       []byte          // the last that a guest sent its host
}

// newSeat returns a seat with no route yet. It can be read and given commands, but not run.
func newSeat[S any, I rollback.Input](cfg Config[S, I], player rollback.Player, log *slog.Logger) *Seat[S, I] {
	return &Seat[S, I]{
		lifecycle: newLifecycle(preparing, log),
		cfg:       cfg, player: player, handlers: handlers[S, I](),
		room: &room.Room{}, reach: &reach.Reach{}, messages: messaging.New(),
		memo: rejoin.Memo{Wish: cfg.Wish},
	}
}

// open gives the seat its route and its parts, so that it is ready to run.
func (s *Seat[S, I]) open(r route.Route) error {
	if err := s.cfg.validate(); err != nil {
		return err
	}
	if err := r.Complete(s.player); err != nil {
		return err
	}
	place, err := r.OpenRoom(protocol.Role(s.player), referee.For(s.cfg.Game))
	if err != nil {
		return err
	}
	s.route, s.room, s.reach = r, place, r.NewReach(s.player)
	s.memo.Restore(r.Memo, s.player)
	s.dealer = deal.New(s.cfg.Game, r.Rand)
	s.meeting = s.newMeeting()
	if err := s.SetWish(s.Wish()); err != nil {
		return err
	}
	if s.player == rollback.Host {
		s.meeting.OpenRoster(r.WatchKeys.Signing, roomkey.TicketFor(r.RelayKey, r.Keys.Room))
		s.meeting.Pin(s.memo.Guest)
		s.presentRoster()
		if !r.Resume {
			s.dealer.Prepare(1)
		}
	}
	s.move(gotRoute)
	return nil
}

// Player returns which seat this is.
func (s *Seat[S, I]) Player() rollback.Player { return s.player }

// Events returns what has happened since it was last called.
func (s *Seat[S, I]) Events() []Event {
	s.messages.TakeAll()
	return s.lifecycle.Events()
}

// Effects returns what is new of a [rollback.Emitter]'s effects, and is valid until the next call.
// Each is reported once as Happened, however often its tick is simulated, and then as Undone or Certain.
func (s *Seat[S, I]) Effects() []rollback.Effect[any] {
	if s.match == nil {
		return nil
	}
	return s.match.session.Effects()
}

// State returns the newest state, which may rest on predictions, or nil before
// the first match is set up. It must not be changed, and is valid until the
// seat next runs; copy it to keep it.
func (s *Seat[S, I]) State() *S { return s.StateAt(s.Tick()) }

// StateAt is like State for a recent tick, as now believed, and nil for any
// other. It has the last 256 ticks. For a [rollback.Copier], or a
// [rollback.Sizer] above 16 KiB, count only on those from Confirmed()-1 on.
func (s *Seat[S, I]) StateAt(tick rollback.Tick) *S {
	if s.match == nil {
		return nil
	}
	return s.match.session.StateAt(tick)
}

// Tick returns the tick of the newest state.
func (s *Seat[S, I]) Tick() rollback.Tick {
	if s.match == nil {
		return 0
	}
	return s.match.session.Tick()
}

// Confirmed returns the newest tick that no late input can change. Show scores
// and winners from its state.
func (s *Seat[S, I]) Confirmed() rollback.Tick {
	if s.match == nil {
		return 0
	}
	return s.match.session.Confirmed()
}

// Fraction returns how much of the time to the next tick had passed when the
// seat last ran, from 0 to 1, for drawing between ticks. It stays at 1 while no tick comes.
func (s *Seat[S, I]) Fraction() float64 {
	if s.match == nil {
		return 0
	}
	last, next := s.match.session.TickTimes()
	return pace.Fraction(last, s.turn.Now, next)
}

// OutageLeft returns how much longer an interrupted match will wait, or zero
// if it is not interrupted.
func (s *Seat[S, I]) OutageLeft() time.Duration {
	if s.match == nil || !s.match.progress.interrupted {
		return 0
	}
	return max(OutageLimit-s.turn.Now.Sub(s.match.progress.at), 0)
}

// ResumesIn returns how much is left of the count that [rollback.Options.CountIn]
// asks for, or zero outside one. It follows Resumed.
func (s *Seat[S, I]) ResumesIn() time.Duration {
	if s.match == nil {
		return 0
	}
	return s.match.session.ResumesIn(s.turn.Now)
}

// Silence returns how long the other player has not been heard, or zero if the
// two have not met. In a lobby or after a match, they are lost at [OutageLimit].
func (s *Seat[S, I]) Silence() time.Duration {
	if !s.in(met...) {
		return 0
	}
	return s.turn.Now.Sub(s.meeting.Heard())
}

// SetDelay changes the input delay, for this match and later ones.
func (s *Seat[S, I]) SetDelay(delay rollback.Delay) error {
	if err := (rollback.Options{Delay: delay}).Validate(); err != nil {
		return err
	}
	s.cfg.Delay = delay
	if s.match == nil {
		return nil
	}
	return s.match.session.SetDelay(delay)
}

// Stats describes the current match, and the seat's traffic since it opened.
type Stats struct {
	rollback.Stats
	Traffic
	// Path is empty until the first match starts, or the players are in a lobby. There, RTT and Jitter are set too.
	Path Path
	// WebSocket is as in [PathChanged].
	WebSocket bool
}

// Traffic counts bytes on the wire, IP and UDP headers included.
type Traffic struct {
	// SentDirect went straight to the other player, probes included.
	// SentRelay is all the rest: reports, forwarded inputs, handshakes and STUN.
	SentDirect, SentRelay int64
	Received              int64
	// Dropped counts datagrams that were malformed, forged, repeated or late.
	Dropped int64
}

// Stats returns the figures as they stand.
func (s *Seat[S, I]) Stats() Stats {
	stats := Stats{Traffic: s.traffic, Path: s.told.path.Path, WebSocket: s.told.path.WebSocket}
	if s.match != nil {
		stats.Stats = s.match.session.Stats()
	} else if s.in(inLobby) {
		stats.RTT, stats.Jitter = s.meeting.RoundTrip()
	}
	for _, n := range s.room.OwnStats().Drops {
		stats.Dropped += int64(n)
	}
	return stats
}
