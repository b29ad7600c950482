package online

import (
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/chooser"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// editPatience is how long an edit is shown without the match having taken it.
const editPatience = 2 * time.Second

// nextMatch is the lobby's plan, as this player edits it.
type nextMatch struct {
	// The match takes an edit a moment after it is made, and the next key may come sooner.
	draft   modes.Plan
	drafted time.Time
	preview chooser.Preview
}

// plan returns the next match as it will be played. The lobby must have a plan.
func (n *nextMatch) plan(now time.Time, lobby *lobby.View) modes.Plan {
	plan := *lobby.Plan
	if plan == n.draft {
		n.drafted = time.Time{}
	}
	if now.Sub(n.drafted) < editPatience {
		plan = n.draft
	}
	return plan
}

// run draws five rows of a column: controls for what this player may change, and facts for the rest.
func (n *nextMatch) run(a *view.App, m *match.Online, lobby *lobby.View, column *draw.Rect) {
	u, plan := &a.UI, n.plan(a.UI.Now, lobby)
	if lobby.Hosting() {
		n.edit(u, m, lobby, column)
	} else {
		u.Fact(ui.Row(column), "Mode", chooser.ModeOf(plan).Name)
		u.Fact(ui.Row(column), "First to", chooser.FirstTo(plan))
		u.Fact(ui.Row(column), "Pick-ups", chooser.Pickups(plan))
		u.Fact(ui.Row(column), "Handicap", chooser.Handicap(plan, lobby.Names))
	}
	if mayPick := lobby.Hosting() || lobby.GuestPicks; !mayPick {
		u.Fact(ui.Row(column), "Maze", chooser.MazeLabel(plan))
	} else if u.Opener(ui.Row(column), "Maze", chooser.MazeLabel(plan)) {
		openOverLobby(a, m, chooser.NewMazePicker(a, plan, func(picked modes.Plan) { m.PickMaze(picked.MazeName, picked.Maze) }))
	}
}

func (n *nextMatch) edit(u *ui.UI, m *match.Online, lobby *lobby.View, column *draw.Rect) {
	before := n.plan(u.Now, lobby)
	plan := before
	chooser.ChooseMode(u, ui.Row(column), &plan)
	chooser.ChooseOptions(u, column, &plan, lobby.Names)
	if plan != before {
		n.draft, n.drafted = plan, u.Now
		m.SetPlan(plan)
	}
}
