package p2p

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A state that is too large for a message follows it as a parcel.

// sizeEvery is how often the state is encoded to see that it still fits its
// limit. That then costs under a hundredth of what saving it each tick does.
const sizeEvery = 5 * time.Second

// watchSize tells of a state that has outgrown its limit, before a repair or a rejoin needs it.
func (s *Seat[S, I]) watchSize() {
	m := s.match
	if m.outgrown || !m.sized.Due(s.turn.Now, sizeEvery) {
		return
	}
	m.encoded = s.cfg.Game.Encode(m.encoded[:0], s.StateAt(s.Confirmed()))
	if err := traits.CheckSize(s.cfg.Game, len(m.encoded)); err != nil {
		m.outgrown, m.encoded = true, nil
		s.tell(Notice{StateTooLarge, fmt.Sprintf("a desync could not be repaired now, nor could a player rejoin: %v", err)})
	}
}

// offer takes the state out of snapshot, and returns its manifest.
func (s *Seat[S, I]) offer(snapshot *rollback.Snapshot, reference rollback.Snapshot) protocol.Manifest {
	manifest := s.parcels.Offer(snapshot.State, reference)
	snapshot.State = nil
	return manifest
}

// needsParcel reports whether a state is too large for a message. It fails one that cannot be sent at all.
func (s *Seat[S, I]) needsParcel(state []byte) (bool, *Failure) {
	if err := traits.CheckSize(s.cfg.Game, len(state)); err != nil {
		return false, failf(StateTooLarge, "%v", err)
	}
	return len(state) > protocol.MaxState, nil
}

// sendRepaired tells the other player what this side has restored.
func (s *Seat[S, I]) sendRepaired(repaired protocol.Repaired, reference rollback.Snapshot) *Failure {
	large, failure := s.needsParcel(repaired.Snapshot.State)
	switch {
	case failure != nil:
		return failure
	case !large:
		s.meeting.SendReliably(&repaired)
	case s.player == rollback.Host: // a guest's large state can only have come from the host
		manifest := s.offer(&repaired.Snapshot, reference)
		s.meeting.SendReliably(&protocol.LargeRepaired{Manifest: manifest, Repaired: repaired})
	}
	return nil
}

func (s *Seat[S, I]) sendHandover(handover protocol.Handover[I]) *Failure {
	large, failure := s.needsParcel(handover.Base.State)
	switch {
	case failure != nil:
		return failure
	case large:
		manifest := s.offer(&handover.Base, rollback.Snapshot{})
		s.meeting.SendReliably(&protocol.LargeHandover[I]{Manifest: manifest, Handover: handover})
	default:
		s.meeting.SendReliably(&handover)
	}
	return nil
}

// hearLargeRepaired claims what a fresh simulation here cannot supply.
func (s *Seat[S, I]) hearLargeRepaired(large protocol.LargeRepaired) {
	m, claim := s.match, &protocol.Claim{Parcel: large.Manifest.Parcel, Need: protocol.NeedNothing}
	if m.repair.AwaitState(large.Repaired) {
		own, reference := m.session.Simulate(large.Repaired.Snapshot.Tick), m.session.Simulate(large.Manifest.ReferenceTick)
		claim = s.parcels.Claim(large.Manifest, own.State, reference.State)
	}
	s.meeting.SendReliably(claim)
}

func (s *Seat[S, I]) hearLargeHandover(large protocol.LargeHandover[I]) *Failure {
	s.rejoin.awaitsState = true
	s.meeting.SendReliably(s.parcels.Claim(large.Manifest, nil, nil))
	return s.hearHandover(large.Handover)
}

func (s *Seat[S, I]) hearClaim(claim protocol.Claim) { s.parcels.HearClaim(claim) }

func (s *Seat[S, I]) hearParcelFrame(frame []byte) *Failure {
	s.parcels.HearFrame(s.turn.Now, frame)
	return nil
}

// takeParcel gives a state that has arrived to the repair or the rejoin that awaits it.
func (s *Seat[S, I]) takeParcel() *Failure {
	state, err := s.parcels.Take()
	switch {
	case err != nil:
		return failf(ProtocolViolated, "the other player sent a state that cannot be read: %v", err)
	case state == nil:
		return nil
	case s.in(checkingRecord):
		s.rejoin.record.Base.State, s.rejoin.awaitsState = state, false
	default:
		s.match.repair.HearState(state)
	}
	return nil
}

// awaitParcel gives up a rejoin whose state has stopped coming for as long as the survivor waits.
func (s *Seat[S, I]) awaitParcel() *Failure {
	if s.turn.Waited(pace.Later(s.meeting.Peer().Greeted, s.parcels.Progressed()), OutageLimit) {
		return sharedFailure(Timeout)
	}
	return nil
}

// sendParcels comes after the tick's inputs, so that they go first.
func (s *Seat[S, I]) sendParcels() {
	bytesPerSecond := 0
	if s.meeting.ForwardsFrames(s.turn.Now) {
		// A relay drops what is beyond its allowance, inputs included.
		bytesPerSecond = s.room.Grant().BytesPerSecond() * 2 / 3
	}
	for _, frame := range s.parcels.Flush(&s.turn, bytesPerSecond) {
		s.meeting.SendFrame(s.turn.Now, frame.Data)
	}
	// A match that stands still for a parcel that is moving is not lost.
	if m := s.match; m != nil && m.progress.interrupted {
		m.progress.at = pace.Later(m.progress.at, s.parcels.Progressed())
	}
}
