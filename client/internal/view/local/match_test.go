package local

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestAPauseThatCameTooLateDoesNotCoverTheRematch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t)
		p.Choose(viewtest.RowBot)
		p.Choose(0)
		time.Sleep(time.Hour)
		screen := p.Screens()[2].(*matchScreen)
		screen.pause.Open = true
		p.WantScreen("Result")
		p.Tap(device.KeyR)
		synctest.Wait()
		if p.WantScreen("Round 1"); screen.pause.Open {
			t.Error("the rematch runs behind a card that says Paused")
		}
	})
}

func TestAWinOffersTheNextBotAndGoesOnTheRecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t, func(o *view.Options) { o.Replays.Dir = t.TempDir() })
		p.Choose(viewtest.RowBot)
		// The arena closes at once, on a bot with one HP.
		wish := modes.Plan{FirstTo: 1, Maze: new(maze.GenerateLayout(1)), Handicap: duel.MaxHandicap}.Wish()
		rules := &wish.Duel.Rules
		rules.HP, rules.CloseTicks, rules.WarnTicks = 1, 1, 0
		if err := PlayBot(p.App, wish, sim.Rookie); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Minute)
		p.WantScreen("Result: Player 1 1-0 Rookie bot")
		p.LowerGuard()
		p.Choose(1)
		p.WantScreen("Round 1: Player 1 0-0 Easy bot")
		watch(p, func() bool { return p.RecordAgainst("Rookie bot") != "" })
		if rookie, easy := p.RecordAgainst("Rookie bot"), p.RecordAgainst("Hard bot"); rookie != "Against Rookie bot you have won 1 and lost 0." || easy != "" {
			t.Errorf("the records are %q and %q", rookie, easy)
		}
	})
}
