package draw

import (
	"image"
	"math"

	"github.com/backtrack-game/backtrack/client/internal/gfx/typeset"
)

// Screens are laid out in units. A canvas is at least this many wide and high,
// and has more of one when the window's shape differs.
const (
	MinWidth  = 1280
	MinHeight = 720
)

// A Canvas builds one List after another. Its zero value is ready to use.
type Canvas struct {
	// Typesetter sets what the embedded fonts lack.
	Typesetter typeset.Cache

	list  List
	atlas atlas
	faces faces
	size  image.Point
	scale float64 // pixels per unit
}

// Begin starts a frame of the given size in pixels.
func (c *Canvas) Begin(size image.Point, background Color) {
	c.atlas.beginFrame()
	size = image.Pt(max(size.X, 1), max(size.Y, 1))
	if size != c.size {
		c.size = size
		c.scale = min(float64(size.X)/MinWidth, float64(size.Y)/MinHeight)
		c.atlas.empty()
		c.faces.forget()
	}
	c.list = List{Background: background, Ops: c.list.Ops[:0]}
}

// List returns the frame so far. It is valid until the next Begin.
func (c *Canvas) List() *List { return &c.list }

// Bounds returns the whole canvas.
func (c *Canvas) Bounds() Rect {
	return Rect{W: float64(c.size.X) / c.scale, H: float64(c.size.Y) / c.scale}
}

// Pixel returns the pixel corner nearest to p.
func (c *Canvas) Pixel(p Point) image.Point { return image.Pt(c.pixels(p.X), c.pixels(p.Y)) }

// Pixels returns the pixels that r covers.
func (c *Canvas) Pixels(r Rect) image.Rectangle {
	return image.Rectangle{Min: c.Pixel(Pt(r.X, r.Y)), Max: c.Pixel(Pt(r.Right(), r.Bottom()))}
}

// Point returns where a pixel is, in units.
func (c *Canvas) Point(pixel image.Point) Point {
	return Pt(float64(pixel.X)/c.scale, float64(pixel.Y)/c.scale)
}

func (c *Canvas) pixels(units float64) int { return int(math.Round(units * c.scale)) }

// Fill paints a rectangle, at least one pixel thick if it has any area.
func (c *Canvas) Fill(r Rect, color Color) {
	if r.W <= 0 || r.H <= 0 {
		return
	}
	area := c.Pixels(r)
	area.Max = image.Pt(max(area.Max.X, area.Min.X+1), max(area.Max.Y, area.Min.Y+1))
	c.FillPixels(area, color)
}

// FillPixels paints a rectangle given in pixels.
func (c *Canvas) FillPixels(area image.Rectangle, color Color) { c.add(Op{Dst: area, Color: color}) }

// Round paints a rectangle with rounded corners.
func (c *Canvas) Round(r Rect, radius float64, color Color) {
	area := c.Pixels(r)
	if area.Empty() {
		return
	}
	corner := min(c.pixels(radius), area.Dx()/2, area.Dy()/2)
	in := area.Inset(corner)
	c.corners(area, Sprite{Shape: Disc, Radius: corner}, color)
	c.FillPixels(image.Rect(in.Min.X, area.Min.Y, in.Max.X, in.Min.Y), color)
	c.FillPixels(image.Rect(area.Min.X, in.Min.Y, area.Max.X, in.Max.Y), color)
	c.FillPixels(image.Rect(in.Min.X, in.Max.Y, in.Max.X, area.Max.Y), color)
}

// Panel paints a rounded rectangle with a border. Both colours must be opaque.
func (c *Canvas) Panel(r Rect, radius, border float64, fill, edge Color) {
	// A whole number of pixels keeps the four sides equally thick.
	border = float64(max(1, c.pixels(border))) / c.scale
	c.Round(r, radius, edge)
	c.Round(r.Inset(border, border), radius-border, fill)
}

// corners puts a quarter of a sprite in each corner of area.
func (c *Canvas) corners(area image.Rectangle, sprite Sprite, color Color) {
	p := c.atlas.sprite(sprite)
	if p.area.Empty() {
		return
	}
	size := image.Pt(sprite.Radius, sprite.Radius)
	far := area.Size().Sub(size)
	for _, q := range [...]image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
		at := area.Min.Add(image.Pt(q.X*far.X, q.Y*far.Y))
		c.add(Op{
			Dst:     image.Rectangle{Min: at, Max: at.Add(size)},
			Picture: c.atlas.picture, Src: p.area.Min.Add(q.Mul(sprite.Radius)), Color: color,
		})
	}
}

// Icon paints a shape whose radius is given in units.
func (c *Canvas) Icon(shape Shape, center Point, radius float64, heading Heading, color Color) {
	c.Stamp(Sprite{Shape: shape, Radius: max(1, c.pixels(radius)), Heading: heading}, c.Pixel(center), color)
}

// Stamp paints a sprite around a pixel corner.
func (c *Canvas) Stamp(sprite Sprite, center image.Point, color Color) {
	c.copyPatch(c.atlas.sprite(sprite), center, color, false)
}

// Shine is Stamp with light: it brightens what is beneath.
func (c *Canvas) Shine(sprite Sprite, center image.Point, color Color) {
	c.copyPatch(c.atlas.sprite(sprite), center, color, true)
}

// Picture copies the whole of a picture, with its top left corner at a pixel.
func (c *Canvas) Picture(p *Picture, at image.Point) {
	c.add(Op{Dst: image.Rectangle{Min: at, Max: at.Add(p.Size)}, Picture: p, Color: White})
}

func (c *Canvas) copyPatch(p patch, origin image.Point, color Color, additive bool) {
	at := origin.Add(p.offset)
	c.add(Op{
		Dst:     image.Rectangle{Min: at, Max: at.Add(p.area.Size())},
		Picture: c.atlas.picture, Src: p.area.Min, Color: color, Additive: additive,
	})
}

func (c *Canvas) add(op Op) {
	if op.Color.A > 0 && op.Dst.Overlaps(image.Rectangle{Max: c.size}) {
		c.list.Ops = append(c.list.Ops, op)
	}
}
