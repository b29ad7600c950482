package draw

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAFramePaintedByTilesIsTheFramePaintedWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	point := func(limit int) image.Point { return image.Pt(random.IntN(limit), random.IntN(limit)) }
	color := func() Color { return RGB(random.Uint32()).Fade(2 * random.Float64()) }
	source := NewPicture(image.Pt(100, 100))
	newOp := func() Op {
		at := point(240).Sub(image.Pt(20, 20))
		op := Op{Dst: image.Rectangle{Min: at, Max: at.Add(point(60))}, Color: color()}
		if random.IntN(2) == 0 {
			op.Picture, op.Src, op.Additive = source, point(40), random.IntN(2) == 0
		}
		return op
	}

	var r TilePainter
	frame, got := &List{Background: White}, NewPicture(image.Pt(200, 150))
	for step := range 1000 {
		switch change := random.IntN(40); {
		case change == 0:
			got = NewPicture(point(200))
			r.Forget()
		case change == 1:
			frame.Background = RGB(random.Uint32())
		case change < 20:
			at := point(100)
			source.Pixels[at.Y*source.Size.X+at.X] = color().Pixel()
			source.Dirty = source.Dirty.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))})
		case len(frame.Ops) < 20:
			frame.Ops = slices.Insert(frame.Ops, random.IntN(len(frame.Ops)+1), newOp())
		default:
			gone := random.IntN(len(frame.Ops))
			frame.Ops = slices.Delete(frame.Ops, gone, gone+1)
		}
		want := NewPicture(got.Size)
		frame.Paint(want)
		if r.Paint(frame, got); !slices.Equal(got.Pixels, want.Pixels) {
			t.Fatalf("frame %d differs", step)
		}
		if again := r.Paint(frame, got); again != 0 {
			t.Fatalf("frame %d, shown again, took %d tiles", step, again)
		}
	}
}
