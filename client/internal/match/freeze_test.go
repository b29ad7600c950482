package match_test

import (
	"context"
	"image"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/menu"
	"github.com/backtrack-game/backtrack/client/internal/view/online"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A witness is a monitor that notes what a player could not have seen coming.
type witness struct {
	monitor
	match *match.Online

	moment    float64              // of the last frame
	firstSeen map[shotID]time.Time // each of the enemy's shots

	frozenFrames, hurriedFrames, coveredFrames int
	// longestStep is the most ticks between one frame and the next.
	longestStep float64
	// lostWarning is the most ticks by which a shot had flown longer than it had been on the screen.
	lostWarning float64
}

type shotID struct {
	slot int
	born int32
}

func (w *witness) Present(list *draw.List) error {
	status, now := w.match.Status(), time.Now()
	if status.Started() && status.ConfirmedWorld.Phase == sim.Fight {
		w.noteStep(status, now)
		w.noteShots(status.Worlds.At(int32(w.moment)), now)
		if coversTheMiddle(list, w.Size()) {
			w.coveredFrames++
		}
	} else {
		w.moment = 0
	}
	return w.monitor.Present(list)
}

func (w *witness) noteStep(status *match.OnlineStatus, now time.Time) {
	moment := status.Moment(now)
	if w.moment > 0 {
		step := moment - w.moment
		if w.longestStep = max(w.longestStep, step); step > 2 {
			w.hurriedFrames++
		}
	}
	if w.moment = moment; !status.Deadline.IsZero() {
		w.frozenFrames++
	}
}

func (w *witness) noteShots(shown *model.World, now time.Time) {
	for slot, shot := range shown.Shots {
		if shot.Status != model.Flying || shot.Owner == 0 {
			continue
		}
		id := shotID{slot, shot.Born}
		if _, seen := w.firstSeen[id]; !seen {
			w.firstSeen[id] = now
		}
		onScreen := now.Sub(w.firstSeen[id]).Seconds() * sim.TicksPerSecond
		w.lostWarning = max(w.lostWarning, w.moment-float64(shot.Born)-onScreen)
	}
}

// coversTheMiddle reports whether a card lies over the middle of the window.
func coversTheMiddle(list *draw.List, size image.Point) bool {
	for _, op := range list.Ops {
		if op.Picture == nil && op.Color == theme.Panel && size.Div(2).In(op.Dst) {
			return true
		}
	}
	return false
}

func TestTheCatchUpAfterAFreezeHidesNothing(t *testing.T) {
	skipIfShort(t)
	synctest.Test(t, func(t *testing.T) {
		w := &witness{firstSeen: map[shotID]time.Time{}}
		w.monitor = monitor{machine: machine{hertz: 60, draw: time.Millisecond}, random: rand.New(rand.NewPCG(1, 2)), start: time.Now()}
		app := view.New(w, view.Options{Settings: settings.Default()}, menu.New())
		host := match.HostSimulated(t, netsim.Profile{RTT: 60 * time.Millisecond},
			match.OnlineConfig{Wish: modes.Plan{Seed: new(uint64(1))}.Wish(), Player: match.Player{Pilot: app.Pilot(), Person: true}},
			match.OnlineConfig{Player: match.Player{Pilot: match.Random(1)}})
		host.SetGuestLine(netsim.OneWayGaps())
		w.match = host.Online
		online.Show(app, host.Online)
		ctx, cancel := context.WithTimeout(t.Context(), 40*time.Second)
		defer cancel()
		app.Run(ctx)

		t.Logf("%d shots; %d frames frozen, %d hurried and %d covered; longest step %.1f ticks; most warning lost %.1f ticks",
			len(w.firstSeen), w.frozenFrames, w.hurriedFrames, w.coveredFrames, w.longestStep, w.lostWarning)
		if len(w.firstSeen) == 0 || w.frozenFrames == 0 || w.hurriedFrames == 0 {
			t.Fatal("there was no shot, no freeze or no catch-up to watch")
		}
		if w.coveredFrames > 0 {
			t.Error("the maze was covered, and play could have resumed at any moment")
		}
		// A hurried frame shows four ticks, and may be a little late.
		if w.longestStep > 6 {
			t.Error("the catch-up was a jump")
		}
		if w.lostWarning > rollback.DefaultMaxRollback {
			t.Error("the catch-up took more of a shot's warning than the deepest rollback does")
		}
	})
}
