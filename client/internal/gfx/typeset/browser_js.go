package typeset

import (
	"fmt"
	"image"
	"math"
	"sync"
	"syscall/js"
)

// A GlyphID is the text of a line. A browser does not show its glyphs, so a whole line stands as one.
type GlyphID string

// An Outline is the shape of a line.
type Outline struct{ ID GlyphID }

// em is the size in pixels at which text is measured, so that rounding is lost in it.
const em = 200

// pen draws on a canvas that is never shown.
var pen = sync.OnceValue(func() js.Value {
	canvas := js.Global().Get("document").Call("createElement", "canvas")
	return canvas.Call("getContext", "2d", map[string]any{"willReadFrequently": true})
})

func prepare(text string, size int, bold bool) js.Value {
	weight, direction := "normal", "ltr"
	if bold {
		weight = "bold"
	}
	if RightToLeft(text) {
		direction = "rtl"
	}
	p := pen()
	p.Set("font", fmt.Sprintf("%s %dpx sans-serif", weight, size))
	p.Set("direction", direction)
	p.Set("textAlign", "left")
	p.Set("fillStyle", "white")
	return p
}

func widthOf(p js.Value, text string) float64 {
	return p.Call("measureText", text).Get("width").Float()
}

// setInSystem shares the line's width among its characters, by how wide each is alone.
func setInSystem(text string) *Line {
	p, line := prepare(text, em, false), &Line{Glyphs: []Glyph{{Outline: &Outline{GlyphID(text)}}}}
	var sum float64
	for _, char := range text {
		alone := widthOf(p, string(char))
		line.Advances, sum = append(line.Advances, alone), sum+alone
	}
	scale := widthOf(p, text) / max(sum, 1) / em
	for i := range line.Advances {
		line.Advances[i] *= scale
	}
	return line
}

// Mask returns the line's coverage at a size in pixels, about a pen at (0, 0). Bold is
// squeezed into the width that was measured, and a tower of accents is cut off.
func (o *Outline) Mask(size int, bold bool) *image.Alpha {
	text, overhang := string(o.ID), size/4+1
	width := widthOf(prepare(text, size, false), text)
	bounds := image.Rect(-overhang, -size*5/4, int(math.Ceil(width))+overhang, size/2)
	canvas := pen().Get("canvas")
	canvas.Set("width", bounds.Dx()) // which clears it
	canvas.Set("height", bounds.Dy())
	p := prepare(text, size, bold)
	p.Call("fillText", text, -bounds.Min.X, -bounds.Min.Y, width)

	drawn, mask := image.NewNRGBA(bounds), image.NewAlpha(bounds)
	js.CopyBytesToGo(drawn.Pix, p.Call("getImageData", 0, 0, bounds.Dx(), bounds.Dy()).Get("data"))
	for i := range mask.Pix {
		// An emoji has colours of its own, and its dark parts are what make it a face.
		pixel := drawn.Pix[4*i:][:4]
		mask.Pix[i] = uint8(int(max(pixel[0], pixel[1], pixel[2])) * int(pixel[3]) / math.MaxUint8)
	}
	return mask
}
