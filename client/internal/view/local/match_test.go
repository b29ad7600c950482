package local

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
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
