package p2p

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

// A state that is too large for a message follows it as a parcel.

// sizeEvery is how often the state is encoded to see that it still fits its
// limit. That then costs under a hundredth of what saving it each tick does.
const sizeEvery = 5 * time.Second

// watchSize tells of a state that has outgrown its limit, before a rejoin needs it.
func (s *Seat[S, I]) watchSize() {
	m := s.match
	if m.outgrown || !m.sized.Due(s.turn.Now, sizeEvery) {
		return
	}
	m.encoded = s.cfg.Game.Encode(m.encoded[:0], s.StateAt(s.Confirmed()))
	if err := traits.CheckSize(s.cfg.Game, len(m.encoded)); err != nil {
		m.outgrown, m.encoded = true, nil
		s.tell(Notice{StateTooLarge, fmt.Sprintf("a player could not rejoin now: %v", err)})
	}
}

func (s *Seat[S, I]) hearParcelFrame(frame []byte) *Failure {
	s.parcels.HearFrame(s.turn.Now, frame)
	return nil
}

// awaitParcel completes the survivor's record, or gives up once its state has stopped coming for as long as the survivor waits.
func (s *Seat[S, I]) awaitParcel() *Failure {
	switch state, err := s.parcels.Take(); {
	case err != nil:
		return failf(ProtocolViolated, "the other player sent a state that cannot be read: %v", err)
	case state != nil:
		s.record.Base.State, s.record.StateFollows = state, false
		return s.takeUpMatch()
	case s.turn.Waited(pace.Later(s.meeting.Peer().Greeted, s.parcels.Progressed()), OutageLimit):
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
