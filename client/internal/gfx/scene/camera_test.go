package scene

import (
	"image"
	"testing"

	"github.com/backtrack-game/backtrack/sim/maze"
)

func TestTheMazeFitsAnyWindowOnWholePixelsWithYUp(t *testing.T) {
	grid := maze.Grid{Width: 22, Height: 15}
	for _, size := range []image.Point{{640, 360}, {1281, 719}, {700, 1500}, {3840, 2160}} {
		area := image.Rectangle{Max: size}.Add(image.Pt(10, 70))
		c := fit(&grid, area)
		if !c.bounds.In(area) || c.bounds.Size() != image.Pt(22, 15).Mul(c.cell) {
			t.Errorf("%v: the maze covers %v with cells of %d", size, c.bounds, c.cell)
		}
		if got := c.pixel(vec{-11, 7.5}); got != c.bounds.Min {
			t.Errorf("%v: the top left corner is at %v, want %v", size, got, c.bounds.Min)
		}
	}
}
