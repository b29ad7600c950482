package classic

import (
	"github.com/backtrack-game/backtrack/sim"
)

// Step advances s by one tick. It does nothing once the match is over.
//
// The state must have come from [NewState], [Game.Start] or [Game.Decode].
// Each stage treats both players before the next begins, so that neither seat
// acts first.
func Step(s *State, inputs [2]Input) {
	if s.Phase == sim.Over {
		return
	}
	s.Tick++
	if s.Phase != sim.Fight {
		inputs = [2]Input{}
	}
	if s.Phase != sim.Countdown {
		s.stepPlayer(0, inputs[0])
		s.stepPlayer(1, inputs[1])
		s.pushApart()
		s.stepBullets()
	}
	s.stepRound()
}
