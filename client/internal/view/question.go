package view

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
)

// A Question stands between a key and something that cannot be undone.
type Question struct {
	Title, Text string
	Answers     []Answer // after the first, which is to do nothing
	focus       ui.Focus
}

// An Answer is one button of a question.
type Answer struct {
	Text string
	Do   func()
}

// Run shows the question, and reports whether it has been settled.
func (q *Question) Run(a *App) (settled bool) {
	noAnswer := Answer{"No, go back", func() {}}
	settled = a.Ask(q.Title, q.Text, &q.focus, slices.Concat([]Answer{noAnswer}, q.Answers))
	a.MenuFooter("go back")
	return settled || a.UI.WentBack()
}

// Ask shows a card with a button for each answer, and reports whether one was given.
func (a *App) Ask(title, text string, focus *ui.Focus, answers []Answer) (answered bool) {
	u, card := &a.UI, a.Dialog(620, 190+float64(len(answers))*(ui.RowHeight+ui.RowGap))
	a.Wants.Title = title
	heading := theme.Title.Sized(34).Aligned(draw.Center)
	u.Squeeze(title, card.CutTop(56).Center(), card.W, heading)
	u.Paragraph(text, card.CutTop(88).Inset(0, 8), theme.Body.Aligned(draw.Center))

	u.Controls(focus)
	for _, answer := range answers {
		if u.Button(ui.Row(&card), answer.Text, "") {
			answer.Do()
			answered = true
		}
	}
	return answered
}
