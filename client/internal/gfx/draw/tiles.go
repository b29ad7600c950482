package draw

import (
	"image"
	"slices"
)

// tileSize is small enough that a moving player spoils little, and wide enough that rows are copied quickly.
var tileSize = image.Pt(64, 32)

// A TilePainter paints frame after frame on one picture, and only the tiles in which a
// frame differs from the last. Its zero value has painted nothing.
type TilePainter struct {
	size       image.Point
	background Color
	// shown are the ops that each tile was painted by, and wanted those of the frame in hand.
	shown, wanted [][]Op
}

// Forget is for when the picture no longer holds the last frame.
func (t *TilePainter) Forget() { t.size = image.Point{} }

// Paint leaves the picture as [List.Paint] would, if nothing else has changed it since
// the last call. It is the list's renderer, so it empties each source's Dirty.
func (t *TilePainter) Paint(frame *List, onto *Picture) (tilesPainted int) {
	bounds := image.Rectangle{Max: onto.Size}
	grid := tilesOf(bounds).Max
	afresh := t.size != onto.Size || t.background != frame.Background
	if afresh {
		tiles := grid.X * grid.Y
		*t = TilePainter{size: onto.Size, background: frame.Background, shown: make([][]Op, tiles), wanted: make([][]Op, tiles)}
	}
	t.sort(frame.Ops, bounds, grid.X)

	for i, ops := range t.wanted {
		corner := image.Pt(i%grid.X*tileSize.X, i/grid.X*tileSize.Y)
		tile := image.Rectangle{Min: corner, Max: corner.Add(tileSize)}.Intersect(bounds)
		if afresh || !slices.Equal(ops, t.shown[i]) || sourceChanged(ops, tile) {
			(&List{Background: frame.Background, Ops: ops}).paintBand(onto, tile)
			tilesPainted++
		}
	}
	t.shown, t.wanted = t.wanted, t.shown
	for _, op := range frame.Ops {
		if op.Picture != nil {
			op.Picture.Dirty = image.Rectangle{}
		}
	}
	return tilesPainted
}

// sort gives each tile the ops that touch it, in their order.
func (t *TilePainter) sort(ops []Op, bounds image.Rectangle, columns int) {
	for i := range t.wanted {
		clear(t.wanted[i]) // so that no old picture is kept alive
		t.wanted[i] = t.wanted[i][:0]
	}
	for _, op := range ops {
		touched := tilesOf(op.Dst.Intersect(bounds))
		for y := touched.Min.Y; y < touched.Max.Y; y++ {
			for x := touched.Min.X; x < touched.Max.X; x++ {
				t.wanted[y*columns+x] = append(t.wanted[y*columns+x], op)
			}
		}
	}
}

// tilesOf returns the columns and rows of the tiles that an area touches.
func tilesOf(area image.Rectangle) image.Rectangle {
	if area.Empty() {
		return image.Rectangle{}
	}
	return image.Rect(area.Min.X/tileSize.X, area.Min.Y/tileSize.Y, (area.Max.X-1)/tileSize.X+1, (area.Max.Y-1)/tileSize.Y+1)
}

// sourceChanged reports whether any op copies pixels into the tile that are not what they were.
func sourceChanged(ops []Op, tile image.Rectangle) bool {
	for i := range ops {
		op := &ops[i]
		if op.Picture == nil {
			continue
		}
		copied := op.Dst.Intersect(tile).Sub(op.Dst.Min).Add(op.Src)
		if copied.Overlaps(op.Picture.Dirty) {
			return true
		}
	}
	return false
}
