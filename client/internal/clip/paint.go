package clip

import (
	"image"

	"github.com/backtrack-game/backtrack/client/internal/draw"
)

// Paint carries out a draw list on a picture, as the window's renderer does on the screen.
func Paint(onto *draw.Picture, frame *draw.List) {
	bounds := image.Rectangle{Max: onto.Size}
	fill(onto, bounds, frame.Background)
	for i := range frame.Ops {
		op := &frame.Ops[i]
		if area := op.Dst.Intersect(bounds); op.Picture == nil {
			fill(onto, area, op.Color)
		} else {
			copyFrom(onto, area, op)
		}
	}
}

func row(p *draw.Picture, start image.Point, width int) []uint32 {
	return p.Pixels[start.Y*p.Size.X+start.X:][:width]
}

func fill(onto *draw.Picture, area image.Rectangle, color draw.Color) {
	solid := color.Pixel()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		pixels := row(onto, image.Pt(area.Min.X, y), area.Dx())
		for x, beneath := range pixels {
			if pixels[x] = solid; color.A != opaque {
				pixels[x] = cover(colorOf(beneath), color).Pixel()
			}
		}
	}
}

func copyFrom(onto *draw.Picture, area image.Rectangle, op *draw.Op) {
	blend := cover
	if op.Additive {
		blend = light
	}
	asItIs := op.Picture.Opaque && op.Color == draw.White && !op.Additive
	for y := area.Min.Y; y < area.Max.Y; y++ {
		start := image.Pt(area.Min.X, y)
		to, from := row(onto, start, area.Dx()), row(op.Picture, start.Sub(op.Dst.Min).Add(op.Src), area.Dx())
		if asItIs {
			copy(to, from)
			continue
		}
		for x, pixel := range from {
			to[x] = blend(colorOf(to[x]), tinted(colorOf(pixel), op.Color)).Pixel()
		}
	}
}

const opaque = 0xff

func colorOf(pixel uint32) draw.Color {
	color := draw.RGB(pixel)
	color.A = uint8(pixel >> 24)
	return color
}

// times multiplies two shares of 255.
func times(a, b uint8) uint8 { return uint8(uint32(a) * uint32(b) / opaque) }

func tinted(c, by draw.Color) draw.Color {
	return draw.Color{R: times(c.R, by.R), G: times(c.G, by.G), B: times(c.B, by.B), A: times(c.A, by.A)}
}

func cover(beneath, c draw.Color) draw.Color {
	mix := func(under, over uint8) uint8 { return times(under, opaque-c.A) + times(over, c.A) }
	return draw.Color{R: mix(beneath.R, c.R), G: mix(beneath.G, c.G), B: mix(beneath.B, c.B), A: opaque}
}

func light(beneath, c draw.Color) draw.Color {
	add := func(under, over uint8) uint8 { return under + min(opaque-under, times(over, c.A)) }
	return draw.Color{R: add(beneath.R, c.R), G: add(beneath.G, c.G), B: add(beneath.B, c.B), A: opaque}
}
