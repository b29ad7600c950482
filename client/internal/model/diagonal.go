package model

import "github.com/backtrack-game/backtrack/sim"

// graceTicks is how long a diagonal waits for its second key, as in the duel.
const graceTicks = 4

// A Diagonal watches a player's walk for two keys that are let go a moment apart.
// Its zero value is ready to use.
type Diagonal struct {
	way  sim.Direction
	left int // ticks of grace
}

// Follow takes one tick's buttons, and returns [Intent.Unsettled].
func (d *Diagonal) Follow(held Buttons) bool {
	way := held.walk().Move()
	if way.X != 0 && way.Y != 0 {
		d.way, d.left = way, graceTicks
		return false
	}
	oneKeyLeft := way == sim.Direction{X: d.way.X} || way == sim.Direction{Y: d.way.Y}
	if d.left == 0 || !oneKeyLeft {
		d.left = 0
		return false
	}
	d.left--
	return true
}
