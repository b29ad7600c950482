//go:build cgo && !nosdl

package window

import (
	"errors"
	"image"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/pacing"
)

// A painter carries out draw lists on a GPU. It keeps a texture for each picture for as
// long as every frame uses it.
type painter struct {
	renderer *sdl.Renderer
	textures map[*draw.Picture]*texture
	// What is passed to C escapes to the heap, so every call shares these two.
	src, dst sdl.Rect
}

type texture struct {
	*sdl.Texture
	used bool // in the frame being painted
}

func (p *painter) size() image.Point {
	width, height, _ := p.renderer.GetOutputSize() // zero, for a renderer that has lost its window
	return image.Pt(int(width), int(height))
}

func (p *painter) present(frame *draw.List) error {
	// SDL keeps its work for Present unless it is flushed, where it could not be told from waiting.
	if err := errors.Join(p.paint(frame), p.renderer.Flush()); err != nil {
		return err
	}
	frame.Painted = pacing.Now()
	p.renderer.Present()
	return nil
}

func (p *painter) paint(frame *draw.List) error {
	if err := errors.Join(p.setColor(frame.Background), p.renderer.Clear()); err != nil {
		return err
	}
	for i := range frame.Ops {
		do := p.copy
		if frame.Ops[i].Picture == nil {
			do = p.fill
		}
		if err := do(&frame.Ops[i]); err != nil {
			return err
		}
	}
	p.dropUnused()
	return nil
}

func (p *painter) setColor(c draw.Color) error {
	blend := sdl.BlendMode(sdl.BLENDMODE_BLEND)
	if c.A == 0xff {
		blend = sdl.BLENDMODE_NONE
	}
	return errors.Join(p.renderer.SetDrawBlendMode(blend), p.renderer.SetDrawColor(c.R, c.G, c.B, c.A))
}

func (p *painter) fill(op *draw.Op) error {
	p.dst = rect(op.Dst.Min, op.Dst.Size())
	return errors.Join(p.setColor(op.Color), p.renderer.FillRect(&p.dst))
}

func (p *painter) copy(op *draw.Op) error {
	t, err := p.texture(op.Picture)
	if err != nil {
		return err
	}
	blend := sdl.BlendMode(sdl.BLENDMODE_BLEND)
	switch {
	case op.Additive:
		blend = sdl.BLENDMODE_ADD
	case op.Picture.Opaque:
		blend = sdl.BLENDMODE_NONE
	}
	p.src, p.dst = rect(op.Src, op.Dst.Size()), rect(op.Dst.Min, op.Dst.Size())
	return errors.Join(
		t.SetBlendMode(blend),
		t.SetColorMod(op.Color.R, op.Color.G, op.Color.B),
		t.SetAlphaMod(op.Color.A),
		p.renderer.Copy(t.Texture, &p.src, &p.dst),
	)
}

// texture returns the picture's texture, brought up to date.
func (p *painter) texture(picture *draw.Picture) (*texture, error) {
	t, ok := p.textures[picture]
	if !ok {
		format := uint32(sdl.PIXELFORMAT_ARGB8888)
		if picture.Opaque {
			format = sdl.PIXELFORMAT_RGB888 // the screen's own, so a copy converts nothing
		}
		made, err := p.renderer.CreateTexture(format, sdl.TEXTUREACCESS_STATIC, int32(picture.Size.X), int32(picture.Size.Y))
		if err != nil {
			return nil, err
		}
		if p.textures == nil {
			p.textures = map[*draw.Picture]*texture{}
		}
		t = &texture{Texture: made}
		p.textures[picture] = t
		picture.Dirty = image.Rectangle{Max: picture.Size}
	}
	t.used = true
	dirty := picture.Dirty
	if dirty.Empty() {
		return t, nil
	}
	picture.Dirty = image.Rectangle{}
	p.dst = rect(dirty.Min, dirty.Size())
	return t, t.UpdateRGBA(&p.dst, picture.Pixels[dirty.Min.Y*picture.Size.X+dirty.Min.X:], picture.Size.X)
}

func (p *painter) dropUnused() {
	for picture, t := range p.textures {
		if !t.used {
			destroy(t)
			delete(p.textures, picture)
		}
		t.used = false
	}
}

// forget drops every texture, so that the next frame makes them again.
func (p *painter) forget() {
	for picture, t := range p.textures {
		destroy(t)
		delete(p.textures, picture)
	}
}

func (p *painter) close() {
	p.forget()
	destroy(p.renderer)
}

func rect(corner, size image.Point) sdl.Rect {
	return sdl.Rect{X: int32(corner.X), Y: int32(corner.Y), W: int32(size.X), H: int32(size.Y)}
}
