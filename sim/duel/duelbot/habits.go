package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// A lead is how far ahead of a runner to aim, in sixths of the way that they would
// get by keeping on. One who strafes is hit by a short lead, or even a negative one.
type lead = int32

const (
	leastLead lead = -3
	fullLead  lead = 6
	// leadTicks is how long a runner takes over a sixth, between being seen and a near shot's arrival.
	leadTicks = 4
)

// leads say how well each lead has done lately, from 0 to fixed.One.
type leads [fullLead - leastLead + 1]fixed.Num

// note counts one shot that would have missed by so much, in a mean of about the last so many.
func (ls *leads) note(l lead, miss, memory fixed.Num) {
	ls[l-leastLead] += (nearness(miss) - ls[l-leastLead]) / memory
}

// nearness is One for a shot that hits squarely, and nothing for one that clearly misses.
func nearness(miss fixed.Num) fixed.Num { return min(max(3*(fixed.One*7/10-miss.Abs()), 0), fixed.One) }

func (ls *leads) best() (best lead, chance fixed.Num) {
	for i, score := range ls {
		if score >= chance {
			best, chance = lead(i)+leastLead, score
		}
	}
	return best, chance
}

// runLengths part the runs that a fighter tells apart, in ticks.
var runLengths = [...]int32{5, 10, 16, 26}

// habits are what a fighter has learnt of its enemy in this match, from what it has seen.
type habits struct {
	// running says which lead would have hit them, by how long they had run one way.
	running [len(runLengths) + 1]leads
	// shooting says which lead their own shots have had.
	shooting leads
	// reach is the longest shot that they are not sure to dodge.
	reach     fixed.Num
	firedLong bool // its last shot was from beyond sureRange
}

// newHabits expects someone who has just turned to turn again, and to lead their own shots by half.
func newHabits() habits {
	h := habits{reach: longRange}
	for run := range h.running {
		h.running[run][lead(run+1)-leastLead] = fixed.One / 2
	}
	h.shooting[fullLead/2-leastLead] = fixed.One / 2
	return h
}

func (h *habits) ofRun(seen *sighting) *leads {
	for i, ticks := range runLengths {
		if seen.runTicks < ticks {
			return &h.running[i]
		}
	}
	return &h.running[len(runLengths)]
}

// studyRun asks which lead would have hit the enemy where they are, given how they were seen a shot's time before.
func (h *habits) studyRun(now *scene, before *sighting) {
	const memory = 24
	if distance(now.me.Pos, now.enemy.Pos) > sparRange || sightLine(now.State, now.me.Pos, now.enemy.Pos) != open {
		return // only a fight shows how they fight
	}
	across, run := sideways(now.enemy.Pos.Sub(now.me.Pos)), h.ofRun(before)
	note := func(l lead, aimedAt fixed.Vec) { run.note(l, dot(across, aimedAt.Sub(now.enemy.Pos)), memory) }
	note(0, before.Pos)
	onward, back := before.Pos, before.Pos
	for l := lead(1); l <= fullLead; l++ {
		onward = coast(now.State, onward, before.way.Times(now.Rules.Speed), leadTicks)
		note(l, onward)
		if -l >= leastLead {
			back = coast(now.State, back, before.way.Times(-now.Rules.Speed), leadTicks)
			note(-l, back)
		}
	}
}

// studyShot asks which lead an enemy's bullet was given, if they see as late as the fighter does.
func (h *habits) studyShot(now *scene, b *duel.Bullet, lateTicks int32) {
	const memory = 2
	offset, drift := now.past(now.Tick-b.Born+lateTicks, b.Pos, sideways(b.Vel))
	if drift.Abs() < 2*fixed.One/sim.TicksPerSecond {
		return // every lead would have looked alike
	}
	for l := leastLead; l <= fullLead; l++ {
		h.shooting.note(l, offset+drift*fixed.Num(l*leadTicks), memory)
	}
}

// studyReach shortens the reach with each long shot, and lengthens it by more if that hits.
func (h *habits) studyReach(now *scene, before *sighting) {
	const step = fixed.One / 3
	if now.me.Last.Shot == now.Tick {
		if h.firedLong = distance(now.me.Pos, now.guess) > sureRange; h.firedLong {
			h.reach = max(h.reach-step, sureRange+fixed.One/2)
		}
	}
	if hurt := now.enemy.Immunity > before.Immunity; hurt && h.firedLong {
		h.reach = min(h.reach+3*step, longRange)
	}
}

// past returns how far the fighter itself was from a place some ticks ago, and how far it moved in that tick, both along an axis.
func (now *scene) past(ticks int32, from, axis fixed.Vec) (offset, drift fixed.Num) {
	trail, then := &now.Trails[now.seat], now.Tick+duel.GhostTicks-min(max(ticks, 0), duel.GhostTicks-2)
	pos := trail[then%duel.GhostTicks]
	drift = dot(axis, pos.Sub(trail[(then-1)%duel.GhostTicks]))
	if backtracked := drift.Abs() > fixed.One/2; backtracked {
		drift = 0
	}
	return dot(axis, pos.Sub(from)), drift
}

// sideways returns a vector of about length one that is square to v.
func sideways(v fixed.Vec) fixed.Vec {
	length := max(distance(v, fixed.Vec{}), 1)
	return fixed.Vec{X: -v.Y.Div(length), Y: v.X.Div(length)}
}

func dot(a, b fixed.Vec) fixed.Num { return a.X.Mul(b.X) + a.Y.Mul(b.Y) }
