package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// rejoin is what brings a seat into a match that the peer is already in.
type rejoin[I rollback.Input] struct {
	record      protocol.Handover[I] // the survivor's
	checkpoint  *protocol.Checkpoint // the relay's, if it has come
	fetched     time.Time            // when that was asked for on the present channel
	awaitsState bool                 // the record's state follows as a parcel
}

// handOver is the survivor's half of a rejoin.
func (s *Seat[S, I]) handOver() *Failure {
	m := s.match
	s.dealer.Cancel()
	if failure := s.carryOut(m.repair.SettleAlone()); failure != nil {
		return failure
	}
	return s.sendHandover(protocol.Handover[I]{Setup: m.setup, Handover: m.session.Handover()})
}

func (s *Seat[S, I]) hearHandover(record protocol.Handover[I]) *Failure {
	if !s.mayHaveLostMatch() || !s.adoptRoster(record.Setup.Roster) {
		return senseless()
	}
	s.rejoin.record = record
	s.move(gotRecord)
	return nil
}

// mayHaveLostMatch reports whether this seat could need a record. A host does only after
// a crash, and from the guest it had then. Any former guest has a roster that names the two.
func (s *Seat[S, I]) mayHaveLostMatch() bool {
	if s.player == rollback.Guest {
		return true
	}
	mayBeFormerGuest := s.hadEarlierGuest() && !s.hadPlayed()
	return s.route.Resume && s.in(awaitingRecord) && !mayBeFormerGuest
}

// fetchCheckpoint asks for the relay's snapshot, once on each channel.
func (s *Seat[S, I]) fetchCheckpoint() {
	if s.rejoin.fetched.IsZero() {
		s.rejoin.fetched = s.turn.Now
		s.room.SendReliably(protocol.Signal(protocol.KindFetch))
	}
}

// awaitsCheckpoint reports whether the relay's snapshot has not come, and may yet.
func (s *Seat[S, I]) awaitsCheckpoint() bool {
	// A relay in this process crashed with it.
	mayHaveOne := s.relay().Referees && !s.room.OwnRelay()
	return s.rejoin.checkpoint == nil && mayHaveOne && !s.turn.Waited(s.rejoin.fetched, protocol.RelayPatience)
}

func (s *Seat[S, I]) hearCheckpoint(checkpoint protocol.Checkpoint) {
	s.rejoin.checkpoint = &checkpoint
}

// takeUpMatch starts from the relay's snapshot if that bears the survivor's
// record out, and from the record alone if the relay has none to compare.
func (s *Seat[S, I]) takeUpMatch() *Failure {
	if s.rejoin.awaitsState {
		return s.awaitParcel()
	}
	if s.awaitsCheckpoint() {
		return nil
	}
	setup, record, checkpoint := s.rejoin.record.Setup, s.rejoin.record.Handover, s.rejoin.checkpoint
	separate := s.relay().Separate()
	canCompare := checkpoint != nil && checkpoint.Match == setup.Match && covers(record, checkpoint.Snapshot.Tick)
	switch {
	case canCompare && rollback.Corroborates(s.cfg.Game, record, checkpoint.Snapshot):
		record.Base = checkpoint.Snapshot
		return s.resumeMatch(setup, record, origin{source: FromRelay, unvouched: separate && s.outrunsReferee(record)})
	case canCompare && separate:
		return failf(Unvouched, "the other player's record of the match contradicts the relay's, so it was not taken up")
	}
	return s.resumeMatch(setup, record, origin{source: FromHost, unvouched: separate})
}

// outrunsReferee reports whether record has more of this player's inputs after its base, the
// relay's snapshot, than a referee that keeps up would lack. Only the survivor says what they were.
func (s *Seat[S, I]) outrunsReferee(record rollback.Handover[I]) bool {
	unseen := len(record.Inputs[s.player]) - int(record.Base.Tick-record.Since)
	return unseen > traits.RateOf(s.cfg.Game).Ticks(protocol.RelayPatience)
}

// covers reports whether record has the inputs that lead to tick, or from it.
func covers[I rollback.Input](record rollback.Handover[I], tick rollback.Tick) bool {
	return tick >= record.Since && int(tick-record.Since) <= min(len(record.Inputs[0]), len(record.Inputs[1]))
}

func (s *Seat[S, I]) resumeMatch(setup protocol.Setup, record rollback.Handover[I], from origin) *Failure {
	s.rejoin = rejoin[I]{}
	s.dealer.Cancel()
	session, err := rollback.Resume(s.sessionConfig(setup.Match), record, s.turn.Now)
	if err != nil {
		return failf(ProtocolViolated, "the match cannot be taken up: %v", err)
	}
	s.openMatch(setup, session, from)
	return nil
}
