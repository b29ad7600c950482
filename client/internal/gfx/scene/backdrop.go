package scene

import (
	"image"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// A palette colours a maze. They keep clear of the players' colours.
type palette struct{ floor, top, rim draw.Color }

var palettes = [...]palette{
	{draw.RGB(0x10152b), draw.RGB(0x28306a), draw.RGB(0x7382f5)},
	{draw.RGB(0x15122b), draw.RGB(0x38286a), draw.RGB(0xa478f5)},
	{draw.RGB(0x0e1728), draw.RGB(0x1f3763), draw.RGB(0x568fe8)},
	{draw.RGB(0x191227), draw.RGB(0x47245c), draw.RGB(0xd06fd6)},
}

// maxTiles is several times the kinds of tile in any one maze.
const maxTiles = 512

// A backdrop is the floor and walls as one picture. Each kind of tile is shaded
// once, and a cell is painted only when it changes. That lets the picture be rich
// and still cost one copy a frame.
type backdrop struct {
	style   backdropStyle
	picture *draw.Picture
	shaded  map[tile][]uint32

	// These are what the picture shows.
	layout maze.Layout
	rings  model.Rings
	tiles  map[image.Point]tile
}

type backdropStyle struct {
	size    image.Point // cells
	cell    int         // pixels
	palette palette
}

func (b *backdrop) get(layout *maze.Layout, rings model.Rings, seed uint64, cell int) *draw.Picture {
	style := backdropStyle{image.Pt(int(layout.Width), int(layout.Height)), cell, palettes[seed%uint64(len(palettes))]}
	if style != b.style {
		*b = backdrop{style: style, picture: draw.NewPicture(style.size.Mul(cell)), shaded: map[tile][]uint32{}, tiles: map[image.Point]tile{}}
		b.picture.Opaque = true
	}
	if *layout == b.layout && rings == b.rings {
		return b.picture
	}
	b.layout, b.rings = *layout, rings
	for y := range style.size.Y {
		for x := range style.size.X {
			b.paint(image.Pt(x, y), tileAt(layout, rings, x, y))
		}
	}
	return b.picture
}

// paint puts a tile in a cell, unless it is there already.
func (b *backdrop) paint(at image.Point, t tile) {
	if old, ok := b.tiles[at]; ok && old == t {
		return
	}
	b.tiles[at] = t
	cell, pixels := b.style.cell, b.shaded[t]
	if pixels == nil {
		if len(b.shaded) == maxTiles {
			clear(b.shaded)
		}
		pixels = t.pixels(cell, &b.style.palette)
		b.shaded[t] = pixels
	}
	corner := at.Mul(cell)
	for row := range cell {
		copy(b.picture.Pixels[(corner.Y+row)*b.picture.Size.X+corner.X:], pixels[row*cell:][:cell])
	}
	b.picture.Dirty = b.picture.Dirty.Union(image.Rectangle{Min: corner, Max: corner.Add(image.Pt(cell, cell))})
}
