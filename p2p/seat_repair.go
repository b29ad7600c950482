package p2p

import (
	"errors"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A desync is repaired like this. Each player who sees the mismatch tells the
// other, and the referee in every report. The referee sends both a ruling. A
// player restores it if they can vouch for it, or once the other player has.
// If neither can, or no ruling comes, the host rules from a fresh simulation.

const (
	// maxDesyncs within rollback.RepairWindow ticks mean that the cause is still there.
	maxDesyncs = 5
	// maxEvidence is the most states given to the journal for one desync.
	maxEvidence = 64
)

// dispute is a desync that awaits repair.
type dispute struct {
	opened time.Time
	mine   rollback.Mismatch
	theirs *rollback.Mismatch

	ruling     *referee.Ruling // the relay's
	doubted    bool            // this side cannot vouch for it
	peerDoubts bool
	peerRepair *protocol.Repaired
}

// relayWrong reports whether neither player can vouch for the relay's ruling.
func (d *dispute) relayWrong() bool { return d.doubted && (d.peerDoubts || d.peerRepair != nil) }

func (s *Seat[S, I]) advanceRepair(now time.Time) {
	m := s.match
	d := s.openDispute(now)
	switch {
	case d == nil || s.ending != nil:
	case m.reporter.refereeing == protocol.InputsDiffer:
		s.end(sharedFailure(InputsDiffer))
	case m.session.Confirmed()-d.mine.Tick >= rollback.RepairWindow:
		s.end(sharedFailure(DesyncPersists))
	case d.ruling != nil && s.takeRelayRuling(d):
	default:
		s.standIn(d, d.relayWrong() || s.refereeAbsence(now) != "" || now.Sub(d.opened) >= protocol.RelayPatience)
	}
}

// openDispute returns the open dispute, opening one if the session has just seen a mismatch.
func (s *Seat[S, I]) openDispute(now time.Time) *dispute {
	m := s.match
	mismatch, ok := m.session.Mismatch()
	if !ok || m.dispute != nil {
		return m.dispute
	}
	m.dispute, m.reporter.report = &dispute{opened: now, mine: mismatch}, pace.Every{}
	s.link.SendReliably(&protocol.Mismatch{Match: m.setup.Match, Mismatch: mismatch})

	desync := Desync{Tick: mismatch.Tick, Noticed: m.session.Tick()}
	s.events.add(desync)
	if s.cfg.Journal != nil {
		var evidence []S
		for tick := max(mismatch.Since, mismatch.Tick-maxEvidence+1, m.info.Tick); tick <= mismatch.Tick; tick++ {
			if state := m.session.StateAt(tick); state != nil {
				evidence = append(evidence, *state)
			}
		}
		s.cfg.Journal.Desync(desync, evidence)
	}
	m.desyncs = slices.DeleteFunc(append(m.desyncs, mismatch.Tick), func(tick rollback.Tick) bool {
		return mismatch.Tick-tick > rollback.RepairWindow
	})
	if len(m.desyncs) >= maxDesyncs {
		s.end(sharedFailure(DesyncPersists))
	}
	return m.dispute
}

// takeRelayRuling reports whether it restored the relay's ruling.
func (s *Seat[S, I]) takeRelayRuling(d *dispute) bool {
	m := s.match
	vouched := !d.doubted && m.session.Vouches(d.ruling.Snapshot) ||
		d.peerRepair != nil && d.peerRepair.Snapshot.Equal(d.ruling.Snapshot)
	if vouched && s.restore(&protocol.Repaired{Ruling: protocol.Ruling{Ruling: *d.ruling}}, FromRelay) {
		return true
	}
	if !d.doubted {
		d.doubted = true
		s.link.SendReliably(&protocol.Doubt{Match: m.setup.Match, Epoch: d.mine.Epoch})
	}
	return false
}

// standIn repairs without the relay. Until that is due, a guest still takes a
// ruling of the host's that it can check for itself.
func (s *Seat[S, I]) standIn(d *dispute, due bool) {
	switch {
	case s.player == rollback.Host:
		if due && d.theirs != nil {
			s.restore(s.ruleHere(), FromHost)
		}
	case d.peerRepair == nil:
	case due || d.peerRepair.StandIn && s.match.session.Vouches(d.peerRepair.Snapshot):
		if !s.restore(d.peerRepair, FromHost) {
			s.end(failf(ProtocolViolated, "the host sent a snapshot that cannot be played"))
		}
	}
}

// ruleHere referees with a fresh simulation from the last agreed state.
func (s *Seat[S, I]) ruleHere() *protocol.Repaired {
	m := s.match
	mine, _ := m.session.Mismatch()
	ruling := protocol.Repaired{StandIn: true, RelayWrong: m.reporter.relayWrong()}
	claims := [2]*rollback.Mismatch{}
	claims[s.player] = &mine
	if d := m.dispute; d != nil {
		claims[s.player.Other()], ruling.RelayWrong = d.theirs, ruling.RelayWrong || d.relayWrong()
	}
	for player, claim := range claims {
		if claim == nil {
			continue
		}
		fresh := m.session.Simulate(claim.Tick)
		ruling.Wrong[player] = fresh.Running != claim.Running
		if fresh.Tick >= ruling.Snapshot.Tick {
			ruling.Snapshot = fresh
		}
	}
	return &ruling
}

// restore ends the dispute with repair, and reports whether its snapshot could be played.
func (s *Seat[S, I]) restore(repair *protocol.Repaired, source Source) bool {
	m := s.match
	repair.Match, repair.Epoch = m.setup.Match, m.session.Epoch()
	if m.session.Restore(repair.Snapshot) != nil {
		return false
	}
	m.dispute = nil
	s.link.SendReliably(repair)

	resync := Resync{Tick: repair.Snapshot.Tick, Source: source, Confirmed: m.session.Confirmed()}
	for party, wrong := range [...]bool{RelayParty: repair.RelayWrong, HostParty: repair.Wrong[0], GuestParty: repair.Wrong[1]} {
		if wrong {
			resync.Wrong = append(resync.Wrong, Party(party))
		}
	}
	s.events.add(resync)
	if s.cfg.Journal != nil {
		s.cfg.Journal.Resync(resync, m.session.StateAt(m.session.Confirmed()))
	}
	return true
}

// disputeOf returns the open dispute if it is of this match and epoch. Outside
// one no snapshot is taken, so nobody can alter a healthy match.
func (s *Seat[S, I]) disputeOf(match protocol.Match, epoch rollback.Epoch) *dispute {
	if m := s.match; m != nil && m.setup.Match == match && m.dispute != nil && m.dispute.mine.Epoch == epoch {
		return m.dispute
	}
	return nil
}

func (s *Seat[S, I]) hearRuling(message []byte) {
	var ruling protocol.Ruling
	if !wire.Unmarshal(message, &ruling) {
		return
	}
	if d := s.disputeOf(ruling.Match, ruling.Epoch); d != nil && d.ruling == nil {
		d.ruling = &ruling.Ruling
	}
}

// hearRepair takes the peer's part in a repair.
func (s *Seat[S, I]) hearRepair(now time.Time, message []byte) {
	var (
		mismatch protocol.Mismatch
		doubt    protocol.Doubt
		repaired protocol.Repaired
	)
	switch {
	case wire.Unmarshal(message, &mismatch) && mismatch.Match == s.match.setup.Match && !s.match.finished:
		err := s.match.session.HearMismatch(mismatch.Mismatch)
		if errors.Is(err, rollback.ErrInputsDiffer) {
			s.openDispute(now)
			s.end(sharedFailure(InputsDiffer))
		} else if err == nil {
			s.openDispute(now).theirs = &mismatch.Mismatch
		}
	case wire.Unmarshal(message, &doubt):
		if d := s.disputeOf(doubt.Match, doubt.Epoch); d != nil {
			d.peerDoubts = true
		}
	case wire.Unmarshal(message, &repaired):
		if d := s.disputeOf(repaired.Match, repaired.Epoch); d != nil {
			d.peerRepair = &repaired
		}
	}
}
