package arena

import (
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/view"
)

// A PauseCard is the menu within a match.
type PauseCard struct {
	Open  bool
	focus ui.Focus
}

// Toggle opens or closes the card if the input asks.
func (p *PauseCard) Toggle(u *ui.UI) {
	switch {
	case p.Open && u.WentBack():
		*p = PauseCard{}
	case !p.Open && u.Took(ui.Menu):
		*p = PauseCard{Open: true}
	}
}

// Run shows the open card. More draws that many further controls into a column.
// It reports whether the player chose to leave.
func (p *PauseCard) Run(a *view.App, title, note string, rows int, more func(column *draw.Rect)) (leave bool) {
	u := &a.UI
	card := a.Dialog(500, 150+float64(rows+3)*(ui.RowHeight+ui.RowGap))
	u.Text(title, card.CutTop(50).Center(), theme.Title.Aligned(draw.Center))
	u.Squeeze(note, card.CutTop(54).Center().Add(0, -6), card.W, theme.Body.Aligned(draw.Center))
	u.Controls(&p.focus)
	if u.Button(ui.Row(&card), "Resume", "") {
		p.Open = false
	}
	more(&card)
	a.VolumeChoice(ui.Row(&card))
	a.MenuFooter("resume", view.ChangeHint, ClipHint(a))
	return u.Button(ui.Row(&card), "Leave the match", "")
}
