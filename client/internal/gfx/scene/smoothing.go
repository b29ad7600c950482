package scene

import (
	"math"

	"github.com/backtrack-game/backtrack/client/internal/model"
)

const (
	// smoothingRate is per second: an error loses 1 - exp(-12 * seconds) of itself.
	smoothingRate = 12
	// dashHaste shortens the smoothing of a dash, whose errors are as large as
	// its speed. Otherwise a late dash would be drawn as a slow slide.
	dashHaste = 2.5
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
func (e *visualError) snapAtWalls(w *model.World, position vec) {
	steps := math.Ceil(e.offset.length() / wallProbeCells)
	for step := 1.0; step <= steps; step++ {
		if position.add(e.offset.times(step / steps)).inWall(w) {
			*e = visualError{}
			return
		}
	}
}

type visualErrors struct {
	players [2]visualError
	shots   [model.MaxShots]visualError
}

// carry brings every error from one frame to the next. Drawn is the last frame's
// pose, retold is the same moment in the new history, and next is the new pose.
func (v *visualErrors) carry(drawn, retold, next *pose, frameSeconds float64) {
	before, after := drawn.world, next.world
	if before.Round != after.Round || retold.world.Round != after.Round || before.Dealt != after.Dealt {
		*v = visualErrors{}
		return
	}
	for seat := range v.players {
		e, was, is := &v.players[seat], &before.Bodies[seat], &after.Bodies[seat]
		// A sudden death may be only a guess, so its body glides like any other.
		dead := min(was.HP, is.HP) <= 0 && !after.Rules.Sudden
		if dead || jumped(was, is) || jumped(was, &retold.world.Bodies[seat]) {
			*e = visualError{}
			continue
		}
		seconds := frameSeconds
		if is.Dash == model.UnderWay {
			seconds *= dashHaste
		}
		e.carry(drawn.players[seat].sub(retold.players[seat]), seconds)
		e.snapAtWalls(after, next.players[seat])
	}
	for slot := range v.shots {
		e, shot := &v.shots[slot], &after.Shots[slot]
		if !shot.Is(&before.Shots[slot]) || !shot.Is(&retold.world.Shots[slot]) {
			*e = visualError{}
			continue
		}
		e.carry(drawn.shots[slot].sub(retold.shots[slot]), frameSeconds)
		e.snapAtWalls(after, next.shots[slot])
	}
}
