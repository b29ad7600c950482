// Package draw turns text and shapes into a list of two operations that any
// renderer has: fill a rectangle, and copy one from a picture. Glyphs and
// sprites are rasterised once, into an atlas. It can paint such a list itself. It
// must never import SDL or know about the game.
package draw

import (
	"image"
	"time"
)

// A List is one frame: clear to Background, then do each Op in order.
type List struct {
	Background Color
	Ops        []Op
	// Painted is set by the renderer, when all that is left is to wait for the monitor.
	Painted time.Time
}

// An Op covers Dst, in pixels. Nothing is ever scaled or rotated, so a frame
// is the same on every renderer and cheap on one that has no GPU.
type Op struct {
	Dst      image.Rectangle
	Picture  *Picture    // nil to fill Dst with Color
	Src      image.Point // the top left corner of what to copy
	Color    Color       // multiplies the picture
	Additive bool        // adds light instead of covering
}

// A Picture is pixels for a renderer to keep as a texture while it is in use.
type Picture struct {
	Size   image.Point
	Pixels []uint32 // 0xAARRGGBB, not premultiplied, row by row
	Opaque bool     // alpha can be ignored
	// Dirty is what has changed since the renderer last emptied it.
	Dirty image.Rectangle
}

// NewPicture returns a transparent picture.
func NewPicture(size image.Point) *Picture {
	return &Picture{Size: size, Pixels: make([]uint32, size.X*size.Y)}
}

// A Color is not premultiplied.
type Color struct{ R, G, B, A uint8 }

// White leaves a picture as it is.
var White = RGB(0xffffff)

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) Color { return Color{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff} }

// Fade returns c with its opacity multiplied by a factor from 0 to 1.
func (c Color) Fade(factor float64) Color {
	c.A = uint8(float64(c.A)*Clamp(factor) + 0.5)
	return c
}

// Mix returns the colour a fraction of the way from c to other.
func (c Color) Mix(other Color, fraction float64) Color {
	fraction = Clamp(fraction)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*fraction + 0.5) }
	return Color{mix(c.R, other.R), mix(c.G, other.G), mix(c.B, other.B), mix(c.A, other.A)}
}

// Pixel returns c as a Picture stores it.
func (c Color) Pixel() uint32 {
	return uint32(c.A)<<24 | uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B)
}

// Clamp limits x to the range 0 to 1.
func Clamp(x float64) float64 { return max(0, min(1, x)) }
