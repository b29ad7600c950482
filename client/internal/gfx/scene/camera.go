package scene

import (
	"image"
	"math"

	"github.com/backtrack-game/backtrack/sim/maze"
)

// A camera is the one transform from the world to pixels. A cell is a whole
// number of pixels and the maze starts on one, so nothing shimmers.
type camera struct {
	cell   int             // pixels
	bounds image.Rectangle // of the maze
}

// fit returns the camera that shows a grid as large as it can in the middle of area.
func fit(grid *maze.Grid, area image.Rectangle) camera {
	size := image.Pt(int(grid.Width), int(grid.Height))
	cell := max(2, min(area.Dx()/size.X, area.Dy()/size.Y))
	size = size.Mul(cell)
	corner := area.Min.Add(area.Size().Sub(size).Div(2))
	return camera{cell: cell, bounds: image.Rectangle{Min: corner, Max: corner.Add(size)}}
}

// pixel returns where a place in the world is drawn.
func (c camera) pixel(v vec) image.Point {
	x := float64(c.bounds.Dx())/2 + v.x*float64(c.cell)
	y := float64(c.bounds.Dy())/2 - v.y*float64(c.cell)
	return c.bounds.Min.Add(image.Pt(int(math.Round(x)), int(math.Round(y))))
}

// place undoes pixel. A pixel beyond the maze gives a place beyond it.
func (c camera) place(pixel image.Point) vec {
	pixel = pixel.Sub(c.bounds.Min)
	fromCentre := vec{float64(pixel.X) - float64(c.bounds.Dx())/2, float64(c.bounds.Dy())/2 - float64(pixel.Y)}
	return fromCentre.times(1 / float64(max(1, c.cell)))
}

// pixels returns a length in the world as at least one pixel.
func (c camera) pixels(length float64) int { return max(1, int(math.Round(length*float64(c.cell)))) }

// shaken returns the camera with the world moved a little.
func (c camera) shaken(by vec) camera {
	c.bounds = c.bounds.Add(c.pixel(by).Sub(c.pixel(vec{})))
	return c
}
