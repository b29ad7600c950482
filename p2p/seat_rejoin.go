package p2p

import (
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/internal/trail"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// keepTrail adds the last agreed state to the match's trail, about once a second, and has it saved.
func (s *Seat[S, I]) keepTrail() {
	m, rate := s.match, traits.RateOf(s.cfg.Game)
	if int(m.session.NextInput()-s.memo.Saved.Played) < rate.Ticks(rejoin.SaveEvery) {
		return
	}
	// Only an agreement shows that the peer's digests have moved on. They lag if it gets hashes rarely.
	if base, _, agreed := m.session.Base(); agreed && base > m.trail.Newest().Tick {
		m.addGood(m.session.BaseSnapshot(make([]byte, 0, cap(m.trail.Newest().State))))
		m.trail = m.trail.Reaching(base - rollback.Tick(rate.Ticks(trail.Span)+s.cfg.HashEvery))
	}
	s.saveProgress()
}

// addGood takes a state that this player computed, or that the rule of trust let it take.
func (m *match[S, I]) addGood(snapshot rollback.Snapshot) {
	m.trail, m.marks = m.trail.Add(snapshot), trail.AddMark(m.marks, snapshot)
}

func (s *Seat[S, I]) saveProgress() {
	s.memo.Saved = rejoin.Of(s.match.session, s.match.setup.ID, s.match.marks)
	s.memo.Saved.Finished = s.in(finished)
}

// handOver is the survivor's half of a rejoin.
func (s *Seat[S, I]) handOver() *Failure {
	m := s.match
	s.dealer.Cancel()
	if failure := s.settleAlone(); failure != nil {
		return failure
	}
	record := protocol.Handover[I]{Setup: m.setup, Handover: m.session.Handover(m.trail[0])}
	if err := traits.CheckSize(s.cfg.Game, len(record.Base.State)); err != nil {
		return failf(StateTooLarge, "%v", err)
	}
	if record.StateFollows = len(record.Base.State) > protocol.MaxState; record.StateFollows {
		s.parcels.Send(record.Base.State)
		record.Base.State = nil
	}
	s.meeting.SendReliably(&record)
	return nil
}

func (s *Seat[S, I]) hearHandover(record protocol.Handover[I]) *Failure {
	// Only a guest is handed a match by one who was not in it: a host who has recovered it from the relay.
	mayHaveOne := s.in(awaitingRecord) || s.player == rollback.Guest
	if !mayHaveOne || !s.adoptRoster(record.Setup.Roster) {
		return senseless()
	}
	s.record = &record
	s.move(gotRecord)
	return nil
}

// takeUpMatch goes on with the match of the other player's record, if what was saved here bears that out.
func (s *Seat[S, I]) takeUpMatch() *Failure {
	if s.record.StateFollows {
		return s.awaitParcel()
	}
	setup, record := s.record.Setup, s.record.Handover
	s.record = nil
	saved := s.savedOf(setup)
	if saved == nil {
		return failf(Unvouched, "the match cannot be taken up, because this machine saved nothing of it; start a new game")
	}
	start, err := rejoin.Verify(s.cfg.Game, saved, s.player, record)
	if err != nil {
		return failf(Unvouched, "the other player's record of the match %v, so it was not taken up; start a new game", err)
	}
	return s.resumeMatch(setup, record, start, FromSelf)
}

// savedOf returns what this player knows of a match, or nil. A guest who crashed as the
// set-up came has saved nothing, but can compute the opening state, as for any new match.
func (s *Seat[S, I]) savedOf(setup protocol.Setup) *rejoin.Saved {
	if saved := s.memo.Saved; saved != nil && saved.MatchID == setup.ID {
		return saved
	}
	if s.player == rollback.Host {
		return nil
	}
	opening, err := rollback.NewSession(s.sessionConfig(setup.Match), setup.Setup)
	if err != nil {
		return nil
	}
	return rejoin.Of(opening, setup.ID, trail.AddMark(nil, opening.BaseSnapshot(nil)))
}

func (s *Seat[S, I]) resumeMatch(setup protocol.Setup, record rollback.Handover[I], start rollback.Snapshot, source Source) *Failure {
	s.dealer.Cancel()
	session, err := rollback.Resume(s.sessionConfig(setup.Match), record, start, s.turn.Now)
	if err != nil {
		return failf(ProtocolViolated, "the match cannot be taken up: %v", err)
	}
	// The other player's digests may be older than start, should they need a record next.
	s.openMatch(setup, session, source, trail.Trail{record.Base})
	return nil
}
