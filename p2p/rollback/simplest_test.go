package rollback_test

import "fmt"

// A race is a whole game: each player's input is how far they run on that tick.
type race struct{ distance [2]int }

func (r *race) step(inputs [2]int) {
	r.distance[0] += inputs[0]
	r.distance[1] += inputs[1]
}

// simplest is all of rollback, for a computer that is infinitely fast.
type simplest struct {
	known [2][]int // each player's inputs so far, by tick
}

// input returns what player did on tick, or a prediction: whatever they did last.
func (s *simplest) input(player, tick int) int {
	known := s.known[player]
	switch {
	case tick < len(known):
		return known[tick]
	case len(known) > 0:
		return known[len(known)-1]
	}
	return 0
}

// stateAt rolls back all the way to the start, every time.
func (s *simplest) stateAt(now int) race {
	var state race
	for tick := range now {
		state.step([2]int{s.input(0, tick), s.input(1, tick)})
	}
	return state
}

// The simplest rollback, which uses nothing from this package. It is the host's view
// of a guest whose inputs come two ticks late. The view is wrong just after the guest
// starts and stops, and then jumps to the truth.
func Example_simplest() {
	const late = 2
	guest := []int{0, 1, 1, 1, 1, 0, 0, 0}
	var host simplest
	truth := 0
	for tick, input := range guest {
		truth += input
		host.known[0] = append(host.known[0], 0)
		if tick >= late {
			host.known[1] = append(host.known[1], guest[tick-late])
		}
		fmt.Printf("tick %d: the guest is at %d, and is seen at %d\n", tick+1, truth, host.stateAt(tick + 1).distance[1])
	}
	// Output:
	// tick 1: the guest is at 0, and is seen at 0
	// tick 2: the guest is at 1, and is seen at 0
	// tick 3: the guest is at 2, and is seen at 0
	// tick 4: the guest is at 3, and is seen at 3
	// tick 5: the guest is at 4, and is seen at 4
	// tick 6: the guest is at 4, and is seen at 5
	// tick 7: the guest is at 4, and is seen at 6
	// tick 8: the guest is at 4, and is seen at 4
}
