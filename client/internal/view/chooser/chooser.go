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
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A ModeChoice is a mode, or a variant of the duel, as the menus offer it.
type ModeChoice struct {
	Name, Note string
	mode       modes.Mode
	variant    duel.Variant
}

var (
	modeChoices = []ModeChoice{
		{"Duel", "Three hits, three bullets, and an arena that closes.", modes.Duel, duel.Standard},
		{"One-hit duel", "The duel, but the first hit kills.", modes.Duel, duel.OneHit},
		{"Last-bullet duel", "One bullet each, and two hits. Miss, and fetch it.", modes.Duel, duel.LastBullet},
		{"Pinball duel", "Bullets bounce for four seconds. Mind your own.", modes.Duel, duel.Pinball},
		{"Barrage duel", "Five hits, and a stream of slow bullets to weave through.", modes.Duel, duel.Barrage},
		{"Ice duel", "You are fast, you cannot stop, and a hit sends you flying.", modes.Duel, duel.Ice},
		{"Squeeze duel", "The arena closes from the start, and takes the walls with it.", modes.Duel, duel.Squeeze},
		{"Shuffled duel", "Any of the duels, picked afresh for each match.", modes.Duel, duel.Shuffle},
		{"Classic", "Ten hits, and shots end at the first wall.", modes.Classic, duel.Standard},
		{"Ricochet", "Shots bounce off walls, and then they can hit you too.", modes.Ricochet, duel.Standard},
	}
	firstToChoices = []uint16{1, 2, 3, 5, 7, 10}
)

const onlyInTheDuel = "Only in the duel"

// ModeOf returns a plan's mode.
func ModeOf(plan modes.Plan) ModeChoice {
	for _, choice := range modeChoices {
		if choice.mode == plan.Mode && choice.variant == plan.Variant {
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
		plan.Mode, plan.Variant = next.mode, next.variant
	}
}

// ChooseOptions draws the controls for a plan's options, for two players with these names.
func ChooseOptions(u *ui.UI, column *draw.Rect, plan *modes.Plan, names [2]string) {
	if step := u.Choice(ui.Row(column), "First to", FirstTo(*plan)); step != 0 {
		current := slices.Index(firstToChoices, plan.RoundsToWin())
		plan.FirstTo = firstToChoices[ui.Cycle(current, step, len(firstToChoices))]
	}
	if plan.Mode != modes.Duel {
		u.Fact(ui.Row(column), "Pick-ups", onlyInTheDuel)
		u.Fact(ui.Row(column), "Handicap", onlyInTheDuel)
		return
	}
	if u.Choice(ui.Row(column), "Pick-ups", Pickups(*plan)) != 0 {
		plan.NoPickups = !plan.NoPickups
	}
	const most = duel.MaxHandicap
	step := u.Choice(ui.Row(column), "Handicap", Handicap(*plan, names))
	plan.Handicap = int8(ui.Cycle(int(plan.Handicap)+most, step, 2*most+1) - most)
}

// Handicap says who has more HP in a plan.
func Handicap(plan modes.Plan, names [2]string) string {
	switch {
	case plan.Mode != modes.Duel:
		return onlyInTheDuel
	case plan.Handicap > 0:
		return fmt.Sprintf("+%d HP: %s", plan.Handicap, cmp.Or(names[0], "Player 1"))
	case plan.Handicap < 0:
		return fmt.Sprintf("+%d HP: %s", -plan.Handicap, cmp.Or(names[1], "Player 2"))
	}
	return "None"
}

// FirstTo puts a plan's length in words.
func FirstTo(plan modes.Plan) string { return strconv.Itoa(int(plan.RoundsToWin())) }

// Pickups says whether a plan has pick-ups.
func Pickups(plan modes.Plan) string {
	if plan.Mode != modes.Duel {
		return onlyInTheDuel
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

// Match is a plan that is being chosen, with a picture of its maze.
type Match struct {
	Plan    modes.Plan
	preview Preview
}

// Run draws the mode and the maze in a column, and the maze's picture beside it.
func (c *Match) Run(a *view.App, column *draw.Rect, picture draw.Rect) {
	ChooseMode(&a.UI, ui.Row(column), &c.Plan)
	c.runMaze(a, column, picture)
}

// RunAll is Run with every option too, for two players with these names.
func (c *Match) RunAll(a *view.App, column *draw.Rect, picture draw.Rect, names [2]string) {
	ChooseMode(&a.UI, ui.Row(column), &c.Plan)
	ChooseOptions(&a.UI, column, &c.Plan, names)
	c.runMaze(a, column, picture)
}

func (c *Match) runMaze(a *view.App, column *draw.Rect, picture draw.Rect) {
	u := &a.UI
	if u.Opener(ui.Row(column), "Maze", MazeLabel(c.Plan)) {
		a.Push(NewMazePicker(a, c.Plan, func(picked modes.Plan) { c.Plan = picked }))
	}
	c.preview.DrawCaptioned(u, c.Plan, picture)
}
