//go:build cgo && !nosdl

package window

import (
	"image"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
)

// A screen is how frames reach the window: a [painter] with a GPU, and a [surface] without.
type screen interface {
	size() image.Point
	// present may wait for the monitor, and notes in the frame when it began to.
	present(frame *draw.List) error
	// forget drops what a GPU has lost by being reset.
	forget()
	close()
}

func (w *Window) openScreen() error {
	if renderer, err := sdl.CreateRenderer(w.window, -1, sdl.RENDERER_PRESENTVSYNC); err == nil {
		if hasGPU(renderer) {
			w.screen = &painter{renderer: renderer}
			return nil
		}
		destroy(renderer)
	}
	w.screen = &surface{window: w.window}
	_, err := w.window.GetSurface()
	return err
}

func hasGPU(renderer *sdl.Renderer) bool {
	info, err := renderer.GetInfo()
	return err != nil || info.Flags&sdl.RENDERER_SOFTWARE == 0
}
