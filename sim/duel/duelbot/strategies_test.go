package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// A strategy is a cheap way to win, which must not work.
type strategy struct {
	name string
	play func(*script) duel.Input
}

// strategies have one trick each, and never step aside. To try another, add it here.
var strategies = []strategy{
	{"rush", rush},
	{"circler", circler},
	{"camper", camper},
	{"dasher", dasher},
	{"skirmisher", skirmisher},
	{"hoarder", hoarder},
	{"sprayer", sprayer},
	{"kiter", kiter},
	{"grabber", grabber},
	{"catcher", catcher},
	{"point-blank", pointBlank},
}

// script is a cheap strategy's senses. It sees the enemy 200 ms late, aims without
// error, backtracks out of its first hit, and leaves a ring that is about to turn deadly.
type script struct {
	scene
	play      func(*script) duel.Input
	eyes      eyes
	route     route
	near      route
	dice      dice
	corner    int  // that a circler is heading for
	clockwise bool // a strafer is going
	target    fixed.Vec
}

func newScript(play func(*script) duel.Input, seed uint64) Bot {
	return &script{play: play, eyes: eyes{lateTicks: sim.TicksPerSecond / 5}, dice: newDice(seed)}
}

func (c *script) Input(s *duel.State, seat int) duel.Input {
	if s.Phase != sim.Fight {
		c.eyes.forget()
		return 0
	}
	c.scene = scene{State: s, seat: seat, me: &s.Players[seat], enemy: c.eyes.look(s, seat)}
	c.guess = coast(s, c.enemy.Pos, c.enemyPace(), c.eyes.lateTicks)
	if c.target = c.guess; c.dice.percent(50) {
		flight := c.gap().Div(s.Rules.BulletSpeed) * sim.TicksPerSecond
		c.target = coast(s, c.guess, c.enemyPace(), int32(flight.Floor()))
	}
	in := c.play(c)
	stung := c.me.Last.Hit > 0 && s.Tick-c.me.Last.Hit == c.eyes.lateTicks
	return (in | press(duel.Backtrack, stung)).Aiming(duel.Toward(c.target.Sub(c.me.Pos)))
}

func (c *script) gap() fixed.Num { return distance(c.me.Pos, c.guess) }

func (c *script) goTo(goal fixed.Vec) duel.Input {
	return duel.Walk(c.route.toward(c.State, c.me.Pos, goal))
}

// fireWithin fires at an enemy who is in sight, within so many cells, and no longer immune.
func (c *script) fireWithin(cells int) duel.Input {
	near := c.gap() < fixed.FromInt(cells)
	open := near && sightLine(c.State, c.me.Pos, c.guess) == open
	return press(duel.Fire, open && int32(c.enemy.Immunity) <= c.eyes.lateTicks+int32(c.Rules.ShotWindupTicks))
}

// nearestBullet returns the dropped bullet that is the shortest walk away.
func (c *script) nearestBullet() (pos fixed.Vec, ok bool) {
	c.near.lead(c.State, c.me.Pos)
	fewest := uint16(1000)
	for _, b := range c.Bullets {
		if b.Status != duel.Dropped || doomed(c.State, b.Pos) {
			continue
		}
		if steps := c.near.at(c.CellAt(b.Pos)); steps < fewest {
			pos, fewest, ok = b.Pos, steps, true
		}
	}
	return pos, ok
}

// chase goes for the enemy, or for a bullet if it has none.
func (c *script) chase() duel.Input {
	if c.me.Ammo == 0 {
		if pos, ok := c.nearestBullet(); ok {
			return c.goTo(pos)
		}
	}
	return c.goTo(c.guess)
}

// rush runs at the enemy, never dodges, and fires as the blink ends.
func rush(c *script) duel.Input { return c.chase() | c.fireWithin(5) }

// pointBlank holds its fire until nobody could dodge, and dashes in for the last stretch.
func pointBlank(c *script) duel.Input {
	return c.chase() | c.fireWithin(3) | press(duel.Dash, c.gap() < 5*fixed.One && c.me.Cooldown < 10)
}

// circler runs laps of the outermost safe ring, and takes what shots it gets.
func circler(c *script) duel.Input {
	ring := int8(1)
	for ring < 6 && c.TicksToDeadly(maze.Cell{X: ring, Y: ring}) < 2*leaveTicks {
		ring++
	}
	right, bottom := int8(c.Maze.Width)-1-ring, int8(c.Maze.Height)-1-ring
	corner := [...]maze.Cell{{X: ring, Y: ring}, {X: right, Y: ring}, {X: right, Y: bottom}, {X: ring, Y: bottom}}[c.corner%4]
	goal := c.Centre(corner)
	if c.Maze.Wall(int(corner.X), int(corner.Y)) || distance(goal, c.me.Pos) < fixed.One {
		c.corner++
		return 0
	}
	return c.goTo(goal) | c.fireWithin(6)
}

// camper waits at its spawn for the enemy to come into sight.
func camper(c *script) duel.Input {
	home := c.Centre(c.Maze.Spawns[c.seat])
	if doomed(c.State, home) {
		home = c.me.Pos
	}
	return c.goTo(home) | c.fireWithin(6)
}

// dasher rushes with the dash held down.
func dasher(c *script) duel.Input { return rush(c) | duel.Dash }

// skirmisher rushes, and dashes after each shot, while its gun reloads anyway.
func skirmisher(c *script) duel.Input {
	return rush(c) | press(duel.Dash, c.me.Last.Shot == c.Tick)
}

// hoarder gathers every bullet, and attacks only when it has more than the enemy can answer.
func hoarder(c *script) duel.Input {
	if pos, ok := c.nearestBullet(); ok && c.me.Ammo < c.Rules.MaxAmmo {
		return c.goTo(pos) | c.fireWithin(2)
	}
	if c.enemy.Ammo == 0 || c.me.Ammo == c.Rules.MaxAmmo {
		return rush(c)
	}
	return c.flee() | c.fireWithin(2)
}

// sprayer rushes with the trigger held down.
func sprayer(c *script) duel.Input { return c.chase() | press(duel.Fire, c.gap() < 8*fixed.One) }

// flee takes the step that ends furthest from the enemy.
func (c *script) flee() duel.Input {
	if doomed(c.State, c.me.Pos) {
		return c.goTo(c.me.Pos)
	}
	best, furthest := sim.Direction{}, c.gap()
	for _, way := range compass {
		pos := coast(c.State, c.me.Pos, way.Times(c.Rules.Speed), probeTicks)
		if away := distance(pos, c.guess); away > furthest && !doomed(c.State, pos) {
			best, furthest = way, away
		}
	}
	return duel.Walk(best)
}

// kiter backs away while it shoots.
func kiter(c *script) duel.Input {
	if c.gap() < 5*fixed.One && c.me.Ammo > 0 {
		return c.flee() | c.fireWithin(7)
	}
	return c.chase() | c.fireWithin(7)
}

// grabber sits on every pick-up, and rushes in between.
func grabber(c *script) duel.Input {
	if c.Pickup.Power != duel.NoPower {
		return c.goTo(c.Pickup.Pos) | c.fireWithin(5)
	}
	return rush(c)
}

// catcher rushes, and dashes whenever a bullet that it has seen is close, or else backtracks.
func catcher(c *script) duel.Input {
	for i := range c.Bullets {
		b := &c.Bullets[i]
		incoming := b.Status == duel.Flying && int(b.Owner) != c.seat && c.eyes.noticed(c.State, c.seat, b)
		if incoming && distance(b.Pos, c.me.Pos) < 5*fixed.One/2 {
			return rush(c) | duel.Dash | press(duel.Backtrack, c.me.DashCooldown > 0)
		}
	}
	return rush(c)
}
