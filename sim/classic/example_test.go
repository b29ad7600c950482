package classic_test

import (
	"fmt"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
)

// Saving is assignment, so a rollback is a copy and some steps.
func Example() {
	state, err := classic.Game{}.Open(classic.Wish{Rules: classic.DefaultRules(classic.Classic)}, 1)
	if err != nil {
		fmt.Println(err)
		return
	}
	for state.Phase == sim.Countdown {
		classic.Step(&state, [2]classic.Input{})
	}
	saved := state

	classic.Step(&state, [2]classic.Input{classic.Right, 0}) // guess that the other player is idle
	fmt.Println(state.Tick, state.Players[1].Action)

	state = saved // their real input arrives
	classic.Step(&state, [2]classic.Input{classic.Right, classic.Up})
	fmt.Println(state.Tick, state.Players[1].Action)
	// Output:
	// 181 idle
	// 181 moving
}
