package scene

import (
	"math"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// A pose is where everything is at one moment of one history.
type pose struct {
	moment  float64      // in ticks
	world   *model.World // of the tick at or just after the moment; it says what exists
	players [2]vec
	ghosts  [2]vec
	shots   [model.MaxShots]vec
}

// poseAt interpolates a history. It fails if the moment is outside it.
func poseAt(history model.History, moment float64) (pose, bool) {
	tick := int32(math.Ceil(moment))
	to, from := history.At(tick), history.At(tick-1)
	if to == nil {
		return pose{}, false
	}
	// A new round puts players at their spawns; they do not travel there.
	if from == nil || from.Round != to.Round {
		from = to
	}
	between := func(from, to fixed.Vec) vec { return vecOf(to).toward(vecOf(from), float64(tick)-moment) }
	p := pose{moment: moment, world: to}
	for seat := range p.players {
		before, now := &from.Bodies[seat], &to.Bodies[seat]
		if jumped(before, now) {
			before = now
		}
		p.players[seat], p.ghosts[seat] = between(before.Pos, now.Pos), between(before.Ghost, now.Ghost)
	}
	for slot := range p.shots {
		before, now := &from.Shots[slot], &to.Shots[slot]
		if !now.Is(before) {
			before = now
		}
		p.shots[slot] = between(before.Pos, now.Pos)
	}
	return p, true
}

// jumped reports whether a backtrack lies between two sights of a body in one
// round. Nothing is ever drawn along the way from one to the other.
func jumped(a, b *model.Body) bool {
	spentInA, spentInB := a.Backtrack == model.Spent, b.Backtrack == model.Spent
	return spentInA != spentInB
}

// turnTicks is how long a gun is shown turning. The aim itself changes at once.
const turnTicks = 4

// aim returns the angle at which a player's gun is drawn: the mean of its last
// few aims, which needs no memory and so cannot disagree with a rollback.
func (p *pose) aim(history model.History, seat int) float64 {
	newest := p.world.Bodies[seat].Aim
	var turn float64
	for back := range int32(turnTicks) {
		if s := history.At(p.world.Tick - back); s != nil && s.Round == p.world.Round {
			turn += math.Remainder(s.Bodies[seat].Aim-newest, 2*math.Pi)
		}
	}
	return newest + turn/turnTicks
}
