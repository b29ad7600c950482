package scene

import (
	"image"
	"math"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
)

// hulls gives each seat its own shape, for those who cannot rely on colour.
var hulls = [2]draw.Shape{draw.Disc, draw.Square}

// shells are the seats' bullets, which differ as their hulls do.
var shells = [2]draw.Shape{draw.Disc, draw.Diamond}

// A Tank is how a player looks.
type Tank struct {
	Seat   int
	Radius int     // of the hull, in pixels
	Aim    float64 // radians
	Flash  float64 // from 0 to 1, how white it is
	Fade   float64 // from 0 to 1, how see-through
	Recoil float64 // from 0 to 1
}

// Draw paints the tank around a pixel.
func (t Tank) Draw(c *draw.Canvas, at image.Point) {
	color := theme.Players[t.Seat]
	part := func(shape draw.Shape, size float64, at image.Point, tint draw.Color) {
		sprite := draw.Sprite{Shape: shape, Radius: int(math.Round(size * float64(t.Radius))), Heading: draw.Toward(t.Aim)}
		c.Stamp(sprite, at, tint.Mix(draw.White, t.Flash).Fade(1-t.Fade))
	}
	kick := polar(t.Aim, -0.3*t.Recoil*float64(t.Radius))
	gun := at.Add(image.Pt(int(math.Round(kick.x)), -int(math.Round(kick.y))))

	part(hulls[t.Seat], 1, at, color)
	part(hulls[t.Seat], 0.72, at, color.Mix(theme.Night, 0.68))
	part(draw.Barrel, 1.6, gun, color.Mix(draw.White, 0.75))
	part(shells[t.Seat], 0.22, gun, color.Mix(theme.Night, 0.4))
}
