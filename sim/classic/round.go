package classic

import (
	"cmp"

	"github.com/backtrack-game/backtrack/sim"
)

// stepRound runs the clock of the phase and moves on to the next when it is due.
func (s *State) stepRound() {
	s.Timer--
	knockOut := s.Players[0].HP <= 0 || s.Players[1].HP <= 0
	fightIsOver := knockOut || s.Timer == 0
	switch {
	case s.Phase == sim.Fight && fightIsOver:
		s.endRound()
	case s.Timer <= 0:
		s.nextPhase()
	}
	if s.Tick == s.Rules.lastTick() {
		s.Phase, s.Timer = sim.Over, 0
	}
}

// nextPhase follows a countdown or a pause whose time is up.
func (s *State) nextPhase() {
	switch {
	case s.Phase == sim.Countdown:
		s.Phase, s.Timer = sim.Fight, int32(s.Rules.RoundTicks)
	case s.decided():
		s.Phase = sim.Over
	default:
		s.startRound(s.Rules.ReadyTicks)
	}
}

func (s *State) startRound(countdownTicks uint16) {
	s.Round++
	s.Phase, s.Timer, s.RoundWinner = sim.Countdown, int32(countdownTicks), sim.Undecided
	clear(s.Bullets[:])
	for seat := range s.Players {
		p := &s.Players[seat]
		pos := s.Centre(s.Grid.Spawns[seat])
		aim := directionOf(s.Centre(s.Grid.Spawns[1-seat]).Sub(pos))
		if aim.X != 0 {
			aim.Y = 0
		}
		*p = Player{Pos: pos, Aim: aim, HP: s.Rules.HP, Surplus: p.Surplus + int32(p.HP)}
	}
}

// endRound gives the round to whoever has more HP. A double knock-out is a draw.
func (s *State) endRound() {
	s.Phase, s.Timer = sim.RoundOver, int32(s.Rules.PauseTicks)
	s.RoundWinner = outcomeOf(cmp.Compare(max(s.Players[0].HP, 0), max(s.Players[1].HP, 0)))
	if seat, ok := s.RoundWinner.Seat(); ok {
		s.Score[seat]++
	}
}

// decided reports whether the round that has ended was the last.
func (s *State) decided() bool {
	r := &s.Rules
	if r.Endless || r.TickLimit > 0 {
		return false
	}
	return max(s.Score[0], s.Score[1]) >= uint32(r.RoundsToWin) || s.Round >= uint32(r.MaxRounds)
}

// Winner returns how the match ended, or Undecided until it is [sim.Over]. A level
// score goes to the player who kept more HP over all the rounds.
func (s *State) Winner() sim.Outcome {
	if s.Phase != sim.Over {
		return sim.Undecided
	}
	kept := func(p *Player) int64 { return int64(p.Surplus) + int64(p.HP) }
	return outcomeOf(cmp.Or(
		cmp.Compare(s.Score[0], s.Score[1]),
		cmp.Compare(kept(&s.Players[0]), kept(&s.Players[1])),
	))
}

// outcomeOf turns the first player's lead into an outcome.
func outcomeOf(lead int) sim.Outcome {
	switch {
	case lead > 0:
		return sim.Player1Won
	case lead < 0:
		return sim.Player2Won
	}
	return sim.Draw
}
