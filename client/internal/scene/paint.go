package scene

import (
	"image"
	"math"

	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/sim"
)

const (
	// muzzleCells is from a player's centre to the end of its gun.
	muzzleCells = 0.62
	// hullScale draws a hull a little larger than what bullets hit, so that a
	// near miss feels lucky and no hit feels unfair.
	hullScale = 1.1
)

// A painter draws shapes at places in the world.
type painter struct {
	canvas *draw.Canvas
	camera
}

func (p painter) stamp(shape draw.Shape, at vec, radius float64, color draw.Color) {
	p.canvas.Stamp(draw.Sprite{Shape: shape, Radius: p.pixels(radius)}, p.pixel(at), color)
}

func (p painter) shine(shape draw.Shape, at vec, radius, angle float64, color draw.Color) {
	p.canvas.Shine(draw.Sprite{Shape: shape, Radius: p.pixels(radius), Heading: draw.Toward(angle)}, p.pixel(at), color)
}

// Draw paints the moment of the last Update as large as fits in area: floor and
// walls, players, bullets, effects, and then who is who. It returns what the
// maze covers.
func (s *Scene) Draw(c *draw.Canvas, area draw.Rect) draw.Rect {
	state := s.pose.state
	steady := fit(&state.Grid, c.Pixels(area))
	p := painter{c, steady}
	if !s.NoShake {
		p.camera = steady.shaken(s.effects.shake(s.pose.moment))
	}

	c.Picture(s.backdrop.get(&state.Grid, state.Seed, p.cell), p.bounds.Min)
	for seat, spawn := range state.Grid.Spawns {
		p.stamp(draw.Ring, vecOf(state.Centre(spawn)), 0.46, theme.Players[seat].Fade(0.22))
	}
	for seat := range state.Players {
		s.drawTrail(p, seat)
	}
	for seat := range state.Players {
		s.drawPlayer(p, seat)
	}
	for slot := range state.Bullets {
		s.drawBullet(p, slot)
	}
	for i := range s.effects.shown {
		s.effects.shown[i].draw(p, s.pose.moment)
	}
	for seat := range state.Players {
		s.drawMarks(p, seat)
	}

	corner, far := c.Point(steady.bounds.Min), c.Point(steady.bounds.Max)
	return draw.Box(corner.X, corner.Y, far.X-corner.X, far.Y-corner.Y)
}

// drawTrail marks where a player has just been.
func (s *Scene) drawTrail(p painter, seat int) {
	const marks, ticksApart = 7, 3
	state := s.pose.state
	if state.Players[seat].HP <= 0 {
		return
	}
	for i := range int32(marks) {
		// Marks keep to fixed ticks, so that they lie still on the floor.
		then := s.frame.History.At((state.Tick/ticksApart - i - 1) * ticksApart)
		if then == nil || then.Round != state.Round {
			return
		}
		left := 1 - (s.pose.moment-float64(then.Tick))/((marks+1)*ticksApart)
		speed := vecOf(then.Players[seat].Vel).length() / cells(state.Rules.Speed)
		at := vecOf(then.Players[seat].Pos).add(s.errors.players[seat].offset)
		p.stamp(hulls[seat], at, 0.06+0.16*left, theme.Players[seat].Fade(0.3*left*speed))
	}
}

func (s *Scene) drawPlayer(p painter, seat int) {
	state := s.pose.state
	player, rules, at := &state.Players[seat], &state.Rules, s.player(seat)
	radius := cells(rules.HalfWidth) * hullScale
	if player.HP <= 0 {
		p.stamp(hulls[seat], at, radius, theme.Players[seat].Mix(theme.Night, 0.75))
		p.stamp(hulls[seat], at, radius*0.72, theme.Night)
		return
	}
	const recoilTicks, blinkTicks = 7, 5
	tank := Tank{Seat: seat, Radius: p.pixels(radius), Aim: s.pose.aim(s.frame.History, seat)}
	if player.Cooldown > 0 {
		tank.Recoil = draw.Clamp(1 - (float64(rules.CooldownTicks)-float64(player.Cooldown))/recoilTicks)
	}
	switch {
	case player.Timer > 0:
		tank.Flash = 0.25 + 0.55*float64(player.Timer)/float64(max(1, rules.HitstunTicks))
	case player.Immunity/blinkTicks%2 == 1:
		tank.Fade = 0.45
	}
	p.shine(draw.Glow, at, 1.3, 0, theme.Players[seat].Fade(0.5))
	tank.Draw(p.canvas, p.pixel(at))
}

func (s *Scene) drawBullet(p painter, slot int) {
	bullet := &s.pose.state.Bullets[slot]
	if !bullet.Live() {
		return
	}
	// The streak reaches back no farther than the muzzle, or the last bounce.
	const streakTicks = 8
	var straight int32
	for ; straight < streakTicks; straight++ {
		then := s.frame.History.At(s.pose.state.Tick - straight - 1)
		if then == nil || !sameBullet(&then.Bullets[slot], bullet) || then.Bullets[slot].Bounces != bullet.Bounces {
			break
		}
	}
	at, velocity, color := s.bullet(slot), vecOf(bullet.Vel), theme.Players[bullet.Owner]
	if half := velocity.times(float64(straight) / sim.TicksPerSecond / 2); straight > 0 {
		p.shine(draw.Streak, at.sub(half), half.length(), half.angle(), color)
	}
	radius := cells(s.pose.state.Rules.BulletRadius)
	p.shine(draw.Glow, at, 0.55, 0, color.Fade(0.8))
	p.stamp(shells[bullet.Owner], at, radius*1.1, color)
	p.stamp(shells[bullet.Owner], at, radius*0.7, draw.White)
}

// drawMarks shows which player is "you": always with a pointer, and before each
// round with a word and a closing ring too.
func (s *Scene) drawMarks(p painter, seat int) {
	state, at := s.pose.state, s.player(seat)
	if s.ShowTrue {
		p.stamp(draw.Ring, s.pose.players[seat], 0.55, theme.Ink)
	}
	if !s.frame.Local[seat] {
		return
	}
	color := theme.Players[seat]
	pointer := p.pixel(at.add(vec{0, 0.86}))
	p.canvas.Stamp(draw.Sprite{Shape: draw.Arrow, Radius: p.pixels(0.2), Heading: draw.South}, pointer, theme.Ink)
	if state.Phase != sim.Countdown {
		return
	}
	// The ring has few sizes because each takes room in the atlas.
	pulse := math.Floor(math.Mod(s.pose.moment, 40)/2) / 20
	p.shine(draw.Ring, at, 1.3-0.7*pulse, 0, color.Fade(pulse))

	word := "YOU"
	if s.frame.Local[1-seat] {
		word = [2]string{"P1", "P2"}[seat]
	}
	tag := p.canvas.Point(pointer.Sub(image.Pt(0, p.pixels(0.1)))).Add(0, -11)
	style := theme.Caption.In(theme.Night).Aligned(draw.Center)
	p.canvas.Round(tag.Around(p.canvas.Width(word, style)+16, 22), 7, theme.Ink)
	p.canvas.Text(word, tag, style)
}
