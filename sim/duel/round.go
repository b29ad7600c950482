package duel

import (
	"cmp"

	"github.com/backtrack-game/backtrack/sim"
)

// stepRound runs the clock of the phase and moves on to the next when it is due.
func (s *State) stepRound() {
	s.Timer--
	someoneFell := s.Players[0].HP == 0 || s.Players[1].HP == 0
	switch {
	case s.Phase == sim.Fight && someoneFell:
		s.endRound()
	case s.Timer == 0:
		s.nextPhase()
	}
	if s.Tick == s.Rules.lastTick() {
		s.Phase, s.Timer = sim.Over, 0
	}
}

// nextPhase follows a countdown or a pause. A fight never runs out of time with both standing.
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
	s.Clock, s.Crumbled = 0, 0
	s.Maze = s.Mazes[s.mazeIndex()]
	clear(s.Bullets[:])
	s.clearPickup()
	for seat := range s.Players {
		p, pos := &s.Players[seat], s.Centre(s.Maze.Spawns[seat])
		atEnemy := Toward(s.Centre(s.Maze.Spawns[1-seat]).Sub(pos))
		aim := atEnemy.Turned(eighthTurn/2) / eighthTurn * eighthTurn // one that a keyboard can give
		*p = Player{
			Pos: pos, Aim: aim, Heading: aim, Blow: aim,
			HP: s.Rules.FullHP(seat), Ammo: s.Rules.Ammo, CanBacktrack: true, Surplus: p.Surplus + int32(p.HP),
		}
		for i := range s.Trails[seat] {
			s.Trails[seat][i] = pos
		}
	}
}

// mazeIndex says which of the dealt mazes this round is played on.
func (s *State) mazeIndex() uint32 { return (s.Round - 1) % dealtMazes }

// endRound gives the round to whoever is standing. If nobody is, it is a draw.
func (s *State) endRound() {
	s.Phase, s.Timer = sim.RoundOver, int32(s.Rules.PauseTicks)
	s.RoundWinner = leader(s.Players[0].HP, s.Players[1].HP)
	if seat, ok := s.RoundWinner.Seat(); ok {
		s.Score[seat]++
	}
}

// decided reports whether the round that has ended was the last.
func (s *State) decided() bool {
	goesOn := s.Rules.Endless || s.Rules.TickLimit > 0
	won := max(s.Score[0], s.Score[1]) >= uint32(s.Rules.RoundsToWin)
	playedOut := won || s.Round >= uint32(s.Rules.MaxRounds)
	return playedOut && !goesOn
}

// Winner returns how the match ended, or Undecided until it is over. A level
// score goes to the player who kept more HP over all the rounds.
func (s *State) Winner() sim.Outcome {
	if s.Phase != sim.Over {
		return sim.Undecided
	}
	if s.Score[0] != s.Score[1] {
		return leader(s.Score[0], s.Score[1])
	}
	a, b := &s.Players[0], &s.Players[1]
	return leader(int64(a.Surplus)+int64(a.HP), int64(b.Surplus)+int64(b.HP))
}

// leader says which player has more of something.
func leader[T cmp.Ordered](first, second T) sim.Outcome {
	return [...]sim.Outcome{sim.Player2Won, sim.Draw, sim.Player1Won}[1+cmp.Compare(first, second)]
}
