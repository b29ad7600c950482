package scene

import (
	"math"

	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/sim"
)

const bulletSlots = len(sim.State{}.Bullets)

// A pose is where everything is at one moment of one history.
type pose struct {
	moment  float64    // in ticks
	state   *sim.State // of the tick at or just after the moment; it says what exists
	players [2]vec
	bullets [bulletSlots]vec
}

// poseAt interpolates a history. It fails if the moment is outside it.
func poseAt(history match.History, moment float64) (pose, bool) {
	tick := int32(math.Ceil(moment))
	to, from := history.At(tick), history.At(tick-1)
	if to == nil {
		return pose{}, false
	}
	// A new round puts players at their spawns; they do not travel there.
	if from == nil || from.Round != to.Round {
		from = to
	}
	back := float64(tick) - moment
	p := pose{moment: moment, state: to}
	for seat := range p.players {
		p.players[seat] = vecOf(to.Players[seat].Pos).toward(vecOf(from.Players[seat].Pos), back)
	}
	for slot := range p.bullets {
		p.bullets[slot] = vecOf(to.Bullets[slot].Pos)
		if sameBullet(&from.Bullets[slot], &to.Bullets[slot]) {
			p.bullets[slot] = p.bullets[slot].toward(vecOf(from.Bullets[slot].Pos), back)
		}
	}
	return p, true
}

// sameBullet reports whether two states' copies of a slot hold one live bullet.
func sameBullet(a, b *sim.Bullet) bool { return a.Live() && b.Live() && a.Born == b.Born }

// turnTicks is how long a gun is shown turning. The aim itself changes at once.
const turnTicks = 4

// aim returns the angle at which a player's gun is drawn: the mean of its last
// few aims, which needs no memory and so cannot disagree with a rollback.
func (p *pose) aim(history match.History, seat int) float64 {
	newest := angleOf(p.state.Players[seat].Aim)
	var turn float64
	for back := range int32(turnTicks) {
		if s := history.At(p.state.Tick - back); s != nil && s.Round == p.state.Round {
			turn += math.Remainder(angleOf(s.Players[seat].Aim)-newest, 2*math.Pi)
		}
	}
	return newest + turn/turnTicks
}
