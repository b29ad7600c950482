// Package local has the screens for play at this machine: a match against a bot or between
// two people, the lesson, and the netcode demo. It must never open a socket.
package local

import (
	"cmp"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/chooser"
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
	choice   chooser.Match
}

// NewBotSetup returns the screen that prepares a match against a bot.
func NewBotSetup() view.Screen { return &setupScreen{opponent: againstBot, strength: sim.Rookie} }

// NewTwoSetup returns the screen that prepares a match between two people.
func NewTwoSetup() view.Screen { return &setupScreen{opponent: twoLocal} }

func (s *setupScreen) Run(a *view.App) {
	u, title, names := &a.UI, "Play a bot", [2]string{"you", "the bot"}
	opponent := view.BotName(s.strength)
	if s.opponent == twoLocal {
		title, opponent, names = "Two at one machine", "Player 2", [2]string{a.Settings.Name}
	}
	column, picture := view.Columns(a.Page(title, cmp.Or(a.RecordAgainst(opponent), "Hit the other player until they drop.")))
	s.drawHowToPlay(a, picture.CutBottom(176))
	u.Controls(&s.focus)
	start := u.Button(ui.Row(&column), "Start", "")
	if s.opponent == againstBot {
		step := u.Choice(ui.Row(&column), "Bot", view.Sentence(s.strength.String()))
		s.strength = ui.Cycle(s.strength, step, int(sim.Hard)+1)
	}
	s.choice.RunAll(a, &column, picture, names)
	u.Paragraph(chooser.ModeOf(s.choice.Plan).Note, column.Inset(4, 6), theme.Body)
	a.MenuFooter("back", view.ChangeHint)

	switch {
	case start && s.opponent == twoLocal:
		a.Report(PlayTwo(a, s.choice.Plan.Wish()))
	case start:
		a.Report(PlayBot(a, s.choice.Plan.Wish(), s.strength))
	case u.WentBack():
		a.Pop()
	}
}

func (s *setupScreen) drawHowToPlay(a *view.App, card draw.Rect) {
	u := &a.UI
	u.Card(card)
	card = card.Inset(20, 14)
	u.Text("HOW TO PLAY", draw.Pt(card.X, card.CutTop(26).Center().Y), theme.Caption)
	moves, advice := s.choice.Plan.Mode == modes.Duel, "You fire the way you last moved. Hold aim to keep firing one way while you dodge."
	if moves {
		advice = "You fire the way you last moved, or where the mouse or the right stick points. Dash into a bullet to catch it. A bank shot counts double."
	}
	if a.UsedTouch() {
		u.Paragraph(touchAdvice(moves, s.opponent), card.Inset(0, 2), theme.Body)
		return
	}
	for seat, keys := range a.KeySets() {
		row, hints := card.CutTop(34), a.KeyHints(keys, moves)
		if s.opponent == twoLocal {
			hints = inColorOf(seat, hints)
		}
		u.Hints(draw.Pt(row.X, row.Center().Y), draw.Left, hints...)
	}
	u.Paragraph(advice, card.Inset(0, 2), theme.Small)
}

func touchAdvice(moves bool, against opponent) string {
	advice := "Your left thumb moves. Your right fires the way you last moved, or on HOLD AIM keeps firing one way while you dodge."
	if moves {
		advice = "Your left thumb moves. Drag your right to aim, and lift it to fire. Dash into a bullet to catch it."
	}
	if against == twoLocal {
		advice += " Player 2 needs a keyboard or a gamepad."
	}
	return advice
}

// inColorOf marks hints as one seat's alone.
func inColorOf(seat int, hints []ui.Hint) []ui.Hint {
	for i := range hints {
		hints[i].Color = theme.Players[seat]
	}
	return hints
}
