//go:build cgo && !nosdl

package window

import (
	"image"
	"testing"
	"unsafe"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
)

func TestAFrameIsTheSameWithAGPUAndWithout(t *testing.T) {
	const rounding = 6 // of 255: the two may round each of three layers differently
	w, p := openPainter(t)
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
	if err := p.paint(c.List()); err != nil {
		t.Fatal(err)
	}
	if err := p.renderer.ReadPixels(nil, sdl.PIXELFORMAT_ARGB8888, unsafe.Pointer(&want.Pixels[0]), 4*want.Size.X); err != nil {
		t.Fatal(err)
	}
	c.List().Paint(got)
	for i := range want.Pixels {
		for shift := 0; shift < 24; shift += 8 {
			if a, b := uint8(got.Pixels[i]>>shift), uint8(want.Pixels[i]>>shift); max(a, b)-min(a, b) > rounding {
				t.Fatalf("pixel %d, %d is %08x, and by the renderer %08x", i%want.Size.X, i/want.Size.X, got.Pixels[i], want.Pixels[i])
			}
		}
	}
}

func TestASurfaceOfAnyFormatIsPainted(t *testing.T) {
	openInvisible(t)
	frame := &draw.List{Background: draw.RGB(0x0000ff), Ops: []draw.Op{{Dst: image.Rect(2, 1, 9, 9), Color: draw.RGB(0xff0000)}}}
	for _, format := range []uint32{sdl.PIXELFORMAT_RGB888, sdl.PIXELFORMAT_BGR888, sdl.PIXELFORMAT_RGB565} {
		onto, err := sdl.CreateRGBSurfaceWithFormat(0, 3, 2, 0, format)
		if err != nil {
			t.Fatal(err)
		}
		defer onto.Free()
		if err := new(surface).paint(onto, frame); err != nil {
			t.Fatal(err)
		}
		read, err := onto.ConvertFormat(sdl.PIXELFORMAT_ARGB8888, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer read.Free()
		const blue, red = 0xff0000ff, 0xffff0000
		if got := *(*[6]uint32)(read.Data()); got != [...]uint32{blue, blue, blue, blue, blue, red} {
			t.Errorf("%s has %08x", sdl.GetPixelFormatName(uint(format)), got)
		}
	}
}
