package view

import (
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// opponent is who the second player of an offline match is.
type opponent uint8

const (
	againstBot opponent = iota
	twoLocal
)

// setupScreen prepares an offline match.
type setupScreen struct {
	focus    ui.Focus
	opponent opponent
	strength sim.Strength
	choice   matchChoice
}

func newSetup(o opponent) screen { return &setupScreen{opponent: o, strength: sim.Normal} }

func (s *setupScreen) run(a *App) {
	u, title := &a.ui, "Play a bot"
	if s.opponent == twoLocal {
		title = "Two at one machine"
	}
	column, picture := columns(a.page(title, "Hit the other player until they drop."))
	u.Controls(&s.focus)
	start := u.Button(ui.Row(&column), "Start", "")
	if s.opponent == againstBot {
		step := u.Choice(ui.Row(&column), "Bot", sentence(s.strength.String()))
		s.strength = ui.Cycle(s.strength, step, int(sim.Hard)+1)
	}
	s.choice.run(a, &column, picture)
	u.Paragraph(modeOf(s.choice.plan).note, column.Inset(4, 6), theme.Body)
	s.drawHowToPlay(a, column.CutBottom(186))
	a.menuFooter("back", changeHint)

	switch {
	case start && s.opponent == twoLocal:
		a.report(a.PlayTwo(s.choice.plan.Wish()))
	case start:
		a.report(a.PlayBot(s.choice.plan.Wish(), s.strength))
	case u.WentBack():
		a.pop()
	}
}

func (s *setupScreen) drawHowToPlay(a *App, card draw.Rect) {
	u := &a.ui
	u.Card(card)
	card = card.Inset(20, 14)
	u.Text("HOW TO PLAY", draw.Pt(card.X, card.CutTop(26).Center().Y), theme.Caption)
	moves, advice := s.choice.plan.Mode == modes.Duel, "You fire the way you last moved. Hold aim to keep firing one way while you dodge."
	if moves {
		advice = "You fire the way you last moved, or where the mouse or the right stick points. Dash into a bullet to catch it."
	}
	for seat, keys := range a.keySets() {
		row, hints := card.CutTop(34), a.keyHints(keys, moves)
		if moves {
			hints = hints[fireHint : backtrackHint+1]
		}
		u.Hints(draw.Pt(row.X, row.Center().Y), draw.Left, tint(hints, s.opponent == twoLocal, seat)...)
	}
	u.Paragraph(advice, card.Inset(0, 2), theme.Small)
}

// tint colours hints for a seat, if they belong to only that one.
func tint(hints []ui.Hint, own bool, seat int) []ui.Hint {
	for i := range hints {
		if own {
			hints[i].Color = theme.Players[seat]
		}
	}
	return hints
}

// report tells the player of an error, if there is one.
func (a *App) report(err error) {
	if err != nil {
		a.Notify(sentence(err.Error()))
	}
}
