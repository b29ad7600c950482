package clip

import (
	"bytes"
	"image"
	imagedraw "image/draw"
	"image/gif"
	"iter"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
)

var size = image.Pt(320, 180)

// comet is a glow that comes in from outside, crosses some words, and then stands still.
func comet(frames int) iter.Seq[*draw.List] {
	return func(yield func(*draw.List) bool) {
		var c draw.Canvas
		for i := range frames {
			c.Begin(size, draw.RGB(0x090c17))
			c.Text("BACKTRACK", c.Bounds().Center(), draw.Style{Size: 120, Color: draw.RGB(0x3ddcf0), Align: draw.Center})
			c.Fill(draw.Box(-100, 300, 700, 900), draw.RGB(0xff9447).Fade(0.3))
			c.Shine(draw.Sprite{Shape: draw.Glow, Radius: 30}, image.Pt(15*min(i, frames-3), 90), draw.RGB(0xffd866))
			if !yield(c.List()) {
				return
			}
		}
	}
}

func TestADecoderSeesWhatWasPainted(t *testing.T) {
	const frames, worstError = 20, 32 // of 255, in any channel of any pixel
	content, err := Encode(size, comet(frames))
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(bytes.NewReader(content))
	if err != nil || len(decoded.Image) != frames || decoded.LoopCount != 0 {
		t.Fatal(err, decoded)
	}
	seen, painted, index := image.NewRGBA(image.Rectangle{Max: size}), draw.NewPicture(size), 0
	for frame := range comet(frames) {
		frame.Paint(painted)
		layer := decoded.Image[index]
		imagedraw.Draw(seen, layer.Rect, layer, layer.Rect.Min, imagedraw.Over)
		for i, pixel := range painted.Pixels {
			want := draw.RGB(pixel)
			for channel, value := range []uint8{want.R, want.G, want.B, want.A} {
				if got := seen.Pix[4*i+channel]; max(got, value)-min(got, value) > worstError {
					t.Fatalf("frame %d, pixel %d is %v, want %v", index, i, seen.Pix[4*i:][:4], want)
				}
			}
		}
		if onlyTheGlow := layer.Rect.Dx() <= 75; index > 0 && !onlyTheGlow {
			t.Errorf("frame %d repaints %v", index, layer.Rect)
		}
		index++
	}
	if again, _ := Encode(size, comet(frames)); !bytes.Equal(again, content) {
		t.Error("the same frames gave another file")
	}
}
