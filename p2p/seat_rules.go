package p2p

import (
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// This file is how a [rollback.Evolver] meets builds that lack its newest rules.
//
// The first release refuses a greeting unless it names the one version that it
// knows. So a greeting names the oldest version that its sender would play, and
// that release then plays or refuses, by itself and with the right words.

func (s *Seat[S, I]) evolver() traits.Evolver[S] { return traits.EvolverOf[S](s.cfg.Game) }

// greet opens a meeting. A host who may have to fall back waits to hear the guest, so as to tell them.
func (s *Seat[S, I]) greet() {
	_, oldest := s.cfg.Game.ID()
	if s.match != nil {
		oldest = s.match.rules
	} else if s.player == rollback.Host {
		oldest = s.dealer.Rules().Oldest
	}
	s.meeting.Begin(s.match != nil, oldest, s.memo.Before)
	if mayFallBack := s.match == nil && oldest < s.dealer.Rules().Wished; !mayFallBack {
		s.meeting.Greet("")
	}
}

// suitGuest has a host fit its wish to the guest who has greeted it, and say so to both.
func (s *Seat[S, I]) suitGuest(theirs protocol.Greeting) *Failure {
	if s.player != rollback.Host {
		return nil
	}
	if err := s.dealer.Suit(theirs.NewestRules()); err != nil {
		return failf(VersionMismatch, "%v", err)
	}
	note := ""
	if s.match == nil && s.tellFallBack() {
		note = "update to " + s.evolver().RulesName(s.dealer.Rules().Wished)
	}
	s.meeting.Greet(note)
	return nil
}

// tellFallBack tells a host whose wish has fallen back, and reports whether it has.
func (s *Seat[S, I]) tellFallBack() bool {
	rules, name := s.dealer.Rules(), s.evolver().RulesName
	fellBack := rules.Playing != rules.Wished
	if fellBack {
		s.tell(Notice{OlderRules, fmt.Sprintf("the other player's game is too old for %s, so you play %s until they update", name(rules.Wished), name(rules.Playing))})
	}
	return fellBack
}

// relayKnows reports whether the relay can deal and referee a version of the rules.
func (s *Seat[S, I]) relayKnows(rules uint16) bool {
	grant := s.room.Grant()
	_, oldest := s.cfg.Game.ID()
	return grant.Referees && rules <= max(oldest, grant.Newest)
}

// matchRules returns the version of the match that this seat is in, or is about to be handed.
func (s *Seat[S, I]) matchRules() uint16 {
	if s.match != nil {
		return s.match.rules
	}
	if s.in(checkingRecord) {
		return s.rejoin.rules
	}
	return s.meeting.Peer().Greeting.Rules
}

// recordRules returns the version of the survivor's record. Its state decides, once that is here:
// a greeting may name rules that the relay lacks, only so that the record is not put to it.
func (s *Seat[S, I]) recordRules() uint16 {
	var handed S
	if !s.rejoin.awaitsState && s.cfg.Game.Decode(&handed, s.rejoin.record.Base.State) == nil {
		return s.evolver().RulesOf(&handed)
	}
	return s.meeting.Peer().Greeting.Rules
}

// dismissReferee has a relay that knows only older rules give this match up.
// It then refuses spectators, who would otherwise wait for ever. Any relay does
// so after enough checkpoints that it cannot play, and empty ones are the cheapest.
func (s *Seat[S, I]) dismissReferee() {
	if !s.room.Grant().Referees || s.relayKnows(s.match.rules) {
		return
	}
	for range protocol.MaxStrays {
		s.room.SendReliably(&protocol.Checkpoint{Match: s.match.setup.Match})
	}
}
