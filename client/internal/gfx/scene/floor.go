package scene

import (
	"image"
	"math"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

// This file draws what lies on the floor and is not part of the backdrop.

// powers gives each its own shape, for those who cannot rely on colour.
var powers = [...]struct {
	shape draw.Shape
	color draw.Color
}{
	model.Shield:  {draw.Hexagon, theme.Good},
	model.Triple:  {draw.Fan, theme.Gold},
	model.Breaker: {draw.Arrow, theme.Violet},
}

// beat swings between 0 and 1, once in so many ticks.
func beat(moment, ticks float64) float64 { return 0.5 + 0.5*math.Sin(2*math.Pi*moment/ticks) }

// countdown draws the share that is left of a ring of dots.
func (p painter) countdown(at vec, radius, left float64, color draw.Color) {
	const dots = 12
	for dot := 0.0; dot < dots*left; dot++ {
		p.stamp(draw.Disc, at.add(polar(math.Pi/2+2*math.Pi*dot/dots, radius)), radius/8, color)
	}
}

// drawPickup shows one that is announced as a faint sign in a ring of dots, which
// go out as it nears. One that is there stands on a plate.
func (s *Scene) drawPickup(p painter) {
	pickup := &s.pose.world.Pickup
	if pickup.Power == model.NoPower {
		return
	}
	at, power := vecOf(pickup.Pos), powers[pickup.Power]
	if !pickup.Ready {
		p.countdown(at, 0.46, pickup.Wait, power.color)
		p.turned(power.shape, at, 0.28, math.Pi/2, power.color.Fade(0.45))
		return
	}
	p.shine(draw.Glow, at, 1.3, 0, power.color.Fade(0.45+0.3*beat(s.pose.moment, 50)))
	p.stamp(draw.Diamond, at, 0.52, power.color)
	p.turned(power.shape, at, 0.28, math.Pi/2, theme.Night)
}

// drawDropped shows a bullet that is anyone's, and so in neither seat's colour or shape.
func (s *Scene) drawDropped(p painter, slot int) {
	at := s.shot(slot)
	p.shine(draw.Glow, at, 0.55, 0, theme.Gold.Fade(0.3+0.25*beat(s.pose.moment+7*float64(slot), 60)))
	p.stamp(draw.Disc, at, 0.25, theme.Night) // for the closing arena's floor is gold and red
	p.stamp(draw.Hoop, at, 0.17, theme.Gold)
	p.stamp(draw.Disc, at, 0.06, theme.Ink)
}

// drawWarning pulses the edge of the floor that will still be inner.
func (s *Scene) drawWarning(p painter) {
	rings := s.pose.world.Rings
	inner := p.bounds.Inset((rings.Warned + 1) * p.cell)
	if rings.Warned == rings.Deadly || inner.Empty() {
		return
	}
	// Three pulses a second is the most that is safe for people sensitive to flashes.
	color, edge := theme.Gold.Fade(0.35+0.65*beat(s.pose.moment, 24)), inner.Inset(-p.pixels(0.08))
	for _, side := range [...]image.Rectangle{
		image.Rect(edge.Min.X, edge.Min.Y, edge.Max.X, inner.Min.Y), image.Rect(edge.Min.X, inner.Max.Y, edge.Max.X, edge.Max.Y),
		image.Rect(edge.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y), image.Rect(inner.Max.X, inner.Min.Y, edge.Max.X, inner.Max.Y),
	} {
		p.canvas.FillPixels(side, color)
	}
}
