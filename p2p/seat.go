package p2p

import (
	"log/slog"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/placard"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/deal"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/mail"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/meeting"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/parcel"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Seat is one player, from invite to result and through any rematches. It is a
// [datagram.Machine], and is not safe for concurrent use.
type Seat[S any, I rollback.Input] struct {
	lifecycle
	cfg    Config[S, I]
	route  Route
	player rollback.Player
	pacing pacing
	heeded map[wire.Kind]heeding[S, I]

	// The parts. Only the seat calls them, and they never call back.
	room    *room.Room
	reach   *reach.Reach
	meeting *meeting.Meeting
	dealer  *deal.Dealer[S, I]
	votes   deal.Votes
	mail    *mail.Box
	parcels parcel.Office

	memo     memo                  // has the wish as it stands, where cfg has only the first
	record   *protocol.Handover[I] // the survivor's, while it is checked
	recovery recovery
	match    *match[S, I] // the latest, from the first time that the seat is starting
	parted   *Failure     // why a host is parting from its guest
	// overranRelay says that the relay has complained of too many bytes, whatever allowance it names.
	overranRelay bool
	told         told
	traffic      Traffic
}

// told is what the player was last told, so that each change is told once.
type told struct {
	path       Path
	relayLost  bool
	refusal    protocol.Refusal
	turnedAway uint16          // the protocol of the last visitor who had another
	placard    placard.Placard // what spectators were
	wish       []byte          // the last that a guest sent its host
}

// NewHost returns seat 1, which opens the room.
func NewHost[S any, I rollback.Input](cfg Config[S, I], route Route) (*Seat[S, I], error) {
	return newSeat(cfg, rollback.Host, route.Logger).open(route)
}

// NewGuest returns seat 2, which joins the room, or rejoins it if the route has the seat's key.
func NewGuest[S any, I rollback.Input](cfg Config[S, I], route Route) (*Seat[S, I], error) {
	return newSeat(cfg, rollback.Guest, route.Logger).open(route)
}

// newSeat returns a seat with no route yet. It can be read and given commands, but not run.
func newSeat[S any, I rollback.Input](cfg Config[S, I], player rollback.Player, log *slog.Logger) *Seat[S, I] {
	return &Seat[S, I]{
		lifecycle: newLifecycle(preparing, log),
		cfg:       cfg, player: player, heeded: heeded[S, I](),
		room: &room.Room{}, reach: &reach.Reach{}, mail: mail.New(),
		memo: memo{Wish: cfg.Wish},
	}
}

// open gives the seat its route and its parts, and returns it ready to run.
func (s *Seat[S, I]) open(route Route) (*Seat[S, I], error) {
	if err := s.cfg.validate(); err != nil {
		return nil, err
	}
	if err := route.complete(s.player); err != nil {
		return nil, err
	}
	place, err := route.openRoom(protocol.Role(s.player), referee.For(s.cfg.Game))
	if err != nil {
		return nil, err
	}
	s.route, s.room = route, place
	s.memo.restore(route.Memo, s.player)
	s.reach = route.newReach(s.player)
	s.dealer = deal.New(s.cfg.Game, route.Rand)
	s.meeting = s.newMeeting()
	if err := s.SetWish(s.Wish()); err != nil {
		return nil, err
	}
	if s.player == rollback.Host {
		s.meeting.OpenRoster(route.WatchKeys.Signing, route.RelayKey.Ticket(route.Keys.Room))
		s.meeting.Pin(s.memo.Guest)
		s.presentRoster()
		if !route.Resume {
			s.dealer.Prepare(1)
		}
	}
	s.move(gotRoute)
	return s, nil
}

// Receive implements [datagram.Machine].
func (s *Seat[S, I]) Receive(now time.Time, d datagram.Datagram) {
	s.turn.Now = now
	s.traffic.Received += wireSize(d)
	if !s.receive(d) {
		s.traffic.Dropped++
	}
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

// Advance implements [datagram.Machine]. It asks to be called at the seat's next
// deadline. A command, such as Leave, is carried out by the next call.
func (s *Seat[S, I]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	s.turn = pace.NewTurn(now, longestSleep)
	if s.Done() {
		return nil, now.Add(time.Hour)
	}
	s.room.Begin(&s.turn)
	s.work()
	s.room.Exchange(&s.turn)
	s.hearRelay()
	send := s.room.Outgoing()
	s.reach.Reroute(send)
	s.traffic.count(send)
	return send, s.turn.Wake
}

// Player returns which seat this is.
func (s *Seat[S, I]) Player() rollback.Player { return s.player }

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
