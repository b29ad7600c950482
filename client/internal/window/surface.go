//go:build cgo && !nosdl

package window

import (
	"image"
	"unsafe"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/pacing"
)

// A surface is a window's own pixels, which we paint where there is no GPU.
// SDL's software renderer would take several times as long over each tinted glyph and glow.
type surface struct {
	window  *sdl.Window
	tiles   draw.TilePainter
	painted *sdl.Surface // the one that holds the last frame
}

func (s *surface) size() image.Point {
	if pixels, err := s.window.GetSurface(); err == nil {
		return image.Pt(int(pixels.W), int(pixels.H))
	}
	width, height := s.window.GetSize()
	return image.Pt(int(width), int(height))
}

func (s *surface) present(frame *draw.List) error {
	pixels, err := s.window.GetSurface() // which is a new one after a resize
	if err != nil {
		return err
	}
	if pixels != s.painted {
		s.tiles.Forget()
	}
	s.painted = pixels
	if err := s.paint(pixels, frame); err != nil {
		return err
	}
	frame.Painted = pacing.Now()
	// This fails only for a surface that a resize has just outdated, and the next frame gets the new one.
	_ = s.window.UpdateSurface()
	return nil
}

func (s *surface) paint(onto *sdl.Surface, frame *draw.List) error {
	format := onto.Format.Format
	if likeAPicture := format == sdl.PIXELFORMAT_RGB888 || format == sdl.PIXELFORMAT_ARGB8888; !likeAPicture {
		return s.paintAndConvert(onto, frame)
	}
	// Any padding at the end of a row is painted too, and never shown.
	const pixelBytes = 4
	size := image.Pt(int(onto.Pitch)/pixelBytes, int(onto.H))
	s.tiles.Paint(frame, &draw.Picture{Size: size, Pixels: unsafe.Slice((*uint32)(onto.Data()), size.X*size.Y)})
	return nil
}

// paintAndConvert is for a screen with some other kind of pixel, such as a remote desktop's of 16 bits.
func (s *surface) paintAndConvert(onto *sdl.Surface, frame *draw.List) error {
	between, err := sdl.CreateRGBSurfaceWithFormat(0, onto.W, onto.H, 32, sdl.PIXELFORMAT_RGB888)
	if err != nil {
		return err
	}
	defer between.Free()
	s.tiles.Forget()
	if err := s.paint(between, frame); err != nil {
		return err
	}
	return between.Blit(nil, onto, nil)
}

func (s *surface) forget() { s.tiles.Forget() }

// close has nothing to free: the pixels are the window's.
func (*surface) close() {}
