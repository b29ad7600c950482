package view_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
)

func TestTheOtherPlayerCannotHaveASeatKeptMoreOftenThanABrowserAllows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var kept []view.Seat
		p := viewtest.New(t, func(o *view.Options) { o.KeepSeat = func(seat view.Seat) { kept = append(kept, seat) } })
		seat := view.Seat{Invite: "K7M4Q-X9P2T"}
		for range 30 * 60 {
			seat.Memory.Tally.Last++
			p.KeepSeat(seat)
			time.Sleep(time.Second / 60)
		}
		if len(kept) >= 100 {
			t.Errorf("it was kept %d times in 30 s", len(kept))
		}

		time.Sleep(time.Second / 2)
		if p.KeepSeat(seat); kept[len(kept)-1].Memory.Tally != seat.Memory.Tally {
			t.Errorf("the last change was never kept: %+v", kept[len(kept)-1])
		}
		if p.KeepSeat(view.Seat{}); kept[len(kept)-1].Invite != "" {
			t.Error("leaving had to wait")
		}
	})
}
