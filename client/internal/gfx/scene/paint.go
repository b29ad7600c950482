package scene

import (
	"math"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
)

const (
	// muzzleCells is from a player's centre to the end of its gun.
	muzzleCells = 0.62
	// hullScale draws a hull a little larger than what bullets hit, so that a
	// near miss feels lucky and no hit feels unfair.
	hullScale = 1.1
)

func hullRadius(w *model.World) float64 { return cells(w.Rules.HalfWidth) * hullScale }

// A painter draws shapes at places in the world.
type painter struct {
	canvas *draw.Canvas
	camera
}

func (p painter) stamp(shape draw.Shape, at vec, radius float64, color draw.Color) {
	p.canvas.Stamp(draw.Sprite{Shape: shape, Radius: p.pixels(radius)}, p.pixel(at), color)
}

func (p painter) turned(shape draw.Shape, at vec, radius, angle float64, color draw.Color) {
	p.canvas.Stamp(draw.Sprite{Shape: shape, Radius: p.pixels(radius), Heading: draw.Toward(angle)}, p.pixel(at), color)
}

func (p painter) shine(shape draw.Shape, at vec, radius, angle float64, color draw.Color) {
	p.canvas.Shine(draw.Sprite{Shape: shape, Radius: p.pixels(radius), Heading: draw.Toward(angle)}, p.pixel(at), color)
}

// plate draws a rounded rectangle of a size in cells.
func (p painter) plate(at, size vec, color draw.Color) {
	corner, far := p.canvas.Point(p.pixel(at.sub(size.times(0.5)))), p.canvas.Point(p.pixel(at.add(size.times(0.5))))
	p.canvas.Round(draw.Box(corner.X, far.Y, far.X-corner.X, corner.Y-far.Y), (corner.Y-far.Y)/2, color)
}

// tag draws a word or two on a label, which stays within the maze's width.
func (p painter) tag(words string, at vec, fill, ink draw.Color) {
	style := theme.Caption.In(ink).Aligned(draw.Center)
	middle, width := p.canvas.Point(p.pixel(at)), p.canvas.Width(words, style)+16
	middle.X = min(max(middle.X, p.canvas.Point(p.bounds.Min).X+width/2), p.canvas.Point(p.bounds.Max).X-width/2)
	middle.Y = max(middle.Y, p.canvas.Point(p.bounds.Min).Y)
	p.canvas.Round(middle.Around(width, 22), 7, fill)
	p.canvas.Text(words, middle, style)
}

// Draw paints the moment of the last Update as large as fits in area: floor and
// walls, players, bullets, effects, and then who is who. It returns what the
// maze covers.
func (s *Scene) Draw(c *draw.Canvas, area draw.Rect) draw.Rect {
	world := s.pose.world
	s.camera = fit(&world.Maze.Grid, c.Pixels(area))
	p := painter{c, s.camera}
	if !s.NoShake {
		p.camera = s.camera.shaken(s.effects.shake(s.pose.moment))
	}

	s.drawFloor(p)
	for seat := range world.Bodies {
		s.drawTrail(p, seat)
		s.drawDash(p, seat)
		s.drawGhost(p, seat)
	}
	for seat := range world.Bodies {
		s.drawPlayer(p, seat)
	}
	for slot, shot := range world.Shots {
		if shot.Status == model.Flying {
			s.drawShot(p, slot)
		}
	}
	for i := range s.effects.shown {
		s.effects.shown[i].draw(p, s.pose.moment)
	}
	for i := range s.effects.shown {
		s.effects.shown[i].drawCause(p, s.pose.moment)
	}
	for seat := range world.Bodies {
		s.drawMarks(p, seat)
	}

	corner, far := c.Point(s.camera.bounds.Min), c.Point(s.camera.bounds.Max)
	return draw.Box(corner.X, corner.Y, far.X-corner.X, far.Y-corner.Y)
}

func (s *Scene) drawFloor(p painter) {
	world := s.pose.world
	p.canvas.Picture(s.backdrop.get(&s.sure().Maze, world.Rings, world.Seed, p.cell), p.bounds.Min)
	s.cracks.draw(p, &world.Maze.Grid)
	s.drawWarning(p)
	for seat, spawn := range world.Spawns {
		p.stamp(draw.Ring, vecOf(spawn), 0.46, theme.Players[seat].Fade(0.22))
	}
	s.drawPickup(p)
	for slot, shot := range world.Shots {
		if shot.Status == model.Dropped {
			s.drawDropped(p, slot)
		}
	}
}

// drawTrail marks where a player has just been.
func (s *Scene) drawTrail(p painter, seat int) {
	const marks, ticksApart = 7, 3
	world := s.pose.world
	if s.fallen(seat) {
		return
	}
	for i := range int32(marks) {
		// Marks keep to fixed ticks, so that they lie still on the floor.
		then := s.frame.Worlds.At((world.Tick/ticksApart - i - 1) * ticksApart)
		if then == nil || then.Round != world.Round {
			return
		}
		body := &then.Bodies[seat]
		if jumped(body, &world.Bodies[seat]) {
			return
		}
		left := 1 - (s.pose.moment-float64(then.Tick))/((marks+1)*ticksApart)
		speed := vecOf(body.Vel).length() / cells(world.Rules.Speed)
		at := vecOf(body.Pos).add(s.errors.players[seat].offset)
		p.stamp(hulls[seat], at, 0.06+0.16*left, theme.Players[seat].Fade(0.3*left*speed))
	}
}

func (s *Scene) drawPlayer(p painter, seat int) {
	world := s.pose.world
	body, at, radius := &world.Bodies[seat], s.player(seat), hullRadius(world)
	if s.fallen(seat) {
		p.stamp(hulls[seat], at, radius, theme.Players[seat].Mix(theme.Night, 0.75))
		p.stamp(hulls[seat], at, radius*0.72, theme.Night)
		return
	}
	const blinkTicks, reeling = 5, 0.8
	tank := Tank{Seat: seat, Radius: p.pixels(radius), Aim: s.gunAim(seat), Recoil: body.Recoil, Flash: body.Flash}
	blinks := body.Flash == 0 && body.Immunity/blinkTicks%2 == 1
	if body.HP <= 0 {
		tank.Flash = reeling
	} else if blinks || body.Backtrack == model.WindingUp {
		tank.Fade = 0.45
	}
	p.shine(draw.Glow, at, 1.3, 0, theme.Players[seat].Fade(0.5))
	tank.Draw(p.canvas, p.pixel(at))
	s.drawHealth(p, seat)
	if world.Rules.Moves {
		s.drawGear(p, seat)
	}
}

func (s *Scene) drawShot(p painter, slot int) {
	shot := &s.pose.world.Shots[slot]
	// The streak reaches back no farther than the muzzle, or the last bounce.
	const streakTicks = 8
	var straight int32
	for ; straight < streakTicks; straight++ {
		then := s.frame.Worlds.At(s.pose.world.Tick - straight - 1)
		if then == nil || !shot.Is(&then.Shots[slot]) || then.Shots[slot].Bounces != shot.Bounces {
			break
		}
	}
	at, velocity, color := s.shot(slot), vecOf(shot.Vel), theme.Players[shot.Owner]
	half := velocity.times(float64(straight) / sim.TicksPerSecond / 2)
	if s.pose.world.Rules.Moves {
		// Free aim turns a streak every way, and each length of each takes room in the atlas.
		const stepCells, steps = 0.375, 2
		half = polar(half.angle(), stepCells*min(steps, math.Floor(half.length()/stepCells)))
	}
	if half != (vec{}) {
		p.shine(draw.Streak, at.sub(half), half.length(), half.angle(), color)
	}
	radius := cells(s.pose.world.Rules.ShotRadius)
	p.shine(draw.Glow, at, 0.55, 0, color.Fade(0.8))
	if shot.Power == model.Breaker {
		p.turned(powers[shot.Power].shape, at, radius*2.4, velocity.angle(), powers[shot.Power].color)
	}
	p.stamp(shells[shot.Owner], at, radius*1.1, color)
	p.stamp(shells[shot.Owner], at, radius*0.7, draw.White)
}

// drawMarks shows which player is "you": always with a pointer, and before each
// round with a word and a closing ring too.
func (s *Scene) drawMarks(p painter, seat int) {
	world, at := s.pose.world, s.player(seat)
	if s.ShowTrue {
		p.stamp(draw.Ring, s.pose.players[seat], 0.55, theme.Ink)
	}
	if !s.frame.Local[seat] {
		return
	}
	color := theme.Players[seat]
	p.turned(draw.Arrow, at.add(vec{0, 1.04}), 0.18, -math.Pi/2, theme.Ink)
	if world.Phase != sim.Countdown {
		return
	}
	// The ring has few sizes because each takes room in the atlas.
	pulse := math.Floor(math.Mod(s.pose.moment, 40)/2) / 20
	p.shine(draw.Ring, at, 1.3-0.7*pulse, 0, color.Fade(pulse))

	word := "YOU"
	if s.frame.Local[1-seat] {
		word = [2]string{"P1", "P2"}[seat]
	}
	p.tag(word, at.add(vec{0, 1.42}), theme.Ink, theme.Night)
}
