package menu

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/controls"
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
)

// keysScreen rebinds keys.
type keysScreen struct {
	focus   ui.Focus
	waiting *device.Key // the binding that the next key press replaces
}

func (s *keysScreen) Run(a *view.App) {
	u := &a.UI
	page := a.Page("Keys", "When you play alone, both sets steer you.")
	if s.waiting != nil {
		s.listen(a)
	}
	// The two columns are one list, so left and right jump by a column's length.
	const perColumn = controls.BindingCount
	sideways := u.Took(ui.Left) || u.Took(ui.Right)
	if inAColumn := s.focus < 2*perColumn; sideways && inAColumn {
		s.focus = (s.focus + perColumn) % (2 * perColumn)
	}
	const rowHeight, rowGap = 42, 6
	last := page.CutBottom(ui.RowHeight)
	width := (page.W - view.ColumnGap) / 2
	u.Controls(&s.focus)
	for seat, keys := range a.KeySets() {
		column := page.CutLeft(width)
		page.CutLeft(view.ColumnGap)
		head := column.CutTop(48)
		arena.DrawTank(u, seat, draw.Pt(head.X+16, head.Y+18), 13)
		u.Text(fmt.Sprintf("Player %d", seat+1), draw.Pt(head.X+50, head.Y+18), theme.Heading.In(theme.Players[seat]))
		for _, b := range controls.Bindings(keys) {
			label := a.KeyLabel(*b.Key)
			if s.waiting == b.Key {
				label = "press a key…"
			}
			if u.Button(column.CutTop(rowHeight+rowGap).Inset(0, rowGap/2), b.Name, label) {
				s.waiting = b.Key
			}
		}
	}
	if u.Button(last.CutLeft(width), "Restore the usual keys", "") {
		a.Settings.Player1, a.Settings.Player2 = settings.Default().Player1, settings.Default().Player2
	}
	if u.Button(last.CutRight(width), "Low latency, from key to screen", view.OnOff(a.Settings.LowLatency)) {
		a.Settings.LowLatency = !a.Settings.LowLatency
	}
	if s.waiting != nil {
		u.Cover()
		a.Footer(ui.Hint{Does: "Press the new key", Color: theme.Gold}, a.Either("keep the old one", "Esc", "B"))
		return
	}
	a.MenuFooter("back")
	if u.WentBack() {
		a.Pop()
	}
}

// listen takes the input as the new key. A key that is in use trades places with
// the old one, so that no key has two jobs and no job is left without a key.
func (s *keysScreen) listen(a *view.App) {
	pressed := a.UI.Input.Key
	if a.UI.WentBack() || a.UI.Input.Click {
		s.waiting = nil
	}
	a.UI.Input = ui.Input{}
	if s.waiting == nil || pressed == 0 {
		return
	}
	for _, keys := range a.KeySets() {
		for _, b := range controls.Bindings(keys) {
			if *b.Key == pressed {
				*b.Key = *s.waiting
			}
		}
	}
	*s.waiting, s.waiting = pressed, nil
}

func (s *keysScreen) Close(a *view.App) { a.Controls.Bind(&a.Settings) }
