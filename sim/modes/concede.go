package modes

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
)

// Concede is the input that gives a match up. Neither set of rules reads its bit. Being an
// input, it ends the match on one tick for both players, the referee, spectators and the replay.
const Concede Input = 1 << 15

// round returns the fields that both sets of rules keep of the round.
func (s *State) round() (phase *sim.Phase, timer int32, winner *sim.Outcome) {
	if s.IsDuel {
		return &s.Duel.Phase, s.Duel.Timer, &s.Duel.RoundWinner
	}
	return &s.Classic.Phase, s.Classic.Timer, &s.Classic.RoundWinner
}

// concede ends the match with time on its clock, which no other ending leaves.
func (s *State) concede(inputs [2]Input) {
	phase, _, winner := s.round()
	if forbidden := s.IsDuel && !s.Duel.Rules.Has(duel.Concession); forbidden || *phase == sim.Over {
		return
	}
	*phase = sim.Over
	switch {
	case inputs[0]&Concede == 0:
		*winner = sim.Player1Won
	case inputs[1]&Concede == 0:
		*winner = sim.Player2Won
	default:
		*winner = sim.Draw
	}
}

// Conceded reports whether the match was given up, and to whom. If both did so at once, that is a draw.
func (s *State) Conceded() (to sim.Outcome, ok bool) {
	phase, timer, winner := s.round()
	return *winner, *phase == sim.Over && timer > 0
}
