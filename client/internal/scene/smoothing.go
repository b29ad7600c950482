package scene

import (
	"math"

	"github.com/backtrack-game/backtrack/sim"
)

const (
	// smoothingRate is per second: an error loses 1 - exp(-12 * seconds) of itself.
	smoothingRate = 12
	// maxErrorCells is more than a full rollback can make of a player who turned
	// round. Anything larger is better shown as the jump that it is.
	maxErrorCells = 3
	// maxErrorSeconds after the last correction, under a pixel of it is left.
	maxErrorSeconds = 0.5
	// wallProbeCells is the step in the search for a wall, which is 1 thick.
	wallProbeCells = 0.1
)

// A visualError is how far something is drawn from where the simulation has it.
type visualError struct {
	offset  vec
	seconds float64 // since the last correction
}

// carry takes in a correction, as the step from the new position back to the
// old, and fades by the length of one frame.
func (e *visualError) carry(correction vec, frameSeconds float64) {
	if correction != (vec{}) {
		e.offset, e.seconds = e.offset.add(correction), 0
	}
	e.seconds += frameSeconds
	if e.offset.length() > maxErrorCells || e.seconds > maxErrorSeconds {
		*e = visualError{}
	}
	e.offset = e.offset.times(math.Exp(-smoothingRate * frameSeconds))
}

// snapAtWalls drops an error that would be drawn gliding through a wall.
func (e *visualError) snapAtWalls(s *sim.State, position vec) {
	steps := math.Ceil(e.offset.length() / wallProbeCells)
	for step := 1.0; step <= steps; step++ {
		if position.add(e.offset.times(step / steps)).inWall(s) {
			*e = visualError{}
			return
		}
	}
}

type visualErrors struct {
	players [2]visualError
	bullets [bulletSlots]visualError
}

// carry brings every error from one frame to the next. Drawn is the last frame's
// pose, retold is the same moment in the new history, and next is the new pose.
func (v *visualErrors) carry(drawn, retold, next *pose, frameSeconds float64) {
	before, after := drawn.state, next.state
	if before.Round != after.Round || retold.state.Round != after.Round || before.Grid != after.Grid {
		*v = visualErrors{}
		return
	}
	for seat := range v.players {
		e := &v.players[seat]
		if before.Players[seat].HP <= 0 || after.Players[seat].HP <= 0 {
			*e = visualError{}
			continue
		}
		e.carry(drawn.players[seat].sub(retold.players[seat]), frameSeconds)
		e.snapAtWalls(after, next.players[seat])
	}
	for slot := range v.bullets {
		e, bullet := &v.bullets[slot], &after.Bullets[slot]
		if !sameBullet(&before.Bullets[slot], bullet) || !sameBullet(&retold.state.Bullets[slot], bullet) {
			*e = visualError{}
			continue
		}
		e.carry(drawn.bullets[slot].sub(retold.bullets[slot]), frameSeconds)
		e.snapAtWalls(after, next.bullets[slot])
	}
}
