package classicbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// skill holds the human limits that tell one strength from another.
type skill struct {
	thinkTicks    int   // mean time from one decision to the next
	reactionTicks int32 // a younger bullet has not been noticed yet
	dodgePercent  int   // of decisions, in which it minds bullets at all
	wildPercent   int   // of decisions, in which it fires without a sure shot
	leadsTarget   bool  // it aims where the enemy is going, and tries bank shots
}

var skills = [...]skill{
	sim.Rookie: {thinkTicks: 36, reactionTicks: 30, dodgePercent: 10, wildPercent: 35},
	sim.Easy:   {thinkTicks: 18, reactionTicks: 20, dodgePercent: 40, wildPercent: 25},
	sim.Normal: {thinkTicks: 11, reactionTicks: 12, dodgePercent: 75, wildPercent: 20},
	sim.Hard:   {thinkTicks: 7, reactionTicks: 8, dodgePercent: 95, wildPercent: 15, leadsTarget: true},
}

const (
	// A fighter duels between these distances: nearer, nobody can dodge, and
	// farther, everybody does.
	nearRange = 4 * fixed.One
	farRange  = 7 * fixed.One

	// It backs off to waitingRange while the enemy cannot be hurt.
	waitingRange = 6 * fixed.One

	// jinkPercent of moves in a duel are random, so that it is hard to lead.
	jinkPercent = 25

	// In about one second in lurkOdds of a hunt, a fighter stops for lurkTicks.
	// Two who never did could chase each other around one block all round.
	lurkOdds  = 4
	lurkTicks = 40
)

// compass lists the eight directions in order, anticlockwise.
var compass = [...]sim.Direction{
	{X: 1}, {X: 1, Y: 1}, {Y: 1}, {X: -1, Y: 1}, {X: -1}, {X: -1, Y: -1}, {Y: -1}, {X: 1, Y: -1},
}

// fighter finds its way to the enemy, lines up shots and dodges bullets.
type fighter struct {
	skill skill
	dice  dice
	route route
	dream classic.State // scratch copy in which it tries out a move or a shot

	wait    int           // ticks until the next decision
	chasing bool          // it is following the route, and not move
	move    sim.Direction // held until the next decision
}

// NewFighter returns a fighter. Any strength above Hard plays as Hard.
func NewFighter(strength sim.Strength, seed uint64) Bot {
	return &fighter{skill: skills[min(strength, sim.Hard)], dice: newDice(seed)}
}

// Input implements [Bot].
func (f *fighter) Input(s *classic.State, seat int) classic.Input {
	if s.Phase != sim.Fight {
		f.wait = 0
		return 0
	}
	me, enemy := &s.Players[seat], &s.Players[1-seat]
	if f.wait--; f.wait <= 0 {
		f.wait = f.skill.thinkTicks/2 + f.dice.below(f.skill.thinkTicks+1)
		visible := inSight(s, me.Pos, enemy.Pos)
		f.chooseMove(s, seat, visible)
		if aim, ok := f.chooseShot(s, seat, visible); ok {
			// Aim follows movement, so a shot costs one tick's step its way.
			return classic.Walk(aim) | classic.Fire
		}
	}
	if f.chasing {
		return classic.Walk(f.route.toward(s, me.Pos, enemy.Pos))
	}
	return classic.Walk(f.move) | classic.Lock
}

func (f *fighter) chooseMove(s *classic.State, seat int, visible bool) {
	me, enemy := &s.Players[seat], &s.Players[1-seat]
	gap := enemy.Pos.Sub(me.Pos)
	toward, distance := bearing(gap), max(gap.X.Abs(), gap.Y.Abs())
	sidestep := lineUp(gap, toward)
	f.chasing = false
	switch {
	case !visible && f.dice.below(lurkOdds*sim.TicksPerSecond) < f.skill.thinkTicks:
		f.move, f.wait = sim.Direction{}, lurkTicks
	case !visible || distance > farRange:
		f.chasing = true
	case f.dice.percent(jinkPercent):
		f.move = compass[f.dice.below(len(compass))]
	case distance < nearRange && me.Cooldown > 0, distance < waitingRange && enemy.Immunity > 0:
		f.move = sim.Direction{X: -toward.X, Y: -toward.Y}
	case distance > nearRange && s.InWall(me.Pos.Add(sidestep.Times(fixed.One/4)), s.Rules.HalfWidth):
		f.chasing = true // no shot can be lined up from here
	default:
		f.move = sidestep
	}
	if f.chasing {
		f.move = f.route.toward(s, me.Pos, enemy.Pos)
	}
	if f.dice.percent(f.skill.dodgePercent) {
		f.dodge(s, seat)
	}
}

// dodge swaps a move that runs into a bullet for one that does not, if any.
func (f *fighter) dodge(s *classic.State, seat int) {
	if f.safe(s, seat, f.move) {
		return
	}
	first := f.dice.below(len(compass))
	for i := range compass {
		if move := compass[(first+i)%len(compass)]; f.safe(s, seat, move) {
			f.move, f.chasing = move, false
			return
		}
	}
}

func (f *fighter) chooseShot(s *classic.State, seat int, visible bool) (aim sim.Direction, ok bool) {
	me, enemy := &s.Players[seat], &s.Players[1-seat]
	if me.Cooldown > 1 || me.Timer > 0 {
		return aim, false
	}
	aim = bearing(enemy.Pos.Sub(me.Pos))
	hits, backfires := f.tryShot(s, seat, aim)
	if hits {
		return aim, true
	}
	if worthAWildShot := visible && !backfires; worthAWildShot && f.dice.percent(f.skill.wildPercent) {
		return aim, true
	}
	if !f.skill.leadsTarget {
		return aim, false
	}
	aim = compass[f.dice.below(len(compass))]
	hits, _ = f.tryShot(s, seat, aim)
	return aim, hits
}

// bearing returns the compass point nearest to v.
func bearing(v fixed.Vec) sim.Direction {
	// 5/12 is close to tan 22.5°, where one compass point gives way to the next.
	d := sim.Direction{X: v.X.Sign(), Y: v.Y.Sign()}
	if 12*v.X.Abs() < 5*v.Y.Abs() {
		d.X = 0
	}
	if 12*v.Y.Abs() < 5*v.X.Abs() {
		d.Y = 0
	}
	return d
}

// lineUp returns the sidestep that brings an enemy, gap away, onto the line of aim.
func lineUp(gap fixed.Vec, aim sim.Direction) sim.Direction {
	left := (fixed.Num(aim.X)*gap.Y - fixed.Num(aim.Y)*gap.X).Sign()
	return sim.Direction{X: -aim.Y * left, Y: aim.X * left}
}
