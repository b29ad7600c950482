package p2p

import (
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/link"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/deal"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/meeting"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/reach"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// pollEvery is the longest sleep of a seat or spectator. Every timer but
// the tick is coarse, so they are all checked at this pace.
const pollEvery = 25 * time.Millisecond

// Seat is one player, from invite to result and through any rematches. It is a
// [datagram.Machine], and is not safe for concurrent use.
type Seat[S any, I rollback.Input] struct {
	cfg    Config[S, I]
	player rollback.Player
	game   referee.Game
	events eventQueue

	route       Route
	room        *room.Room
	refusalTold protocol.Refusal
	reach       *reach.Reach
	meeting     *meeting.Meeting
	path        Path
	// relayLost says that the player has been told of the relay's absence.
	relayLost bool

	rejoin rejoin[I]
	dealer *deal.Dealer[S, I]
	votes  deal.Votes
	match  *match[S, I] // nil until the first is set up
	ending *ending      // nil until the seat starts to leave

	turn    pace.Turn
	traffic Traffic
}

// NewHost returns seat 1, which opens the room.
func NewHost[S any, I rollback.Input](cfg Config[S, I], route Route) (*Seat[S, I], error) {
	if route.Keys.Signing != nil && route.WatchKeys.Signing == nil {
		route.WatchKeys = route.Keys.Watch.Keys()
	}
	s, err := newSeat(cfg, route, rollback.Host)
	if err != nil {
		return nil, err
	}
	route = s.route
	s.meeting.OpenRoster(route.WatchKeys.Signing, route.RelayKey.Ticket(route.Keys.Room))
	s.room.SetRoster(s.meeting.Roster())
	if err := s.dealer.SetWish(cfg.Wish); err != nil {
		return nil, err
	}
	if !route.Resume {
		s.dealer.Prepare(1)
	}
	return s, nil
}

// NewGuest returns seat 2, which joins the room, or rejoins it if the route has the seat's key.
func NewGuest[S any, I rollback.Input](cfg Config[S, I], route Route) (*Seat[S, I], error) {
	return newSeat(cfg, route, rollback.Guest)
}

func newSeat[S any, I rollback.Input](cfg Config[S, I], route Route, player rollback.Player) (*Seat[S, I], error) {
	s := &Seat[S, I]{cfg: cfg, player: player}
	if err := (rollback.Config[S, I]{Options: cfg.Options, Game: cfg.Game, Input: cfg.Input}).Validate(); err != nil {
		return nil, err
	}
	if route.Rand == nil {
		route.Rand = rand.Reader
	}
	switch {
	case route.SeatKey == nil && !route.Resume:
		route.SeatKey = secure.NewKey(route.Rand)
	case len(route.SeatKey) != ed25519.PrivateKeySize:
		return nil, errors.New("retaking a seat needs its Ed25519 private key")
	}
	s.game = referee.For(cfg.Game)
	var err error
	s.route = route
	if s.room, err = route.openRoom(protocol.Role(player), s.game); err != nil {
		return nil, err
	}
	s.dealer = deal.New(cfg.Game, route.Rand)
	s.reach = route.newReach(player)
	greeting := protocol.Greeting{Name: cfg.Name}
	greeting.Game, greeting.Rules = cfg.Game.ID()
	s.meeting = meeting.New(link.Config{
		Keys: route.Keys, Player: player, SeatKey: route.SeatKey, Rand: route.Rand,
		Dial: player == rollback.Guest || route.Resume, RelayOnly: route.RelayOnly,
	}, greeting)
	return s, nil
}

// Receive implements [datagram.Machine].
func (s *Seat[S, I]) Receive(now time.Time, d datagram.Datagram) {
	s.turn.Now = now
	s.traffic.Received += wireSize(d)
	var genuine bool
	switch {
	case s.Done() || len(d.Data) > datagram.MaxSize || !d.Remote.IsValid():
	case wire.KindOf(d.Data) == protocol.KindPeer:
		genuine = s.receiveFromPeer(d)
	case binding.Is(d.Data):
		genuine = s.reach.Receive(now, d)
	default:
		genuine = s.room.Receive(now, d)
	}
	s.post()
	s.hearRoom()
	if !genuine {
		s.traffic.Dropped++
	}
}

// Advance implements [datagram.Machine].
func (s *Seat[S, I]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	s.turn = pace.Turn{Now: now}
	if s.Done() {
		return nil, now.Add(time.Hour)
	}
	s.room.Begin(&s.turn)
	wake := now.Add(pollEvery)
	if s.ending == nil {
		s.advanceMeeting(now)
	}
	if s.match != nil && (s.ending == nil || s.match.finished) {
		wake = s.advanceMatch(now)
	}
	if !s.room.Entered().IsZero() {
		if s.ending != nil {
			s.sendBye()
		}
		s.meeting.Advance(now)
		s.post()
	}
	if s.ending != nil {
		s.advanceEnding(now)
	}
	s.turn.Wake = wake
	s.turn.WakeBy(now.Add(pollEvery))
	s.room.Exchange(&s.turn)
	s.hearRoom()
	send := s.room.Outgoing()
	s.traffic.count(send)
	return send, s.turn.Wake
}

// post hands what the link and the reach have to send to the room.
func (s *Seat[S, I]) post() { s.room.Post(s.turn.Now, s.meeting.Outgoing()) }

func (s *Seat[S, I]) hearRoom() {
	for message := range s.room.Messages(s.turn.Now) {
		s.hearRelay(s.turn.Now, message)
		s.post()
	}
}

// hearRelay takes a message from the relay.
func (s *Seat[S, I]) hearRelay(now time.Time, message []byte) {
	switch wire.KindOf(message) {
	case protocol.KindForward:
		if !s.receiveFromPeer(datagram.Datagram{Data: message[1:]}) {
			s.traffic.Dropped++
		}
	case protocol.KindAdmitted:
		s.admitted()
	case protocol.KindRefused:
		s.hearRefusal(now, message)
	case protocol.KindDealt:
		noted(message, s.hearDealt)
	case protocol.KindCheckpoint:
		s.hearCheckpoint(message)
	case protocol.KindStatus:
		if s.match != nil {
			noted(message, s.hearStatus)
		}
	case protocol.KindRuling:
		if s.match != nil {
			noted(message, s.match.repair.HearRuling)
		}
	}
}

// hearPeer takes a payload or message from the other player.
func (s *Seat[S, I]) hearPeer(now time.Time, message []byte) {
	switch kind := wire.KindOf(message); {
	case !s.meeting.Counts(kind):
	case kind == protocol.KindIdentity:
		s.hearHandshake()
	case kind == protocol.KindBye:
		s.hearBye(now, message)
	case kind == protocol.KindPayload:
		s.hearPayload(now, message[1:])
	case s.ending != nil:
	case kind == protocol.KindGreeting:
		s.hearGreeting(now, message)
	case kind == protocol.KindSetup:
		s.fail(decoded(message, s.hearSetup))
	case kind == protocol.KindHandover:
		s.hearHandover(message)
	case kind == protocol.KindRematch:
		noted(message, s.hearRematch)
	case s.match != nil:
		if !s.match.finished {
			s.fail(decoded(message, s.hearMismatch))
		}
		noted(message, s.match.repair.HearDoubt)
		noted(message, s.match.repair.HearRepaired)
	}
}

// Events returns what has happened since it was last called.
func (s *Seat[S, I]) Events() []Event { return s.events.take() }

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

// decoded gives message to hear, unless it is malformed.
func decoded[M any, P interface {
	*M
	wire.Message
}](message []byte, hear func(M) *Failure) *Failure {
	var m M
	if !wire.Unmarshal(message, P(&m)) {
		return nil
	}
	return hear(m)
}

func (s *Seat[S, I]) fail(failure *Failure) {
	if failure != nil {
		s.end(failure)
	}
}

// noted is decoded for a message that cannot end the seat.
func noted[M any, P interface {
	*M
	wire.Message
}](message []byte, hear func(M)) {
	var m M
	if wire.Unmarshal(message, P(&m)) {
		hear(m)
	}
}

func (s *Seat[S, I]) receiveFromPeer(d datagram.Datagram) (genuine bool) {
	genuine = s.meeting.Receive(s.turn.Now, d)
	for message, ok := s.meeting.Next(s.turn.Now); ok; message, ok = s.meeting.Next(s.turn.Now) {
		s.hearPeer(s.turn.Now, message)
	}
	return genuine
}
