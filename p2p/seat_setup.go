package p2p

import (
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// deal is the host's request for the next match's set-up. The first is made
// while the host waits, so that it costs the guest no time.
type deal struct {
	match protocol.Match
	asked time.Time
	sent  bool // on the present channel to the relay
	// refused says that the relay's answer was of no use.
	refused bool
	ready   bool
	setup   []byte
}

func (s *Seat[S, I]) advanceDeal(now time.Time) {
	d := s.deal
	if d == nil || s.ending != nil {
		return
	}
	if d.asked.IsZero() {
		d.asked = now
	}
	if !d.ready {
		s.askForDeal(now, d)
	}
	if g := s.peer.greeting; d.ready && g != nil && (s.match != nil || !g.Playing) {
		s.sendSetup(now)
	}
}

func (s *Seat[S, I]) askForDeal(now time.Time, d *deal) {
	switch {
	case d.refused || !s.room.Grant().Referees || s.room.Silent() || now.Sub(d.asked) >= protocol.RelayPatience:
		setup, err := s.dealHere(s.cfg.Wish)
		if err != nil {
			s.end(failf(BadConfig, "%v", err))
			return
		}
		d.setup, d.ready = setup, true
	case !d.sent:
		d.sent = true
		s.room.SendReliably(&protocol.Wish{Match: d.match, Wish: s.cfg.Wish})
	}
}

// dealHere deals without the relay.
func (s *Seat[S, I]) dealHere(wish []byte) ([]byte, error) {
	setup, err := s.game.Deal(wish, secure.Uint64(s.route.Rand))
	if err != nil {
		return nil, fmt.Errorf("dealing the match: %w", err)
	}
	state, err := s.cfg.Game.Start(setup)
	if err != nil {
		return nil, fmt.Errorf("starting the game: %w", err)
	}
	if size := max(len(wish), len(setup), len(s.cfg.Game.Encode(nil, &state))); size > MaxState {
		return nil, fmt.Errorf("the game's state or set-up takes %d bytes, and at most %d can be sent", size, MaxState)
	}
	return setup, nil
}

func (s *Seat[S, I]) hearDealt(message []byte) {
	var dealt protocol.Dealt
	d := s.deal
	if !wire.Unmarshal(message, &dealt) || d == nil || d.ready || dealt.Match != d.match {
		return
	}
	err := errors.New(dealt.Problem)
	if dealt.Problem == "" {
		_, err = s.cfg.Game.Start(dealt.Setup)
	}
	if err != nil {
		d.refused = true
		s.events.add(Notice{RelayRefused, fmt.Sprintf("the relay could not deal this match (%v), so the host does", err)})
		return
	}
	d.setup, d.ready = dealt.Setup, true
}

// sendSetup gives the greeted guest the seat for good, and starts a match.
func (s *Seat[S, I]) sendSetup(now time.Time) {
	if route := &s.route; !s.roster.Full() {
		s.adoptRoster(s.roster.Seat(route.Keys.Room, route.SeatKey, s.peer.key))
		s.room.SendReliably(&s.roster)
	}
	setup := protocol.Setup{Match: s.deal.match, ID: secure.Uint64(s.route.Rand), Roster: s.roster, Setup: s.deal.setup}
	s.deal = nil
	s.link.SendReliably(&setup)
	s.startMatch(now, setup)
}

func (s *Seat[S, I]) hearSetup(now time.Time, message []byte) {
	var setup protocol.Setup
	whole := wire.Unmarshal(message, &setup)
	asked := s.match == nil || s.match.wantsRematch && setup.Match == s.match.setup.Match+1
	if !whole || !asked || s.player != rollback.Guest || !s.adoptRoster(setup.Roster) {
		s.end(failf(ProtocolViolated, "the other player sent a set-up that makes no sense"))
		return
	}
	s.startMatch(now, setup)
}

func (s *Seat[S, I]) startMatch(now time.Time, setup protocol.Setup) {
	session, err := rollback.NewSession(s.sessionConfig(setup.Match), setup.Setup)
	if err != nil {
		s.end(failf(ProtocolViolated, "the host's set-up cannot be played: %v", err))
		return
	}
	s.openMatch(now, setup, session, "")
}

func (s *Seat[S, I]) sessionConfig(match protocol.Match) rollback.Config[S, I] {
	cfg := rollback.Config[S, I]{
		Options: s.cfg.Options, Game: s.cfg.Game, Player: s.player, Input: s.cfg.Input,
		Match: uint32(match), Tamper: s.cfg.Tamper, Stopwatch: s.route.Stopwatch,
	}
	if s.cfg.Journal != nil {
		cfg.OnConfirm = s.cfg.Journal.Confirm
	}
	return cfg
}
