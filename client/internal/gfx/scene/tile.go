package scene

import (
	"image"
	"math"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// The look of a wall, in cells.
const (
	wallCorner = 0.2  // radius
	wallHeight = 0.16 // of the face that is seen from the front
	wallRim    = 0.045
	wallShadow = 0.14 // how far it falls below the wall
)

// A tile is all that decides how a cell looks: which of the nine cells around
// and including it are solid walls, which are beyond the maze, and what else it holds.
type tile struct {
	wall, outside [3][3]bool
	breakable     bool
	danger        danger
}

// danger is what the closing arena has made of a cell's floor.
type danger uint8

const (
	safe danger = iota
	warned
	deadly
)

func tileAt(layout *maze.Layout, rings model.Rings, x, y int) (t tile) {
	whole := image.Rect(0, 0, int(layout.Width), int(layout.Height))
	for row := range 3 {
		for column := range 3 {
			at := image.Pt(x+column-1, y+row-1)
			t.outside[row][column] = !at.In(whole)
			t.wall[row][column] = at.In(whole) && layout.Wall(at.X, at.Y) && !layout.Breaks(at.X, at.Y)
		}
	}
	t.breakable = layout.Breaks(x, y)
	// What shows of the floor beside the outer wall belongs to the first ring.
	if ring := max(1, model.RingOf(&layout.Grid, x, y)); ring <= rings.Deadly {
		t.danger = deadly
	} else if ring <= rings.Warned {
		t.danger = warned
	}
	return t
}

func (t *tile) pixels(cell int, p *palette) []uint32 {
	pixels, size := make([]uint32, 0, cell*cell), float64(cell)
	for y := range cell {
		for x := range cell {
			pixels = append(pixels, t.shade((float64(x)+0.5)/size, (float64(y)+0.5)/size, size, p).Pixel())
		}
	}
	return pixels
}

// mark returns the floor's colour with its danger on it: dots for a warning, and then stripes.
func (d danger) mark(floor draw.Color, x, y, cellPixels float64) draw.Color {
	switch d {
	case warned:
		fromDot := math.Hypot(math.Mod(x, 0.5)-0.25, math.Mod(y, 0.5)-0.25) - 0.05
		return floor.Mix(theme.Gold, 0.06+0.4*draw.Clamp(0.5-fromDot*cellPixels))
	case deadly:
		fromStripe := (math.Abs(math.Mod(x+y, 0.5)-0.25) - 0.1) / math.Sqrt2
		return floor.Mix(theme.Bad, 0.16+0.24*draw.Clamp(0.5-fromStripe*cellPixels))
	}
	return floor
}

// bricks returns the floor's colour with a breakable wall on it: three loose courses.
func bricks(floor draw.Color, x, y, cellPixels float64) draw.Color {
	const courses, mortar = 3, 0.03
	course, within := math.Modf(y * courses)
	width := 0.5
	if course == 1 {
		width = 1.0 / 3
	}
	fromBrick := draw.RoundBox(math.Mod(x, width)-width/2, (within-0.5)/courses, width/2-mortar, 0.5/courses-mortar, 0.05)
	return floor.Mix(draw.RGB(0), 0.3).Mix(theme.Sand.Mix(theme.Night, 0.25+0.3*within), 0.5-fromBrick*cellPixels)
}

// shade returns the colour at a point of the cell, each axis from 0 to 1, y down.
func (t *tile) shade(x, y, cellPixels float64, p *palette) draw.Color {
	within := func(distance float64) float64 { return 0.5 - distance*cellPixels }
	wall := t.distance(x, y)

	color := theme.Night
	if !t.outside[1][1+side(x)] && !t.outside[1+side(y)][1] {
		seam := within(min(x, y) - 0.5/cellPixels)
		glow := draw.Clamp(1 - wall/0.5)
		color = p.floor.Mix(p.rim, 0.055*draw.Clamp(seam)+0.1*glow*glow)
		color = color.Mix(draw.RGB(0), 0.45*draw.Clamp(0.5-t.distance(x, y-wallShadow)/0.16))
		color = t.danger.mark(color, x, y, cellPixels)
	}
	if t.breakable {
		return bricks(color, x, y, cellPixels)
	}
	color = color.Mix(p.top.Mix(p.rim, 0.16).Mix(draw.RGB(0), 0.38), within(wall))

	top := max(wall, t.distance(x, y+wallHeight))
	inward := draw.Clamp(1 + top/0.3)
	color = color.Mix(p.rim, within(top))
	return color.Mix(p.top.Mix(p.rim, 0.2*inward*inward), within(top+max(wallRim, 1/cellPixels)))
}

// side returns which neighbour is nearer to a point along one axis: -1 or 1.
func side(along float64) int {
	if along-math.Floor(along) < 0.5 {
		return -1
	}
	return 1
}

// distance returns how far a point is from the edge of a wall, negative within
// one and at most half a cell. The point may be up to half a cell outside the tile.
func (t *tile) distance(x, y float64) float64 {
	column, row := 1+int(math.Floor(x)), 1+int(math.Floor(y))
	own := t.wall[row][column]
	// Within a quarter of a cell, only the three cells at that corner matter.
	beside := t.wall[row][column+side(x)] != own
	above := t.wall[row+side(y)][column] != own
	across := t.wall[row+side(y)][column+side(x)] != own
	dx, dy := math.Abs(x-math.Round(x)), math.Abs(y-math.Round(y))

	d := 0.5
	switch {
	case beside && above && own:
		d = -draw.RoundBox(1-dx, 1-dy, 1, 1, wallCorner)
	case beside && above:
		d = min(dx, dy)
	case beside:
		d = edgeDistance(dx, dy, !own && !across)
	case above:
		d = edgeDistance(dy, dx, !own && !across)
	case across && own:
		d = math.Hypot(dx, dy)
	case across:
		d = math.Hypot(dx+wallCorner, dy+wallCorner) - wallCorner
	}
	if own {
		return -min(d, 0.5)
	}
	return min(d, 0.5)
}

// edgeDistance returns how far a point is from a straight edge that may end, at
// along = 0, in a rounded corner.
func edgeDistance(away, along float64, rounded bool) float64 {
	if !rounded {
		return away
	}
	return draw.RoundBox(1+away, 1-along, 1, 1, wallCorner)
}
