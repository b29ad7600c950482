package p2p

import (
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/repair"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Repairing: package repair decides what to do about a desync. This carries its messages, and tells the player.

const (
	// maxEvidence is the most states given to the journal for one desync.
	maxEvidence = 64
	// maxCostlyEvidence still reaches back to the last hash, and the one before it if that was lost.
	maxCostlyEvidence = 8
)

func (s *Seat[S, I]) relay() repair.Relay {
	grant := s.room.Grant()
	separate := !grant.Embedded
	// A relay inside the host has the host's word for everything, and no use for the guest's.
	heeded := separate || s.player == rollback.Host
	return repair.Relay{
		Separate: separate, Referees: heeded && grant.Referees && !traits.Large(s.cfg.Game),
		InRoom: s.room.Admitted(), Idle: s.room.Idle(), Silent: s.room.Silent(),
	}
}

// repairDesyncs moves any dispute on, and tells the player if a separate relay could not rule on one.
func (s *Seat[S, I]) repairDesyncs() *Failure {
	relay := s.relay()
	if failure := s.carryOut(s.match.repair.Advance(&s.turn, relay)); failure != nil {
		return failure
	}
	// No relay ever referees a large game, so that is no news.
	if !relay.Separate || traits.Large(s.cfg.Game) {
		return nil
	}
	if why := s.match.repair.Absence(relay); why == repair.Present {
		s.tellRelayBack()
	} else if !s.told.relayLost {
		s.tellRelayLost(Notice{NoReferee, "the relay " + string(why) + ", so the match goes on with no referee"})
	}
	return nil
}

// settleAlone computes the confirmed state afresh, because the other player is not there to confirm it.
func (s *Seat[S, I]) settleAlone() *Failure {
	if failure := s.carryOut(s.match.repair.Recheck(s.turn.Now)); failure != nil {
		return failure
	}
	return s.carryOut(s.match.repair.SettleAlone())
}

// carryOut does what a step of the repair asks for.
func (s *Seat[S, I]) carryOut(ready repair.Ready) *Failure {
	for _, message := range ready.Tell {
		s.meeting.SendReliably(message)
	}
	if ready.Opened != nil {
		s.tellDesync(*ready.Opened)
	}
	if ready.Restored != nil {
		s.match.keeper.Add(ready.Restored.Snapshot)
		s.tellResync(ready.Restored)
	}
	switch ready.Verdict {
	case repair.InputsDiffer:
		return sharedFailure(InputsDiffer)
	case repair.Persists:
		return sharedFailure(DesyncPersists)
	case repair.BuildsDiffer:
		return sharedFailure(BuildsDiffer)
	}
	return nil
}

func (s *Seat[S, I]) tellDesync(mismatch rollback.Mismatch) {
	desync := Desync{Tick: mismatch.Tick, Noticed: s.Tick()}
	s.tell(desync)
	if s.cfg.Journal == nil {
		return
	}
	most := rollback.Tick(maxEvidence)
	if traits.Costly[S](s.cfg.Game) {
		most = maxCostlyEvidence
	}
	var evidence []S
	for tick := max(mismatch.Since, mismatch.Tick-most+1, s.match.info.Tick); tick <= mismatch.Tick; tick++ {
		if state := s.StateAt(tick); state != nil {
			evidence = append(evidence, *traits.CopyOf[S](s.cfg.Game).Clone(state))
		}
	}
	s.cfg.Journal.Desync(desync, evidence)
}

func (s *Seat[S, I]) tellResync(restored *repair.Restored) {
	resync := Resync{Tick: restored.Snapshot.Tick, Source: FromSelf, Confirmed: s.Confirmed()}
	if restored.ByRelay {
		resync.Source = FromRelay
	}
	for party, wrong := range [...]bool{RelayParty: restored.RelayWrong, HostParty: restored.Wrong[0], GuestParty: restored.Wrong[1]} {
		if wrong {
			resync.Wrong = append(resync.Wrong, Party(party))
		}
	}
	s.tell(resync)
	if restored.Overruled && !s.match.overruled {
		s.match.overruled = true
		s.tell(Notice{Overruled, "this machine plays the match differently from both the other player and the relay, " +
			"so it goes on from their state; install the game again, or the same release as theirs"})
	}
	if s.cfg.Journal != nil {
		s.cfg.Journal.Resync(resync, s.StateAt(s.Confirmed()))
	}
}

func (s *Seat[S, I]) report() {
	for _, report := range s.match.repair.Reports(&s.turn, s.relay()) {
		s.room.Send(s.turn.Now, &report)
	}
}

func (s *Seat[S, I]) hearStatus(status protocol.Status) {
	if answer := s.match.repair.HearStatus(s.turn.Now, status, s.relay(), s.match.keeper.Trail()); answer != nil {
		s.room.SendReliably(answer)
	}
}

func (s *Seat[S, I]) hearMismatch(theirs protocol.Mismatch) *Failure {
	return s.carryOut(s.match.repair.HearMismatch(s.turn.Now, theirs))
}

func (s *Seat[S, I]) hearFresh(theirs protocol.Fresh) { s.match.repair.HearFresh(theirs) }

func (s *Seat[S, I]) hearRuling(ruling protocol.Ruling) { s.match.repair.HearRuling(ruling) }
