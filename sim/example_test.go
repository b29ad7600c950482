package sim_test

import (
	"fmt"

	"github.com/backtrack-game/backtrack/sim"
)

// Saving is assignment, so a rollback is a copy and some steps.
func Example() {
	state, err := sim.Game{}.Open(sim.Wish{Rules: sim.DefaultRules(sim.Classic)}, 1)
	if err != nil {
		fmt.Println(err)
		return
	}
	for state.Phase == sim.Countdown {
		sim.Step(&state, [2]sim.Input{})
	}
	saved := state

	sim.Step(&state, [2]sim.Input{sim.Right, 0}) // guess that the other player is idle
	fmt.Println(state.Tick, state.Players[1].Action)

	state = saved // their real input arrives
	sim.Step(&state, [2]sim.Input{sim.Right, sim.Up})
	fmt.Println(state.Tick, state.Players[1].Action)
	// Output:
	// 181 idle
	// 181 moving
}
