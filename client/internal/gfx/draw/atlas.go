package draw

import (
	"image"
	"math/bits"
)

// An atlas starts at a size that holds a match at 1280 by 720, and grows no
// larger than the texture that old GPUs accept.
const (
	minAtlasSide = 1024
	maxAtlasSide = 4096
)

// A patch is a glyph's or sprite's place in the atlas.
type patch struct {
	area   image.Rectangle
	offset image.Point // from the pen or centre to the top left corner
}

// An atlas packs white masks into one picture, on shelves. Nothing is taken out
// singly: when it is full it starts again, between frames.
type atlas struct {
	picture *Picture
	shelves []shelf
	glyphs  map[glyphKey]glyph
	foreign map[foreignKey]patch
	sprites map[Sprite]patch
	full    bool
	frames  int // since it was last emptied
}

type shelf struct{ top, height, used int }

// beginFrame makes room if the last frame ran out of it.
func (a *atlas) beginFrame() {
	switch {
	case a.picture == nil:
		a.picture = NewPicture(image.Pt(minAtlasSide, minAtlasSide))
		a.empty()
	case a.full:
		// Filling up again within seconds means that what is in use does not fit.
		const soonFrames = 600
		if a.frames < soonFrames && a.picture.Size.X < maxAtlasSide {
			a.picture = NewPicture(a.picture.Size.Mul(2))
		}
		a.empty()
	}
	a.frames++
}

func (a *atlas) empty() {
	*a = atlas{picture: a.picture, glyphs: map[glyphKey]glyph{}, foreign: map[foreignKey]patch{}, sprites: map[Sprite]patch{}}
}

// add stores a mask whose coverage at each point of bounds is given. If there
// is no room the patch is empty, and the mask is missing for this one frame.
func (a *atlas) add(bounds image.Rectangle, coverage func(x, y int) uint8) patch {
	corner, ok := a.reserve(bounds.Size())
	if !ok {
		a.full = true
		return patch{}
	}
	for y := range bounds.Dy() {
		row := a.picture.Pixels[(corner.Y+y)*a.picture.Size.X+corner.X:]
		for x := range bounds.Dx() {
			row[x] = uint32(coverage(bounds.Min.X+x, bounds.Min.Y+y))<<24 | 0xffffff
		}
	}
	area := image.Rectangle{Min: corner, Max: corner.Add(bounds.Size())}
	a.picture.Dirty = a.picture.Dirty.Union(area)
	return patch{area: area, offset: bounds.Min}
}

// shelfHeight rounds a height up to 8, 12, 16, 24, 32, 48 and so on, so that the
// letters of one font, or the sizes of one growing ring, share a few shelves.
func shelfHeight(height int) int {
	power := max(8, 1<<bits.Len(uint(height-1)))
	if power > 8 && height <= power*3/4 {
		return power * 3 / 4
	}
	return power
}

func (a *atlas) reserve(size image.Point) (corner image.Point, ok bool) {
	height, top := shelfHeight(size.Y), 0
	for i := range a.shelves {
		s := &a.shelves[i]
		if s.height == height && s.used+size.X <= a.picture.Size.X {
			s.used += size.X
			return image.Pt(s.used-size.X, s.top), true
		}
		top = s.top + s.height
	}
	if top+height > a.picture.Size.Y || size.X > a.picture.Size.X {
		return image.Point{}, false
	}
	a.shelves = append(a.shelves, shelf{top: top, height: height, used: size.X})
	return image.Pt(0, top), true
}
