package arena

import (
	"math"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/sim"
)

// The replay of a kill lasts three and a half seconds.
const (
	slowTick = time.Second / sim.TicksPerSecond * 5 / 2
	// ticksBeforeKill is as long as a duel's bullet takes to cross most of a maze.
	ticksBeforeKill = 60
	ticksAfterKill  = 24
	// lateForReplay is how long after a match's end its replay may still start, as when the window was hidden.
	lateForReplay = time.Second
)

// slowMotion shows the kill that ended a match once more.
type slowMotion struct {
	playing     bool
	began       time.Time
	first, last int32 // ticks
}

// start begins the replay, if the match has only just ended and did so with a kill.
func (s *slowMotion) start(final *match.Frame, now time.Time) {
	kill, ok := final.Highlights.LastKill()
	if ok && final.ConfirmedWorld.Ending == model.PlayedOut && now.Sub(final.Due) < lateForReplay {
		recent := final.Highlights.Recent
		*s = slowMotion{true, now, max(recent[0].Tick, kill-ticksBeforeKill), min(recent.Newest().Tick-1, kill+ticksAfterKill)}
	}
}

// frame returns what to show in place of a match's final frame.
func (s *slowMotion) frame(final *match.Frame, now time.Time) *match.Frame {
	moment := float64(s.first) + float64(now.Sub(s.began))/float64(slowTick)
	if s.playing = s.playing && moment < float64(s.last); !s.playing {
		return final
	}
	return pastFrame(final, moment, now)
}

// pastFrame returns a frame that shows, at a time, a moment of another frame's recent worlds.
func pastFrame(of *match.Frame, moment float64, now time.Time) *match.Frame {
	recent := of.Highlights.Recent
	end := min(len(recent), int(math.Ceil(moment))-int(recent[0].Tick)+1)
	worlds := recent[max(0, end-model.HistoryTicks):max(1, end)]
	frame := match.FrameOf(worlds, worlds.Newest())
	// No match has a negative serial, so a scene starts afresh on this frame, and again after it.
	frame.Serial, frame.Names, frame.Local, frame.Highlights = -1-of.Serial, of.Names, of.Local, of.Highlights
	passed := moment - float64(worlds.Newest().Tick-1)
	frame.Due, frame.Period = now.Add(-time.Duration(passed*float64(time.Second))), time.Second
	return frame
}

// isRerun reports whether a frame came from [pastFrame].
func isRerun(frame *match.Frame) bool { return frame.Serial < 0 }

// skipped ends the replay if the input asks, and reports whether it did.
func (s *slowMotion) skipped(u *ui.UI) bool {
	if u.Input.FromFight {
		return false
	}
	// The key for a rematch is left for the result, so that a rematch is still one key.
	if rematch := u.Input.Key == device.KeyR || u.Input.Action == ui.Again; rematch {
		s.playing = false
	}
	if u.Input.Click || u.Took(ui.Accept) || u.WentBack() {
		s.playing, u.Input = false, ui.Input{}
	}
	return !s.playing
}

func (s *slowMotion) label(a *view.App) {
	u := &a.UI
	a.Wants.Title = "Slow motion, " + a.Wants.Title
	tag := draw.Pt(u.Bounds().W/2, a.Maze.Y+18)
	u.Round(tag.Around(170, 28), 8, theme.Gold)
	u.Text("SLOW MOTION", tag, theme.Caption.Sized(16).In(theme.Night).Aligned(draw.Center))
	a.Footer(ClipHint(a), a.Either("skip", "Esc", "Start"))
}
