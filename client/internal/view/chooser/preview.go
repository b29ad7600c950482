package chooser

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A Preview shows how a match would open. Its zero value is ready to use.
type Preview struct {
	of      *modes.Plan
	picture arena.Preview
}

// draw shows a plan's maze as large as fits in area. Of mazes that are to be generated
// it shows an example, which stays until the picture would differ in another way.
func (p *Preview) draw(u *ui.UI, plan modes.Plan, area draw.Rect) {
	if p.of == nil || !samePicture(*p.of, plan) {
		*p = Preview{of: new(plan)}
		if opening, err := (modes.Game{}).Open(plan.Wish(), rand.Uint64()); err == nil {
			p.picture.Show(model.Of(&opening))
		}
	}
	p.picture.Draw(u, area)
}

func samePicture(a, b modes.Plan) bool {
	return a.Mode == b.Mode && a.Variant == b.Variant && a.Handicap == b.Handicap && sameMaze(a.Maze, b.Maze)
}

// DrawCaptioned shows a plan's maze, and says when that is only an example.
func (p *Preview) DrawCaptioned(u *ui.UI, plan modes.Plan, area draw.Rect) {
	caption, note := area.CutBottom(34), "A new maze for every match, like this one."
	if plan.Mode == modes.Duel {
		note = "A new maze for every round, like this one."
	}
	p.draw(u, plan, area)
	if onlyAnExample := plan.Maze == nil && plan.Seed == nil; onlyAnExample {
		u.Text(note, caption.Center(), theme.Small.Aligned(draw.Center))
	}
}
