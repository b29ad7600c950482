package client

import (
	"context"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// Menu opens the window on the menu or, on a player's first run, on the lesson.
func (g *Game) Menu(ctx context.Context) error {
	return g.inWindow(ctx, func(app *view.App) error { return local.Welcome(app, g.folders.lessonMark) })
}

// PlayBot opens the window on a match against a bot.
func (g *Game) PlayBot(ctx context.Context, plan modes.Plan, strength sim.Strength) error {
	return g.inWindow(ctx, func(app *view.App) error { return local.PlayBot(app, plan.Wish(), strength) })
}

// PlayTwo opens the window on a match between two people at this machine.
func (g *Game) PlayTwo(ctx context.Context, plan modes.Plan) error {
	return g.inWindow(ctx, func(app *view.App) error { return local.PlayTwo(app, plan.Wish()) })
}

// The worst network that the demo offers: it still connects, and mostly plays.
const (
	MaxDemoRTT  = match.MaxDemoRTT
	MaxDemoLoss = match.MaxDemoLoss
)

// DemoNetwork is the simulated network between the demo's two machines.
type DemoNetwork = match.DemoNetwork

// DefaultDemoNetwork is poor enough for rollbacks to be seen.
func DefaultDemoNetwork() DemoNetwork { return match.DefaultDemoNetwork() }

// Demo opens the window on both ends of one match, side by side.
func (g *Game) Demo(ctx context.Context, plan modes.Plan, network DemoNetwork) error {
	return g.inWindow(ctx, func(app *view.App) error { return local.ShowDemo(app, plan, network) })
}
