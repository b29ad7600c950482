package draw

import (
	"image"
	"slices"
	"testing"
)

var body = Style{Size: 20, Font: Mono, Color: White} // 12 units to a letter

func newCanvas() *Canvas {
	var c Canvas
	c.Begin(image.Pt(MinWidth, MinHeight), White)
	return &c
}

func TestARepeatedFrameRasterisesNothingAndAllocatesNothing(t *testing.T) {
	c := newCanvas()
	frame := func() {
		c.Begin(image.Pt(MinWidth, MinHeight), White)
		c.Text("Привет, 世界", Pt(10, 50), body)
		c.Panel(Box(10, 100, 200, 50), 10, 2, White, White)
	}
	frame()
	atlas := c.atlas.picture
	atlas.Dirty = image.Rectangle{}
	if allocs := testing.AllocsPerRun(10, frame); allocs > 0 || c.atlas.picture != atlas || !atlas.Dirty.Empty() {
		t.Errorf("%v allocations, and %v changed", allocs, atlas.Dirty)
	}
}

func TestAFullAtlasRecoversAndStaysBounded(t *testing.T) {
	c := newCanvas()
	const sprites = 12
	for range 4 {
		c.Begin(image.Pt(MinWidth, MinHeight), White)
		for i := range sprites {
			c.Stamp(Sprite{Shape: Disc, Radius: 180 + i}, image.Pt(300, 300), White)
		}
	}
	if got := len(c.List().Ops); got != sprites {
		t.Errorf("%d of %d sprites are drawn", got, sprites)
	}
	for range 5 {
		c.Begin(image.Pt(MinWidth, MinHeight), White)
		c.Stamp(Sprite{Shape: Disc, Radius: maxAtlasSide}, image.Pt(300, 300), White)
	}
	if side := c.atlas.picture.Size.X; side > maxAtlasSide {
		t.Errorf("the atlas grew to %d", side)
	}
}

func TestARoundedRectangleCoversEachPixelOnce(t *testing.T) {
	c := newCanvas()
	c.Round(Box(10, 10, 101, 51), 12, White)
	covered := 0
	for i, op := range c.List().Ops {
		covered += op.Dst.Dx() * op.Dst.Dy()
		for _, other := range c.List().Ops[:i] {
			if op.Dst.Overlaps(other.Dst) {
				t.Errorf("%v overlaps %v", op.Dst, other.Dst)
			}
		}
	}
	if covered != 101*51 {
		t.Errorf("%d pixels are covered", covered)
	}
}

func TestTextIsBrokenAndCutToFit(t *testing.T) {
	c, width := newCanvas(), 8.5*12
	if got, want := c.Wrap("one two three unbreakable", width, body), []string{"one two", "three", "unbreaka", "ble"}; !slices.Equal(got, want) {
		t.Errorf("Wrap gives %q", got)
	}
	if got := c.Wrap("ab", 0, body); len(got) != 2 {
		t.Errorf("with no room, Wrap gives %q", got)
	}
	if got := c.Fit("unbreakable", width, body); got != "unbreak…" {
		t.Errorf("Fit gives %q", got)
	}
	if got := c.Tail("unbreakable", width, body); got != "…eakable" {
		t.Errorf("Tail gives %q", got)
	}
}
