package chooser

import (
	"fmt"
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/mazes"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func withMaze(plan modes.Plan, name string, layout *maze.Layout) modes.Plan {
	plan.MazeName, plan.Maze = name, layout
	return plan
}

func sameMaze(a, b *maze.Layout) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}

// The picker's grid.
const (
	mazeColumns  = 4
	mazesPerPage = 2 * mazeColumns
)

// mazePicker shows the mazes that there are to choose from, a page at a time.
type mazePicker struct {
	picked   func(modes.Plan)
	choices  []modes.Plan // the same but for their mazes. The first has them generated
	current  int          // the choice that the picker was opened with, or -1 if that is not among them
	skipped  []error
	chosen   int // the choice that has the focus, which decides the page
	focus    ui.Focus
	previews [mazesPerPage]Preview
}

// NewMazePicker returns a screen that opens on a plan's maze, and shows every maze as that plan would
// play it. The picker calls picked as it closes, unless the player just goes back.
func NewMazePicker(a *view.App, plan modes.Plan, picked func(modes.Plan)) view.Screen {
	offered, skipped := mazes.Load(a.Options.MazeDir)
	s := &mazePicker{picked: picked, choices: []modes.Plan{withMaze(plan, "", nil)}, skipped: skipped}
	for _, m := range offered {
		s.choices = append(s.choices, withMaze(plan, m.Name, &m.Layout))
	}
	s.current = slices.IndexFunc(s.choices, func(c modes.Plan) bool { return sameMaze(c.Maze, plan.Maze) })
	s.chosen = max(0, s.current)
	return s
}

func (s *mazePicker) Run(a *view.App) {
	u, subtitle := &a.UI, "There is no data folder, so there are only the built-in ones."
	if dir := a.Options.MazeDir; dir != "" {
		subtitle = "Your own are kept in " + a.Where(dir)
	}
	page := a.Page("Choose a maze", subtitle)
	s.drawSkipped(u, page.CutBottom(44).Inset(4, 0))

	pages := view.Pager{PerPage: mazesPerPage, Count: len(s.choices)}
	s.chosen = pages.Turn(u, s.move(u))
	first, end := pages.Span(s.chosen)
	s.focus = ui.Focus(s.chosen - first)
	u.Controls(&s.focus)
	for slot := range end - first {
		if s.runTile(u, first+slot, gridCell(page, slot)) {
			a.Pop()
			s.picked(s.choices[first+slot])
		}
	}
	s.chosen = first + int(s.focus)

	a.ChoiceFooter(ui.Press("choose", "Left", "Up", "Down", "Right"), "back", append(pages.Hints(a, s.chosen), a.OpenFileHint()...)...)
	if file := a.OpenFile(mazes.Extensions...); file != nil {
		s.adopt(a, file)
	}
	if u.WentBack() {
		a.Pop()
	}
}

// adopt keeps a maze that the player has brought, and picks it.
func (s *mazePicker) adopt(a *view.App, file *device.File) {
	adopted, err := mazes.Adopt(a.Options.MazeDir, file.Name, file.Content)
	if a.Report(err); err == nil {
		a.Pop()
		s.picked(withMaze(s.choices[0], adopted.Name, &adopted.Layout))
	}
}

// move returns the choice that an arrow leads to. The pages are one long grid.
func (s *mazePicker) move(u *ui.UI) int {
	for arrow, step := range map[ui.Action]int{ui.Left: -1, ui.Right: 1, ui.Up: -mazeColumns, ui.Down: mazeColumns} {
		if u.Moved(arrow) {
			return max(0, min(len(s.choices)-1, s.chosen+step))
		}
	}
	return s.chosen
}

func gridCell(page draw.Rect, slot int) draw.Rect {
	const gap = 16
	width, height := (page.W+gap)/mazeColumns, page.H/(mazesPerPage/mazeColumns)
	column, row := float64(slot%mazeColumns), float64(slot/mazeColumns)
	return draw.Box(page.X+column*width, page.Y+row*height, width-gap, height-gap/2)
}

// runTile draws one choice, and reports whether it was picked.
func (s *mazePicker) runTile(u *ui.UI, index int, tile draw.Rect) bool {
	pressed := u.Tile(tile)
	plan := s.choices[index]
	inside := tile.Inset(12, 10)
	caption, style := inside.CutBottom(30), theme.Heading.Sized(18).Aligned(draw.Center)
	if index == s.current {
		style.Color = theme.Gold
	}
	s.previews[index%mazesPerPage].draw(u, plan, inside)
	u.Text(u.Fit(MazeLabel(plan), caption.W, style), caption.Center().Add(0, 3), style)
	return pressed
}

// drawSkipped names the bad files. With several, they take turns.
func (s *mazePicker) drawSkipped(u *ui.UI, area draw.Rect) {
	const secondsEach = 4
	if len(s.skipped) == 0 {
		return
	}
	turn, text := int(u.Now.Unix()/secondsEach%int64(len(s.skipped))), "Skipped "
	if len(s.skipped) > 1 {
		text = fmt.Sprintf("Skipped (%d of %d) ", turn+1, len(s.skipped))
	}
	u.Paragraph(text+plain.Line(s.skipped[turn].Error()), area, theme.Small.In(theme.Bad))
}
