package duel

import "github.com/backtrack-game/backtrack/sim"

// Step advances s by one tick. It does nothing once the match is over.
//
// The state must have come from [Game.Open], [Game.Start] or [Game.Decode].
// Each stage treats both players before the next begins, so that neither seat
// acts first.
func Step(s *State, inputs [2]Input) {
	if s.Phase == sim.Over {
		return
	}
	s.Tick++
	switch s.Phase {
	case sim.Countdown:
		s.stepCountdown(inputs)
	case sim.Fight:
		s.Clock++
		s.stepBodies(inputs)
		s.stepPickup()
		s.closeArena()
	default:
		s.stepBodies([2]Input{})
	}
	s.stepRound()
}

// stepCountdown lets the players look around, and nothing more.
func (s *State) stepCountdown(inputs [2]Input) {
	for seat, in := range inputs {
		s.Players[seat].turn(&s.Rules, in)
	}
}

func (s *State) stepBodies(inputs [2]Input) {
	for seat, in := range inputs {
		s.stepPlayer(seat, in)
	}
	s.pushApart()
	for seat, in := range inputs {
		s.Trails[seat][s.Tick%GhostTicks] = s.Players[seat].Pos
		s.stepGun(seat, in)
	}
	s.stepBullets()
}

// countDown takes a tick off a timer, and reports whether that ran it out.
func countDown[T uint8 | uint16](timer *T) bool {
	if *timer == 0 {
		return false
	}
	*timer--
	return *timer == 0
}
