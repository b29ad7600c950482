package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// rejoin is what brings a seat into a match that the peer is already in.
type rejoin[I rollback.Input] struct {
	handover   *protocol.Handover[I]
	checkpoint *protocol.Checkpoint
}

// handOver is the survivor's half of a rejoin.
func (s *Seat[S, I]) handOver() {
	m := s.match
	s.fail(s.carryOut(m.repair.SettleAlone()))
	s.meeting.SendReliably(&protocol.Handover[I]{Setup: m.setup, Handover: m.session.Handover()})
	s.dealer.Cancel()
}

func (s *Seat[S, I]) hearHandover(message []byte) {
	var h protocol.Handover[I]
	if s.match != nil || !wire.Unmarshal(message, &h) || !s.adoptRoster(h.Setup.Roster) {
		s.end(failf(ProtocolViolated, "the other player sent a record of the match that makes no sense"))
		return
	}
	s.rejoin.handover = &h
}

func (s *Seat[S, I]) hearCheckpoint(message []byte) {
	var c protocol.Checkpoint
	if s.match == nil && wire.Unmarshal(message, &c) {
		s.rejoin.checkpoint = &c
	}
}

// advanceRejoin takes the match up from the relay's snapshot, provided that it
// comes and agrees with the survivor's record. Otherwise the survivor's serves.
func (s *Seat[S, I]) advanceRejoin(now time.Time) {
	h, c, source := s.rejoin.handover, s.rejoin.checkpoint, FromHost
	if c == nil && s.room.Grant().Referees && now.Sub(s.meeting.Peer().Greeted) < protocol.RelayPatience {
		return
	}
	if c != nil && c.Match == h.Setup.Match && rollback.Corroborates(s.cfg.Game, h.Handover, c.Snapshot) {
		h.Base, source = c.Snapshot, FromRelay
	}
	s.rejoin.handover, s.rejoin.checkpoint = nil, nil
	s.dealer.Cancel()
	session, err := rollback.Resume(s.sessionConfig(h.Setup.Match), h.Handover, now)
	if err != nil {
		s.end(failf(ProtocolViolated, "the match cannot be taken up: %v", err))
		return
	}
	s.openMatch(h.Setup, session, source)
}
