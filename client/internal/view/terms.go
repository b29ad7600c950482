package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// This file is the controls that choose a match: its mode, options and maze.

// A modeChoice is a mode as the menus offer it.
type modeChoice struct {
	name, note string
	mode       modes.Mode
	oneHit     bool
}

var (
	modeChoices = []modeChoice{
		{"Duel", "Three hits, three bullets, and an arena that closes.", modes.Duel, false},
		{"One-hit duel", "The duel, but the first hit kills.", modes.Duel, true},
		{"Classic", "Ten hits, and shots end at the first wall.", modes.Classic, false},
		{"Ricochet", "Shots bounce off walls, and then they can hit you too.", modes.Ricochet, false},
	}
	firstToChoices = []uint16{1, 2, 3, 5, 7, 10}
)

func modeOf(plan modes.Plan) modeChoice {
	for _, choice := range modeChoices {
		if choice.mode == plan.Mode && choice.oneHit == plan.OneHit {
			return choice
		}
	}
	return modeChoice{name: sentence(plan.Mode.String())}
}

// chooseMode draws the control for a plan's mode.
func chooseMode(u *ui.UI, area draw.Rect, plan *modes.Plan) {
	current := modeOf(*plan)
	if step := u.Choice(area, "Mode", current.name); step != 0 {
		next := modeChoices[ui.Cycle(slices.Index(modeChoices, current), step, len(modeChoices))]
		plan.Mode, plan.OneHit = next.mode, next.oneHit
	}
}

// chooseOptions draws the controls for a plan's options.
func chooseOptions(u *ui.UI, column *draw.Rect, plan *modes.Plan) {
	if step := u.Choice(ui.Row(column), "First to", firstTo(*plan)); step != 0 {
		current := slices.Index(firstToChoices, plan.RoundsToWin())
		plan.FirstTo = firstToChoices[ui.Cycle(current, step, len(firstToChoices))]
	}
	if plan.Mode != modes.Duel {
		u.Fact(ui.Row(column), "Pick-ups", pickups(*plan))
	} else if u.Choice(ui.Row(column), "Pick-ups", pickups(*plan)) != 0 {
		plan.NoPickups = !plan.NoPickups
	}
}

func firstTo(plan modes.Plan) string { return strconv.Itoa(int(plan.RoundsToWin())) }

func pickups(plan modes.Plan) string {
	if plan.Mode != modes.Duel {
		return "Only in the duel"
	}
	return onOff(!plan.NoPickups)
}

func mazeLabel(plan modes.Plan) string {
	if plan.Maze == nil {
		return "Random"
	}
	return sentence(cmp.Or(plan.MazeName, "the host's own"))
}

// describe puts a plan in a few words.
func describe(plan modes.Plan) string {
	return fmt.Sprintf("%s, first to %d. Maze: %s.", modeOf(plan).name, plan.RoundsToWin(), mazeLabel(plan))
}

// drawCaptioned shows a plan's maze, and says when that is only an example.
func (p *mazePreview) drawCaptioned(u *ui.UI, plan modes.Plan, area draw.Rect) {
	caption, note := area.CutBottom(34), "A new maze for every match, like this one."
	if plan.Mode == modes.Duel {
		note = "A new maze for every round, like this one."
	}
	p.draw(u, plan, area)
	if onlyAnExample := plan.Maze == nil && plan.Seed == nil; onlyAnExample {
		u.Text(note, caption.Center(), theme.Small.Aligned(draw.Center))
	}
}

// matchChoice is the mode and the maze, which every kind of match lets you pick before it opens.
type matchChoice struct {
	plan    modes.Plan
	preview mazePreview
}

// run draws the two choices in a column, and the maze beside it.
func (c *matchChoice) run(a *App, column *draw.Rect, picture draw.Rect) {
	u := &a.ui
	chooseMode(u, ui.Row(column), &c.plan)
	if u.Opener(ui.Row(column), "Maze", mazeLabel(c.plan)) {
		a.pickMaze(c.plan, func(picked modes.Plan) { c.plan = picked })
	}
	c.preview.drawCaptioned(u, c.plan, picture)
}

// editPatience is how long an edit is shown without the match having taken it.
const editPatience = 2 * time.Second

// nextMatch is the lobby's plan, as this player edits it.
type nextMatch struct {
	// The match takes an edit a moment after it is made, and the next key may come sooner.
	draft   modes.Plan
	drafted time.Time
	preview mazePreview
}

// plan returns the next match as it will be played. The lobby must have a plan.
func (t *nextMatch) plan(now time.Time, lobby *lobby.View) modes.Plan {
	plan := *lobby.Plan
	if plan == t.draft {
		t.drafted = time.Time{}
	}
	if now.Sub(t.drafted) < editPatience {
		plan = t.draft
	}
	return plan
}

// run draws four rows of a column: controls for what this player may change, and facts for the rest.
func (t *nextMatch) run(a *App, m *match.Online, lobby *lobby.View, column *draw.Rect) {
	u, plan := &a.ui, t.plan(a.ui.Now, lobby)
	if lobby.Hosting() {
		t.edit(u, m, lobby, column)
	} else {
		u.Fact(ui.Row(column), "Mode", modeOf(plan).name)
		u.Fact(ui.Row(column), "First to", firstTo(plan))
		u.Fact(ui.Row(column), "Pick-ups", pickups(plan))
	}
	if mayPick := lobby.Hosting() || lobby.GuestPicks; !mayPick {
		u.Fact(ui.Row(column), "Maze", mazeLabel(plan))
	} else if u.Opener(ui.Row(column), "Maze", mazeLabel(plan)) {
		pickMazeOnline(a, m, plan)
	}
}

func (t *nextMatch) edit(u *ui.UI, m *match.Online, lobby *lobby.View, column *draw.Rect) {
	before := t.plan(u.Now, lobby)
	plan := before
	chooseMode(u, ui.Row(column), &plan)
	chooseOptions(u, column, &plan)
	if plan != before {
		t.draft, t.drafted = plan, u.Now
		m.SetPlan(plan)
	}
}

// pickMazeOnline opens a picker that gives way to whatever happens in the lobby.
func pickMazeOnline(a *App, m *match.Online, plan modes.Plan) {
	m.SetReady(false)
	opened := situationOf(m.Status())
	picker := a.pickMaze(plan, func(picked modes.Plan) { m.PickMaze(picked.MazeName, picked.Maze) })
	picker.overtaken = func() bool { return situationOf(m.Status()) != opened }
}
