package draw

import (
	"fmt"
	"image/color"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A Font is one of the embedded Go fonts. They cover Latin, Greek and Cyrillic.
// Words with any other character are left to the system's fonts.
type Font uint8

// The fonts.
const (
	Regular Font = iota
	Bold
	Display // bold italic, for titles
	Mono
	MonoBold
)

var fonts = sync.OnceValue(func() (parsed []*opentype.Font) {
	for _, ttf := range [...][]byte{
		Regular: goregular.TTF, Bold: gobold.TTF, Display: gobolditalic.TTF,
		Mono: gomono.TTF, MonoBold: gomonobold.TTF,
	} {
		parsed = append(parsed, embedded(opentype.Parse(ttf)))
	}
	return parsed
})

// embedded unwraps a result that depends only on fonts built into the program.
func embedded[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("draw: embedded font: %v", err))
	}
	return value
}

type faceKey struct {
	font Font
	size int // pixels
}

// faces holds a rasteriser for each font and size in use.
type faces map[faceKey]font.Face

func (f *faces) forget() { *f = faces{} }

func (f faces) get(key faceKey) font.Face {
	face, ok := f[key]
	if !ok {
		face = embedded(opentype.NewFace(fonts()[key.font], &opentype.FaceOptions{Size: float64(key.size), DPI: 72}))
		f[key] = face
	}
	return face
}

// phases is how many positions within a pixel a small glyph is rasterised at.
// With only one, small text is visibly unevenly spaced.
const phases = 3

type glyphKey struct {
	face  faceKey
	char  rune
	phase int
}

type glyph struct {
	patch
	advance float64 // pixels
}

func (c *Canvas) glyph(key glyphKey) glyph {
	g, ok := c.atlas.glyphs[key]
	if ok {
		return g
	}
	pen := fixed.Point26_6{X: fixed.I(key.phase) / phases}
	bounds, mask, corner, advance, _ := c.faces.get(key.face).Glyph(pen, key.char)
	g.advance = float64(advance) / 64
	if !bounds.Empty() {
		shift := corner.Sub(bounds.Min)
		g.patch = c.atlas.add(bounds, func(x, y int) uint8 {
			return color.GrayModel.Convert(mask.At(x+shift.X, y+shift.Y)).(color.Gray).Y
		})
	}
	c.atlas.glyphs[key] = g
	return g
}
