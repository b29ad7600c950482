package view

import (
	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/client/internal/ui"
)

// A question stands between a key and something that cannot be undone.
type question struct {
	title, text string
	answers     []answer // after the first, which is to do nothing
	focus       ui.Focus
}

type answer struct {
	text string
	do   func()
}

// run shows the question, and reports whether it has been settled.
func (q *question) run(a *App) (settled bool) {
	u := &a.ui
	a.wants.title = q.title
	card := a.dialog(560, 190+float64(len(q.answers)+1)*(ui.RowHeight+ui.RowGap))
	title := theme.Title.Sized(34).Aligned(draw.Center)
	u.Text(u.Fit(q.title, card.W, title), card.CutTop(56).Center(), title)
	u.Paragraph(q.text, card.CutTop(88).Inset(0, 8), theme.Body.Aligned(draw.Center))

	u.Controls(&q.focus)
	settled = u.Button(ui.Row(&card), "No, go back", "") || u.WentBack()
	for _, answer := range q.answers {
		if u.Button(ui.Row(&card), answer.text, "") {
			answer.do()
			settled = true
		}
	}
	a.menuFooter("go back")
	return settled
}
