package view

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A preview is a still picture of one world.
type preview struct {
	frame match.Frame
	scene scene.Scene
}

func (p *preview) show(w *model.World) {
	*p = preview{frame: *match.FrameOf(model.History{w}, w)}
}

func (p *preview) draw(u *ui.UI, area draw.Rect) {
	if p.frame.Started() {
		p.scene.Update(&p.frame, u.Now)
		p.scene.Draw(&u.Canvas, area)
	}
}

// A mazePreview shows how a match would open. Its zero value is ready to use.
type mazePreview struct {
	of      *modes.Plan
	picture preview
}

// draw shows a plan's maze as large as fits in area. Of mazes that are to be generated
// it shows an example, which stays until the mode or the maze changes.
func (p *mazePreview) draw(u *ui.UI, plan modes.Plan, area draw.Rect) {
	if p.of == nil || !samePicture(*p.of, plan) {
		*p = mazePreview{of: new(plan)}
		if opening, err := (modes.Game{}).Open(plan.Wish(), rand.Uint64()); err == nil {
			p.picture.show(model.Of(&opening))
		}
	}
	p.picture.draw(u, area)
}

func samePicture(a, b modes.Plan) bool { return a.Mode == b.Mode && sameMaze(a.Maze, b.Maze) }
