// Package sim holds the words that Backtrack's two sets of rules share. The rules
// themselves are in its packages duel and classic, which are shaped alike and know
// nothing of each other. Package modes makes one game of the two.
//
// The same state and inputs must give the same next state on every CPU. So the
// rules never use floating point, a clock, maps, goroutines or the standard
// library's random numbers, and they know nothing of networks or screens.
//
// The world is measured in cells. Its origin is the centre of the maze and y
// points up, so turning a match half a turn is negation, and gives exactly the
// turned result.
package sim

// TicksPerSecond is the fixed rate of the simulation.
const TicksPerSecond = 60

// Field is one number in a state, for people to read.
type Field struct {
	Name  string // such as "players[1].pos.x"
	Value string // in the game's units; different values never print alike
}
