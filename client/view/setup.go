package view

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/scene"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/client/internal/ui"
	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/sim/bot"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// matchChoice is the mode and the maze, which every kind of match lets you pick.
type matchChoice struct {
	mode    int // an index into modeChoices
	arena   int // 0 for a generated maze, or 1 more than an index into arenas
	arenas  []maze.Arena
	preview preview
}

var modeChoices = [...]struct {
	name, note string
	plan       match.Plan
}{
	{"Duel", "Three hits, three bullets, and an arena that closes. First to five rounds.", match.Plan{}},
	{"One-hit duel", "The duel, but the first hit kills.", match.Plan{OneHit: true}},
	{"Classic", "Ten hits, and shots end at the first wall. First to three rounds.", match.Plan{Mode: match.Classic}},
	{"Ricochet", "Shots bounce off walls, and then they can hit you too.", match.Plan{Mode: match.Ricochet}},
}

func (c *matchChoice) plan() match.Plan {
	plan := modeChoices[c.mode].plan
	if c.arena > 0 {
		plan.Maze = new(c.arenas[c.arena-1].Layout())
	}
	return plan
}

// run draws the two choices in a column, and the maze beside it.
func (c *matchChoice) run(a *App, column *draw.Rect, picture draw.Rect) {
	u := &a.ui
	if c.arenas == nil {
		c.arenas = maze.BuiltIn()
	}
	name, note := "Random", "A new maze for every match, like this one."
	if c.plan().Mode == match.Duel {
		note = "A new maze for every round, like this one."
	}
	if c.arena > 0 {
		name, note = sentence(c.arenas[c.arena-1].Name), ""
	}
	modeStep := u.Choice(ui.Row(column), "Mode", modeChoices[c.mode].name)
	mazeStep := u.Choice(ui.Row(column), "Maze", name)
	c.mode, c.arena = ui.Cycle(c.mode, modeStep, len(modeChoices)), ui.Cycle(c.arena, mazeStep, len(c.arenas)+1)
	if modeStep != 0 || mazeStep != 0 || !c.preview.frame.Started() {
		if opening, err := (modes.Game{}).Open(c.plan().Terms(), rand.Uint64()); err == nil {
			c.preview.show(model.Of(&opening))
		}
	}
	caption := picture.CutBottom(34)
	c.preview.draw(u, picture)
	u.Text(note, caption.Center(), theme.Small.Aligned(draw.Center))
}

// A preview is a still picture of one world.
type preview struct {
	frame match.Frame
	scene scene.Scene
}

func (p *preview) show(w *model.World) {
	*p = preview{frame: *match.FrameOf(model.History{w}, w)}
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
	column, picture := columns(a.page(title, "Hit the other player until they drop."))
	u.Controls(&s.focus)
	start := u.Button(ui.Row(&column), "Start", "")
	if s.opponent == againstBot {
		step := u.Choice(ui.Row(&column), "Bot", sentence(s.strength.String()))
		s.strength = ui.Cycle(s.strength, step, int(bot.Hard)+1)
	}
	s.choice.run(a, &column, picture)
	u.Paragraph(modeChoices[s.choice.mode].note, column.Inset(4, 6), theme.Body)
	s.drawHowToPlay(a, column.CutBottom(186))
	a.menuFooter("back", changeHint)

	switch {
	case start && s.opponent == twoLocal:
		a.report(a.PlayTwo(s.choice.plan().Terms()))
	case start:
		a.report(a.PlayBot(s.choice.plan().Terms(), s.strength))
	case u.WentBack():
		a.pop()
	}
}

func (s *setupScreen) drawHowToPlay(a *App, card draw.Rect) {
	u := &a.ui
	u.Card(card)
	card = card.Inset(20, 14)
	u.Text("HOW TO PLAY", draw.Pt(card.X, card.CutTop(26).Center().Y), theme.Caption)
	moves, advice := s.choice.plan().Mode == match.Duel, "You fire the way you last moved. Hold aim to keep firing one way while you dodge."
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
