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

// drawSight dots the line of a person's aim, as far as the first wall.
func (s *Scene) drawSight(p painter, seat int) {
	const dots, firstCells, apartCells = 5, 1.1, 0.45
	world, aim := s.pose.world, s.sightAim(seat)
	for dot := 0.0; dot < dots; dot++ {
		at := s.player(seat).add(polar(aim, firstCells+dot*apartCells))
		if at.inWall(world) {
			return
		}
		p.stamp(draw.Disc, at, 0.05, theme.Players[seat].Fade(0.6*(1-dot/dots)))
	}
}

// drawGear shows what surrounds a living player.
func (s *Scene) drawGear(p painter, seat int) {
	body, at := &s.pose.world.Bodies[seat], s.player(seat)
	if s.frame.Local[seat] {
		s.drawSight(p, seat)
	}
	if body.Shield {
		p.stamp(draw.Hexagon, at, 0.74, theme.Good)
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
		return theme.Ink.Fade(0.16)
	}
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
