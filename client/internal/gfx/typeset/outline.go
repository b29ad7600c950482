//go:build !js

package typeset

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/draw"
	"golang.org/x/image/vector"
)

// A GlyphID tells one glyph of one font from every other, and does not keep the font loaded.
type GlyphID struct {
	font  fontscan.Location
	index font.GID
}

// An Outline is the shape of a glyph.
type Outline struct {
	ID       GlyphID
	segments []font.Segment
	unit     float32 // of the segments, in ems
	picture  []byte  // a PNG, if its font has only those, as for emoji
}

// maxReach, in ems, is as far from its pen as a glyph is drawn.
const maxReach = 3

func (s *setter) outline(face *font.Face, index font.GID) *Outline {
	outline, _ := face.GlyphDataOutline(index)
	o := &Outline{ID: GlyphID{s.fonts.FontLocation(face.Font), index}, segments: outline.Segments, unit: 1 / float32(face.Upem())}
	if bitmap, ok := face.GlyphDataBitmap(index); ok && bitmap.Format == font.PNG && len(o.segments) == 0 {
		o.picture = bytes.Clone(bitmap.Data)
	}
	return o
}

// pictureMask fits a picture to the line. It is drawn in the text's colour, as brightly as it is lit.
func (o *Outline) pictureMask(size int) *image.Alpha {
	bounds := image.Rect(0, -size*9/10, size*6/5, size/4)
	picture, err := png.Decode(bytes.NewReader(o.picture))
	if err != nil {
		return image.NewAlpha(image.Rectangle{})
	}
	scaled := image.NewRGBA(bounds)
	draw.BiLinear.Scale(scaled, bounds, picture, picture.Bounds(), draw.Src, nil)
	mask := image.NewAlpha(bounds)
	for i := range mask.Pix {
		mask.Pix[i] = slices.Max(scaled.Pix[4*i:][:3])
	}
	return mask
}

// Mask returns the glyph's coverage at a size in pixels, about a pen at (0, 0).
// Bold is made by widening, so that no second font need be loaded.
func (o *Outline) Mask(size int, bold bool) *image.Alpha {
	if o.picture != nil {
		return o.pictureMask(size)
	}
	const boldEms = 1.0 / 24
	scale, shifts := o.unit*float32(size), []float32{0}
	if bold {
		shifts = append(shifts, boldEms*float32(size))
	}
	reach := maxReach * size
	bounds := o.bounds(scale, shifts).Intersect(image.Rect(-reach, -reach, reach, reach))
	mask := image.NewAlpha(bounds)
	for _, shift := range shifts {
		pen := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
		o.trace(pen, scale, shift-float32(bounds.Min.X), -float32(bounds.Min.Y))
		pen.Draw(mask, bounds, image.Opaque, image.Point{})
	}
	return mask
}

// bounds holds every control point, and so every curve.
func (o *Outline) bounds(scale float32, shifts []float32) (bounds image.Rectangle) {
	for _, segment := range o.segments {
		for _, p := range segment.ArgsSlice() {
			for _, shift := range shifts {
				x, y := int(math.Floor(float64(p.X*scale+shift))), int(math.Floor(float64(-p.Y*scale)))
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func (o *Outline) trace(pen *vector.Rasterizer, scale, originX, originY float32) {
	for _, segment := range o.segments {
		var x, y [len(segment.Args)]float32
		for i, p := range segment.Args {
			x[i], y[i] = originX+p.X*scale, originY-p.Y*scale
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			pen.ClosePath()
			pen.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			pen.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			pen.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			pen.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	pen.ClosePath()
}
