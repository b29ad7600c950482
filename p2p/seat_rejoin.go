package p2p

import (
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// rejoin is what brings a seat into a match that the peer is already in.
type rejoin[I rollback.Input] struct {
	record     protocol.Handover[I] // the survivor's
	checkpoint *protocol.Checkpoint // the relay's, if it has come
}

// handOver is the survivor's half of a rejoin.
func (s *Seat[S, I]) handOver() *Failure {
	m := s.match
	failure := s.carryOut(m.repair.SettleAlone())
	s.meeting.SendReliably(&protocol.Handover[I]{Setup: m.setup, Handover: m.session.Handover()})
	s.dealer.Cancel()
	return failure
}

func (s *Seat[S, I]) hearHandover(message []byte) *Failure {
	if !wire.Unmarshal(message, &s.rejoin.record) || !s.adoptRoster(s.rejoin.record.Setup.Roster) {
		return failf(ProtocolViolated, "the other player sent a record of the match that makes no sense")
	}
	s.move(gotRecord)
	return nil
}

func (s *Seat[S, I]) hearCheckpoint(checkpoint protocol.Checkpoint) {
	s.rejoin.checkpoint = &checkpoint
}

// takeUpMatch starts from the relay's snapshot, provided that it comes and
// agrees with the survivor's record. Otherwise the survivor's serves.
func (s *Seat[S, I]) takeUpMatch() *Failure {
	record, checkpoint, source := s.rejoin.record, s.rejoin.checkpoint, FromHost
	mayYetCome := s.room.Grant().Referees && !s.turn.Waited(s.meeting.Peer().Greeted, protocol.RelayPatience)
	if checkpoint == nil && mayYetCome {
		return nil
	}
	ofThisMatch := checkpoint != nil && checkpoint.Match == record.Setup.Match
	if ofThisMatch && rollback.Corroborates(s.cfg.Game, record.Handover, checkpoint.Snapshot) {
		record.Base, source = checkpoint.Snapshot, FromRelay
	}
	s.rejoin = rejoin[I]{}
	s.dealer.Cancel()
	session, err := rollback.Resume(s.sessionConfig(record.Setup.Match), record.Handover, s.turn.Now)
	if err != nil {
		return failf(ProtocolViolated, "the match cannot be taken up: %v", err)
	}
	s.openMatch(record.Setup, session, source)
	return nil
}
