//go:build cgo && !nosdl

package window

import (
	"image"
	"testing"
	"unsafe"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/clip"
	"github.com/backtrack-game/backtrack/client/internal/draw"
)

func TestAClipIsPaintedAsTheWindowIs(t *testing.T) {
	const rounding = 6 // of 255: the two may round each of three layers differently
	w := openInvisible(t)
	floor := draw.NewPicture(image.Pt(300, 200))
	for i := range floor.Pixels {
		floor.Pixels[i] = draw.RGB(uint32(i) * 277).Pixel()
	}
	floor.Opaque = true
	var c draw.Canvas
	c.Begin(w.Size(), draw.RGB(0x090c17))
	c.Picture(floor, image.Pt(-20, -10))
	c.Round(draw.Box(100, 100, 400, 200), 30, draw.RGB(0xff9447).Fade(0.4))
	c.Text("BACKTRACK", draw.Pt(40, 150), draw.Style{Size: 64, Color: draw.RGB(0x3ddcf0).Fade(0.8)})
	c.Shine(draw.Sprite{Shape: draw.Glow, Radius: 90}, image.Pt(60, 150), draw.RGB(0xffd866))

	want, got := draw.NewPicture(w.Size()), draw.NewPicture(w.Size())
	if err := w.painter.paint(c.List()); err != nil {
		t.Fatal(err)
	}
	if err := w.painter.renderer.ReadPixels(nil, sdl.PIXELFORMAT_ARGB8888, unsafe.Pointer(&want.Pixels[0]), 4*want.Size.X); err != nil {
		t.Fatal(err)
	}
	clip.Paint(got, c.List())
	for i := range want.Pixels {
		for shift := 0; shift < 24; shift += 8 {
			if a, b := uint8(got.Pixels[i]>>shift), uint8(want.Pixels[i]>>shift); max(a, b)-min(a, b) > rounding {
				t.Fatalf("pixel %d, %d is %08x, and in the window %08x", i%want.Size.X, i/want.Size.X, got.Pixels[i], want.Pixels[i])
			}
		}
	}
}
