package scene

import (
	"math"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
)

// This file draws what a player has in hand, and the moves that they make with it.

// outlines are the seats' hulls, hollow.
var outlines = [2]draw.Shape{draw.Hoop, draw.Frame}

// drawGhost shows where a backtrack would lead, and a thread to it during the wind-up.
func (s *Scene) drawGhost(p painter, seat int) {
	world := s.pose.world
	body, color := &world.Bodies[seat], theme.Players[seat]
	if body.Backtrack == model.Spent || world.Phase != sim.Fight {
		return
	}
	ghost, player := s.pose.ghosts[seat], s.player(seat)
	// A ghost comes out from under its player, and would only blur the hull there.
	opacity := 0.55 * draw.Clamp(ghost.sub(player).length()-0.3)
	if body.Backtrack == model.WindingUp {
		const beads = 10
		opacity = 1
		for bead := 1.0; bead < beads; bead++ {
			p.stamp(draw.Disc, player.toward(ghost, bead/beads), 0.06, color)
		}
	}
	p.stamp(outlines[seat], ghost, hullRadius(world), color.Fade(opacity))
	p.stamp(draw.Hourglass, ghost, 0.17, color.Fade(opacity))
}

// drawDash leaves hollow hulls along a dash. They are where the history has
// them, whatever is being smoothed, so a correction cannot drag them through a wall.
func (s *Scene) drawDash(p painter, seat int) {
	const ticksApart, lastTicks = 2, 12
	world := s.pose.world
	for tick := world.Tick - lastTicks; tick < world.Tick; tick++ {
		then := s.frame.Worlds.At(tick)
		if then == nil || then.Round != world.Round || tick%ticksApart != 0 {
			continue
		}
		if body := &then.Bodies[seat]; body.Dash == model.UnderWay {
			left := 1 - (s.pose.moment-float64(tick))/lastTicks
			p.stamp(outlines[seat], vecOf(body.Pos), hullRadius(world), theme.Players[seat].Fade(0.7*left))
		}
	}
}

// drawSight dots the line of a person's aim. It is gold after a bounce, and ends where a bullet would.
func (s *Scene) drawSight(p painter, seat int) {
	const stride, firstDot, stridesApart, strides = 0.05, 22, 9, 100
	world, color := s.pose.world, theme.Players[seat]
	at, step := s.player(seat), polar(s.sightAim(seat), stride)
	meetsWall := func(by vec) bool { return at.add(by.edge(cells(world.Rules.ShotRadius))).inWall(world) }
	for i := range strides {
		if acrossX, acrossY := meetsWall(vec{step.x, 0}), meetsWall(vec{0, step.y}); acrossX || acrossY {
			if color == theme.Gold || at.add(step.edge(cells(world.Rules.ShotRadius))).inBricks(world) {
				return
			}
			if color = theme.Gold; acrossX {
				step.x = -step.x
			}
			if acrossY {
				step.y = -step.y
			}
		}
		if at = at.add(step); i >= firstDot && (i-firstDot)%stridesApart == 0 {
			p.stamp(draw.Disc, at, 0.05, color.Fade(0.6*(1-float64(i-firstDot)/(strides+20))))
		}
	}
}

// drawHealth is the bar above a player, with a piece for each hit. One that a backtrack would give back blinks.
func (s *Scene) drawHealth(p painter, seat int) {
	const maxPieces, height, gap = 10, 0.13, 0.05
	world := s.pose.world
	body, full := &world.Bodies[seat], float64(world.Rules.HP[seat])
	each := max(float64(world.Rules.Damage), full/maxPieces)
	pieces, left := math.Ceil(full/each), max(1, math.Ceil(float64(body.HP)/each)) // the last goes with the player
	pitch, middle := min(0.32, 1.4/pieces), s.player(seat).add(vec{0, 0.7})
	p.plate(middle, vec{pitch*pieces + gap, height + 2*gap}, backing)
	for piece := 0.0; piece < pieces; piece++ {
		color := theme.Ink.Fade(0.18)
		if piece < left {
			color = theme.Players[seat]
		} else if piece == left && body.CanUndo {
			color = theme.Good.Fade(0.25 + 0.75*beat(s.pose.moment, 24))
		}
		p.plate(middle.add(vec{pitch * (piece - (pieces-1)/2), 0}), vec{pitch - gap, height}, color)
	}
}

// backing lies behind what must be read on any floor or wall.
var backing = theme.Night.Fade(0.85)

// drawGear shows what surrounds a living player.
func (s *Scene) drawGear(p painter, seat int) {
	body, at := &s.pose.world.Bodies[seat], s.player(seat)
	if s.frame.Local[seat] {
		s.drawSight(p, seat)
	}
	if body.Shield {
		p.stamp(draw.Hexagon, at, 0.74, theme.Good)
	}
	if body.Exposed > 0 {
		p.shine(draw.Glow, at, 1.3, 0, theme.Bad.Fade(0.8))
		p.countdown(at, 0.56, body.Exposed, theme.Bad)
	}
	if body.Catching || body.Dash == model.WindingUp {
		p.shine(draw.Hoop, at, 0.58, 0, draw.White)
	}
	if body.Drawing {
		aim := s.sightAim(seat)
		p.shine(draw.Flare, at.add(polar(aim, muzzleCells)), 0.3, aim, draw.White)
	}
	drawBelt(p, body, seat, at.add(vec{0, -0.74}))
}

// drawBelt is the row beneath a player: the dash, each bullet, and the backtrack.
// What is missing leaves a dim mark, so that the rest keep their places.
func drawBelt(p painter, body *model.Body, seat int, middle vec) {
	const iconRadius, bulletRadius = 0.15, 0.1
	pitch := 0.27
	if body.Charges > 0 {
		pitch = 0.38 // a weapon's signs are wider, and must still be counted at a glance
	}
	sockets := max(body.Ammo, 1)
	first := middle.add(vec{-pitch * float64(sockets-1) / 2, 0})
	socket := func(i float64) vec { return first.add(vec{pitch * i, 0}) }
	lit := func(ready bool) draw.Color {
		if ready {
			return theme.Ink
		}
		return theme.Ink.Fade(0.2)
	}
	p.plate(middle, vec{pitch*(float64(sockets)+1.25) + 2*iconRadius + 0.1, 0.36}, backing)
	p.stamp(draw.Chevron, socket(-1.1), iconRadius*1.2, lit(body.Dash == model.Ready))
	p.stamp(draw.Hourglass, socket(float64(sockets)+0.15), iconRadius*0.85, lit(body.Backtrack == model.Ready))

	for i := range body.Ammo {
		if i < body.Charges {
			p.turned(powers[body.Weapon].shape, socket(float64(i)), iconRadius, math.Pi/2, powers[body.Weapon].color)
		} else {
			p.stamp(shells[seat], socket(float64(i)), bulletRadius, theme.Players[seat].Mix(draw.White, 0.45))
		}
	}
	if body.Ammo == 0 {
		p.stamp(draw.Hoop, middle, iconRadius, theme.Bad)
		p.stamp(draw.Disc, middle, iconRadius*body.Regain, theme.Muted)
	}
}
