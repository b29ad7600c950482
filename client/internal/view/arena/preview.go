package arena

import (
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

// A Preview is a still picture of one world.
type Preview struct {
	frame match.Frame
	scene scene.Scene
}

// Show makes it a picture of w.
func (p *Preview) Show(w *model.World) {
	*p = Preview{frame: *match.FrameOf(model.History{w}, w)}
}

// Draw draws it as large as fits in area.
func (p *Preview) Draw(u *ui.UI, area draw.Rect) {
	if p.frame.Started() {
		p.scene.Update(&p.frame, u.Now)
		p.scene.Draw(&u.Canvas, area)
	}
}
