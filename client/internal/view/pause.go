package view

import (
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
)

// A pauseCard is the menu within a match.
type pauseCard struct {
	open  bool
	focus ui.Focus
}

// toggle opens or closes the card if the input asks.
func (p *pauseCard) toggle(u *ui.UI) {
	switch {
	case p.open && u.WentBack():
		*p = pauseCard{}
	case !p.open && u.Took(ui.Menu):
		*p = pauseCard{open: true}
	}
}

// run shows the open card. More draws that many further controls into a column.
// It reports whether the player chose to leave.
func (p *pauseCard) run(a *App, title, note string, rows int, more func(column *draw.Rect)) (leave bool) {
	u := &a.ui
	card := a.dialog(500, 150+float64(rows+3)*(ui.RowHeight+ui.RowGap))
	u.Text(title, card.CutTop(50).Center(), theme.Title.Aligned(draw.Center))
	u.Text(note, card.CutTop(54).Center().Add(0, -6), theme.Body.Aligned(draw.Center))
	u.Controls(&p.focus)
	if u.Button(ui.Row(&card), "Resume", "") {
		p.open = false
	}
	more(&card)
	a.volumeChoice(ui.Row(&card))
	a.menuFooter("resume", changeHint, a.clipHint())
	return u.Button(ui.Row(&card), "Leave the match", "")
}
