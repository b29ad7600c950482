package view

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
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
	noAnswer := answer{"No, go back", func() {}}
	settled = a.ask(q.title, q.text, &q.focus, slices.Concat([]answer{noAnswer}, q.answers))
	a.menuFooter("go back")
	return settled || a.ui.WentBack()
}

// ask shows a card with a button for each answer, and reports whether one was given.
func (a *App) ask(title, text string, focus *ui.Focus, answers []answer) (answered bool) {
	u, card := &a.ui, a.dialog(620, 190+float64(len(answers))*(ui.RowHeight+ui.RowGap))
	a.wants.title = title
	heading := theme.Title.Sized(34).Aligned(draw.Center)
	u.Squeeze(title, card.CutTop(56).Center(), card.W, heading)
	u.Paragraph(text, card.CutTop(88).Inset(0, 8), theme.Body.Aligned(draw.Center))

	u.Controls(focus)
	for _, answer := range answers {
		if u.Button(ui.Row(&card), answer.text, "") {
			answer.do()
			answered = true
		}
	}
	return answered
}
