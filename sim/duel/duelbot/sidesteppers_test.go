package duelbot

import (
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// sidesteppers are short scripts that step aside from bullets. The fighter and the rules
// were tuned against the first seven, and random mixtures of their parts. The rest were only measured.
var sidesteppers = []strategy{
	{"strafer", func(c *script) duel.Input { return c.stepAside(c.fetch(c.strafe(3, 15))) | c.fireWithin(5) }},
	{"dashing-strafer", func(c *script) duel.Input { return c.catch(c.stepAside(c.fetch(c.strafe(3, 15)))) | c.fireWithin(5) }},
	{"holder", func(c *script) duel.Input { return c.stepAside(c.fetch(c.holdMiddle())) | c.fireWithin(5) }},
	{"jinker", func(c *script) duel.Input { return c.catch(c.lookAhead(c.fetch(c.jink(4, 14)))) | c.fireWithin(5) }},
	{"orbiter", func(c *script) duel.Input {
		return c.aimStraight(c.stepAside(c.fetch(c.strafe(2, 90)))) | c.fireWithin(4)
	}},
	{"sniper", func(c *script) duel.Input { return c.lookAhead(c.fetch(c.strafe(6, 25))) | c.fireWithin(7) }},
	{"waiter", func(c *script) duel.Input {
		return c.catch(c.stepAside(c.fetch(c.gather(c.jink(5, 60))))) | c.fireWithin(3)
	}},

	{"wiggler", func(c *script) duel.Input { return c.catch(c.lookAhead(c.fetch(c.strafe(2, 9)))) | c.fireWithin(4) }},
	{"swayer", func(c *script) duel.Input {
		return c.aimStraight(c.catch(c.stepAside(c.fetch(c.strafe(4, 28))))) | c.fireWithin(5)
	}},
	{"charger", func(c *script) duel.Input { return c.catch(c.lookAhead(c.fetch(c.chase()))) | c.fireWithin(3) }},
	{"stutterer", func(c *script) duel.Input { return c.stepAside(c.fetch(c.stutter(c.jink(3, 30)))) | c.fireWithin(4) }},
	{"fencer", func(c *script) duel.Input { return c.catch(c.lookAhead(c.fetch(c.fence()))) | c.fireWithin(4) }},
	{"brawler", func(c *script) duel.Input {
		return c.aimStraight(c.catch(c.lookAhead(c.fetch(c.jink(2, 12))))) | c.fireWithin(3)
	}},
}

// circle moves round the enemy at a range, one way or the other. It chases one that is out of sight, or when it has no bullet.
func (c *script) circle(cells int) duel.Input {
	want := fixed.FromInt(cells)
	if c.me.Ammo == 0 || c.gap() > want+2*fixed.One || doomed(c.State, c.me.Pos) || sightLine(c.State, c.me.Pos, c.guess) != open {
		return c.chase()
	}
	turn := duel.Directions / 4
	if c.gap() > want+fixed.One/2 {
		turn = duel.Directions / 8
	} else if c.gap() < want-fixed.One/2 {
		turn = duel.Directions * 3 / 8
	}
	if c.clockwise {
		turn = -turn
	}
	return duel.Walk(compass[nearestPoint(duel.Toward(c.guess.Sub(c.me.Pos)).Turned(turn))])
}

// strafe circles, and turns back every so many ticks.
func (c *script) strafe(cells int, everyTicks int32) duel.Input {
	c.clockwise = c.Clock/everyTicks%2 == 0
	return c.circle(cells)
}

// jink is strafe with turns at random.
func (c *script) jink(cells, meanTicks int) duel.Input {
	c.clockwise = c.clockwise != (c.dice.below(meanTicks) == 0)
	return c.circle(cells)
}

// stutter stands still for a third of the time, when the enemy is near.
func (c *script) stutter(walk duel.Input) duel.Input {
	return press(walk, c.Clock%27 >= 9 || c.gap() > 5*fixed.One)
}

// fence steps in when its gun is ready, and out while it is not.
func (c *script) fence() duel.Input {
	if c.me.Cooldown > 8 {
		return c.jink(5, 16)
	}
	return c.jink(2, 16)
}

func (c *script) holdMiddle() duel.Input {
	middle := c.CellAt(fixed.Vec{})
	for c.Maze.Wall(int(middle.X), int(middle.Y)) && middle.X > 1 {
		middle.X--
	}
	if c.me.Ammo == 0 {
		return c.chase()
	}
	return c.goTo(c.Centre(middle))
}

// fetch goes to each pick-up as soon as it is announced.
func (c *script) fetch(otherwise duel.Input) duel.Input {
	if c.Pickup.Power != duel.NoPower {
		return c.goTo(c.Pickup.Pos)
	}
	return otherwise
}

// gather picks up a near bullet, when it is down to one.
func (c *script) gather(otherwise duel.Input) duel.Input {
	if pos, ok := c.nearestBullet(); ok && c.me.Ammo <= 1 && distance(pos, c.me.Pos) < 4*fixed.One {
		return c.goTo(pos)
	}
	return otherwise
}

// aimStraight has the script aim where it saw the enemy, with no lead at all.
func (c *script) aimStraight(walk duel.Input) duel.Input {
	c.target = c.enemy.Pos
	return walk
}

// incoming returns the nearest bullet that it has seen coming its way, how far that has to come, and how far to its left the script is.
func (c *script) incoming() (nearest *duel.Bullet, ahead, aside fixed.Num) {
	ahead = 7 * fixed.One
	for i := range c.Bullets {
		b := &c.Bullets[i]
		harmless := int(b.Owner) == c.seat && b.Status == duel.Flying
		if !b.InFlight() || harmless || !c.eyes.noticed(c.State, c.seat, b) {
			continue
		}
		way, gap := duel.Toward(b.Vel).Times(fixed.One), c.me.Pos.Sub(b.Pos)
		along, across := way.X.Mul(gap.X)+way.Y.Mul(gap.Y), way.X.Mul(gap.Y)-way.Y.Mul(gap.X)
		if along > 0 && along < ahead && across.Abs() < fixed.One {
			nearest, ahead, aside = b, along, across
		}
	}
	return nearest, ahead, aside
}

// stepAside leaves a bullet's line by the nearer side, unless a wall is there.
func (c *script) stepAside(otherwise duel.Input) duel.Input {
	b, _, aside := c.incoming()
	if b == nil {
		return otherwise
	}
	out := duel.Toward(b.Vel).Turned(duel.Directions / 4)
	if aside < 0 {
		out = out.Turned(duel.Directions / 2)
	}
	if c.InWall(c.me.Pos.Add(out.Times(max(0, fixed.One*6/10-aside.Abs()))), c.Rules.HalfWidth) {
		out = out.Turned(duel.Directions / 2)
	}
	return duel.Walk(compass[nearestPoint(out)])
}

// lookAhead is stepAside by trying each way on a copy of the state.
func (c *script) lookAhead(otherwise duel.Input) duel.Input {
	b, _, _ := c.incoming()
	if b == nil || c.escapes(b, otherwise) {
		return otherwise
	}
	for _, way := range compass {
		if c.escapes(b, duel.Walk(way)) {
			return duel.Walk(way)
		}
	}
	return otherwise
}

func (c *script) escapes(b *duel.Bullet, walk duel.Input) bool {
	dream := *c.State
	clear(dream.Bullets[:])
	dream.Bullets[0], dream.Players[1-c.seat].Windup = *b, 0
	var inputs [2]duel.Input
	inputs[c.seat] = walk
	for tick := 0; tick < 20 && dream.Bullets[0].InFlight(); tick++ {
		duel.Step(&dream, inputs)
	}
	return !struck(&dream, c.seat, c.Tick)
}

// catch dashes, with perfect timing, into a bullet that it cannot avoid.
func (c *script) catch(otherwise duel.Input) duel.Input {
	if b, ahead, _ := c.incoming(); b != nil && ahead < 5*fixed.One/2 && !c.escapes(b, otherwise) {
		return duel.Dash | duel.Walk(bearing(b.Pos.Sub(c.me.Pos)))
	}
	return otherwise
}
