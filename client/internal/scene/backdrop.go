package scene

import (
	"image"
	"math"

	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// The look of a wall, in cells.
const (
	wallCorner = 0.2  // radius
	wallHeight = 0.16 // of the face that is seen from the front
	wallRim    = 0.045
	wallShadow = 0.14 // how far it falls below the wall
)

// A palette colours a maze. They keep clear of the players' colours.
type palette struct{ floor, top, rim draw.Color }

var palettes = [...]palette{
	{draw.RGB(0x10152b), draw.RGB(0x28306a), draw.RGB(0x7382f5)},
	{draw.RGB(0x15122b), draw.RGB(0x38286a), draw.RGB(0xa478f5)},
	{draw.RGB(0x0e1728), draw.RGB(0x1f3763), draw.RGB(0x568fe8)},
	{draw.RGB(0x191227), draw.RGB(0x47245c), draw.RGB(0xd06fd6)},
}

// A backdrop is the floor and walls as one picture. It is painted once for each
// maze and size, which lets it be rich and still cost one copy a frame.
type backdrop struct {
	of      backdropKey
	picture *draw.Picture
}

type backdropKey struct {
	grid    maze.Grid
	cell    int
	palette palette
}

func (b *backdrop) get(grid *maze.Grid, seed uint64, cell int) *draw.Picture {
	if key := (backdropKey{*grid, cell, palettes[seed%uint64(len(palettes))]}); key != b.of {
		b.of, b.picture = key, key.paint()
	}
	return b.picture
}

// paint shades each kind of tile once, and copies it to wherever it occurs.
func (k *backdropKey) paint() *draw.Picture {
	width, height := int(k.grid.Width), int(k.grid.Height)
	picture := draw.NewPicture(image.Pt(width, height).Mul(k.cell))
	picture.Opaque = true
	stride := picture.Size.X
	painted := map[tile][]uint32{}
	for y := range height {
		for x := range width {
			t, pixels := tileAt(&k.grid, x, y), picture.Pixels[(y*stride+x)*k.cell:]
			original, ok := painted[t]
			if !ok {
				t.paint(pixels, stride, k.cell, &k.palette)
				painted[t] = pixels
				continue
			}
			for row := range k.cell {
				copy(pixels[row*stride:][:k.cell], original[row*stride:])
			}
		}
	}
	return picture
}

// A tile is all that decides how a cell looks: which of the nine cells around
// and including it are walls, and which are beyond the maze.
type tile struct{ wall, outside [3][3]bool }

func tileAt(grid *maze.Grid, x, y int) (t tile) {
	whole := image.Rect(0, 0, int(grid.Width), int(grid.Height))
	for row := range 3 {
		for column := range 3 {
			at := image.Pt(x+column-1, y+row-1)
			t.outside[row][column] = !at.In(whole)
			t.wall[row][column] = at.In(whole) && grid.Wall(at.X, at.Y)
		}
	}
	return t
}

func (t *tile) paint(pixels []uint32, stride, cell int, p *palette) {
	size := float64(cell)
	for y := range cell {
		for x := range cell {
			pixels[y*stride+x] = t.shade((float64(x)+0.5)/size, (float64(y)+0.5)/size, size, p).Pixel()
		}
	}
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
