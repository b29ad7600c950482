package web

import (
	"image"
	"syscall/js"
	"time"
	"unsafe"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
)

// A screen is how frames reach the canvas: a [painter] with a GPU, and a [surface] without.
type screen interface {
	// present is followed by the page saying that it is ready for the next.
	present(frame *draw.List, size image.Point)
	// forget drops what the page has lost by its GPU being reset.
	forget()
}

func newScreen(page js.Value) screen {
	if page.Get("hasGPU").Bool() {
		return &painter{gpu: page, textures: map[*draw.Picture]texture{}}
	}
	return &surface{canvas: page}
}

// address lets JavaScript read a slice where it lies, during the call that it is passed to.
func address[T any](slice []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(slice))) }

// A painter hands draw lists to gpu.js, in one call a frame. It keeps a texture for
// each picture for as long as every frame uses it.
type painter struct {
	gpu      js.Value
	textures map[*draw.Picture]texture
	frames   int
	quads    []quad
}

type texture struct {
	id   uint16
	used int // the latest frame that it was in
}

// A quad is an op as the vertex shader takes it, in 20 bytes.
type quad struct {
	x, y, width, height int16
	sourceX, sourceY    int16
	color               draw.Color
	texture             uint16 // 0 for a fill
	flags               uint16
}

// A quad's flags.
const (
	additive = 1 << iota
	opaque   // its picture's alpha is to be ignored
)

func (p *painter) present(frame *draw.List, size image.Point) {
	p.frames++
	p.quads = p.quads[:0]
	for i := range frame.Ops {
		p.quads = append(p.quads, p.quadOf(&frame.Ops[i], image.Rectangle{Max: size}))
	}
	p.gpu.Call("draw", size.X, size.Y, frame.Background.Pixel(), address(p.quads), len(p.quads))
	for picture, t := range p.textures {
		if t.used != p.frames {
			p.gpu.Call("drop", t.id)
			delete(p.textures, picture)
		}
	}
}

func (p *painter) quadOf(op *draw.Op, bounds image.Rectangle) quad {
	area := op.Dst.Intersect(bounds)
	source := op.Src.Add(area.Min.Sub(op.Dst.Min))
	q := quad{
		x: int16(area.Min.X), y: int16(area.Min.Y), width: int16(area.Dx()), height: int16(area.Dy()),
		sourceX: int16(source.X), sourceY: int16(source.Y), color: op.Color,
	}
	if op.Additive {
		q.flags |= additive
	}
	if op.Picture != nil {
		q.texture = p.texture(op.Picture)
		if op.Picture.Opaque {
			q.flags |= opaque
		}
	}
	return q
}

// texture returns the id of the picture's texture, brought up to date.
func (p *painter) texture(picture *draw.Picture) uint16 {
	t, known := p.textures[picture]
	if !known {
		t.id, picture.Dirty = p.freeID(), image.Rectangle{Max: picture.Size}
		p.gpu.Call("create", t.id, picture.Size.X, picture.Size.Y)
	}
	if t.used != p.frames {
		p.textures[picture] = texture{t.id, p.frames}
	}
	if dirty := picture.Dirty; !dirty.Empty() {
		picture.Dirty = image.Rectangle{}
		first := picture.Pixels[dirty.Min.Y*picture.Size.X+dirty.Min.X:]
		p.gpu.Call("update", t.id, dirty.Min.X, dirty.Min.Y, dirty.Dx(), dirty.Dy(), address(first), picture.Size.X)
	}
	return t.id
}

// freeID returns the lowest id that no texture has. There are only ever a few.
func (p *painter) freeID() uint16 {
	taken := map[uint16]bool{0: true}
	for _, t := range p.textures {
		taken[t.id] = true
	}
	var id uint16
	for taken[id] {
		id++
	}
	return id
}

func (p *painter) forget() { clear(p.textures) }

// A surface paints frames itself, for surface.js to show.
type surface struct {
	canvas  js.Value
	tiles   draw.TilePainter
	picture draw.Picture
}

func (s *surface) present(frame *draw.List, size image.Point) {
	began := time.Now()
	if s.picture.Size != size {
		s.picture = *draw.NewPicture(size)
	}
	s.tiles.Paint(frame, &s.picture)
	s.canvas.Call("show", size.X, size.Y, address(s.picture.Pixels), time.Since(began).Milliseconds())
}

// forget has nothing to drop, since every frame is shown whole.
func (*surface) forget() {}
