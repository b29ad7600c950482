// Package chooser has the controls that choose a match, for local and online screens
// alike: its mode, its options and its maze. It changes a plan, and must never start a match.
package chooser

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A ModeChoice is a mode as the menus offer it.
type ModeChoice struct {
	Name, Note string
	mode       modes.Mode
	oneHit     bool
}

var (
	modeChoices = []ModeChoice{
		{"Duel", "Three hits, three bullets, and an arena that closes.", modes.Duel, false},
		{"One-hit duel", "The duel, but the first hit kills.", modes.Duel, true},
		{"Classic", "Ten hits, and shots end at the first wall.", modes.Classic, false},
		{"Ricochet", "Shots bounce off walls, and then they can hit you too.", modes.Ricochet, false},
	}
	firstToChoices = []uint16{1, 2, 3, 5, 7, 10}
)

// ModeOf returns a plan's mode.
func ModeOf(plan modes.Plan) ModeChoice {
	for _, choice := range modeChoices {
		if choice.mode == plan.Mode && choice.oneHit == plan.OneHit {
			return choice
		}
	}
	return ModeChoice{Name: view.Sentence(plan.Mode.String())}
}

// ChooseMode draws the control for a plan's mode.
func ChooseMode(u *ui.UI, area draw.Rect, plan *modes.Plan) {
	current := ModeOf(*plan)
	if step := u.Choice(area, "Mode", current.Name); step != 0 {
		next := modeChoices[ui.Cycle(slices.Index(modeChoices, current), step, len(modeChoices))]
		plan.Mode, plan.OneHit = next.mode, next.oneHit
	}
}

// ChooseOptions draws the controls for a plan's options.
func ChooseOptions(u *ui.UI, column *draw.Rect, plan *modes.Plan) {
	if step := u.Choice(ui.Row(column), "First to", FirstTo(*plan)); step != 0 {
		current := slices.Index(firstToChoices, plan.RoundsToWin())
		plan.FirstTo = firstToChoices[ui.Cycle(current, step, len(firstToChoices))]
	}
	if plan.Mode != modes.Duel {
		u.Fact(ui.Row(column), "Pick-ups", Pickups(*plan))
	} else if u.Choice(ui.Row(column), "Pick-ups", Pickups(*plan)) != 0 {
		plan.NoPickups = !plan.NoPickups
	}
}

// FirstTo puts a plan's length in words.
func FirstTo(plan modes.Plan) string { return strconv.Itoa(int(plan.RoundsToWin())) }

// Pickups says whether a plan has pick-ups.
func Pickups(plan modes.Plan) string {
	if plan.Mode != modes.Duel {
		return "Only in the duel"
	}
	return view.OnOff(!plan.NoPickups)
}

// MazeLabel names a plan's maze.
func MazeLabel(plan modes.Plan) string {
	if plan.Maze == nil {
		return "Random"
	}
	return view.Sentence(cmp.Or(plan.MazeName, "the host's own"))
}

// Describe puts a plan in a few words.
func Describe(plan modes.Plan) string {
	return fmt.Sprintf("%s, first to %d. Maze: %s.", ModeOf(plan).Name, plan.RoundsToWin(), MazeLabel(plan))
}

// Match is the mode and the maze, which every kind of match lets you pick before it opens.
type Match struct {
	Plan    modes.Plan
	preview Preview
}

// Run draws the two choices in a column, and the maze beside it.
func (c *Match) Run(a *view.App, column *draw.Rect, picture draw.Rect) {
	u := &a.UI
	ChooseMode(u, ui.Row(column), &c.Plan)
	if u.Opener(ui.Row(column), "Maze", MazeLabel(c.Plan)) {
		PickMaze(a, c.Plan, func(picked modes.Plan) { c.Plan = picked })
	}
	c.preview.DrawCaptioned(u, c.Plan, picture)
}
