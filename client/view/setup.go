package view

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/scene"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/client/internal/ui"
	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/bot"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// matchChoice is the mode and the maze, which every kind of match lets you pick.
type matchChoice struct {
	mode    sim.Mode
	arena   int // 0 for a generated maze, or 1 more than an index into arenas
	arenas  []maze.Arena
	preview preview
}

var modeNotes = [...]string{
	sim.Classic:  "Shots end at the first wall.",
	sim.Ricochet: "Shots bounce off walls, and then they can hit you too.",
}

func (c *matchChoice) wish() sim.Wish {
	wish := sim.Wish{Rules: sim.DefaultRules(c.mode)}
	if c.arena > 0 {
		wish.Grid = &c.arenas[c.arena-1].Grid
	}
	return wish
}

// run draws the two choices in a column, and the maze beside it.
func (c *matchChoice) run(a *App, column *draw.Rect, picture draw.Rect) {
	u := &a.ui
	if c.arenas == nil {
		c.arenas = maze.BuiltIn()
	}
	name, note := "Random", "A new maze for every match, like this one."
	if c.arena > 0 {
		name, note = sentence(c.arenas[c.arena-1].Name), ""
	}
	c.mode = ui.Cycle(c.mode, u.Choice(ui.Row(column), "Mode", sentence(c.mode.String())), len(modeNotes))
	step := u.Choice(ui.Row(column), "Maze", name)
	if c.arena = ui.Cycle(c.arena, step, len(c.arenas)+1); step != 0 || !c.preview.frame.Started() {
		if opening, err := (sim.Game{}).Open(c.wish(), rand.Uint64()); err == nil {
			c.preview.show(&opening)
		}
	}
	caption := picture.CutBottom(34)
	c.preview.draw(u, picture)
	u.Text(note, caption.Center(), theme.Small.Aligned(draw.Center))
}

// A preview is a still picture of one state.
type preview struct {
	frame match.Frame
	scene scene.Scene
}

func (p *preview) show(s *sim.State) {
	*p = preview{frame: match.Frame{History: match.History{s}, Confirmed: s}}
}

func (p *preview) draw(u *ui.UI, area draw.Rect) {
	if p.frame.Started() {
		p.scene.Update(&p.frame, u.Now)
		p.scene.Draw(&u.Canvas, area)
	}
}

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
	strength bot.Strength
	choice   matchChoice
}

func newSetup(o opponent) screen { return &setupScreen{opponent: o, strength: bot.Normal} }

func (s *setupScreen) run(a *App) {
	u, title := &a.ui, "Play a bot"
	if s.opponent == twoLocal {
		title = "Two at one machine"
	}
	column, picture := columns(a.page(title, "Hit the other player until they drop. The first to take three rounds wins."))
	u.Controls(&s.focus)
	start := u.Button(ui.Row(&column), "Start", "")
	if s.opponent == againstBot {
		step := u.Choice(ui.Row(&column), "Bot", sentence(s.strength.String()))
		s.strength = ui.Cycle(s.strength, step, int(bot.Hard)+1)
	}
	s.choice.run(a, &column, picture)
	u.Paragraph(modeNotes[s.choice.mode], column.Inset(4, 6), theme.Body)
	s.drawHowToPlay(a, column.CutBottom(170))
	a.menuFooter("back", changeHint)

	switch {
	case start && s.opponent == twoLocal:
		a.report(a.ShowTwoPlayers(s.choice.wish()))
	case start:
		a.report(a.ShowBotMatch(s.choice.wish(), s.strength))
	case u.WentBack():
		a.pop()
	}
}

func (s *setupScreen) drawHowToPlay(a *App, card draw.Rect) {
	u := &a.ui
	u.Card(card)
	card = card.Inset(20, 14)
	u.Text("HOW TO PLAY", draw.Pt(card.X, card.CutTop(26).Center().Y), theme.Caption)
	for seat, keys := range a.keySets() {
		row := card.CutTop(34)
		u.Hints(draw.Pt(row.X, row.Center().Y), draw.Left, tint(a.keyHints(keys), s.opponent == twoLocal, seat)...)
	}
	u.Paragraph("You fire the way you last moved. Hold aim to keep firing one way while you dodge.", card.Inset(0, 2), theme.Small)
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
