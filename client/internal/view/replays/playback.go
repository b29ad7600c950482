package replays

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/sim"
)

const skipTicks = 5 * sim.TicksPerSecond

// playbackScreen plays a replay.
type playbackScreen struct {
	playback *match.Playback
	path     string
	arena    arena.Arena
	timeline timeline
}

// Show starts playing the match that is recorded at path.
func Show(a *view.App, recording *match.Replay, path string) {
	if recording.Incomplete != nil {
		a.Notify(view.Sentence(recording.Incomplete.Error()) + ". The part before that plays.")
	}
	a.Push(&playbackScreen{playback: recording.Play(), path: path})
}

func (s *playbackScreen) Run(a *view.App) {
	u, status := &a.UI, s.playback.Status()
	s.arena.Ended = status.ConfirmedWorld.Tick == status.Last
	s.arena.Draw(a, &status.Frame, view.FooterHeight+timelineHeight)
	a.Wants.Motion, a.Wants.Title = !status.Paused, "Replay, "+a.Wants.Title
	if status.Over() || s.arena.Ended {
		arena.DrawEnding(u, &status.Frame)
	}
	if a.ShowHUD {
		arena.DrawHUD(a, &status.Frame, nil)
	}
	strip := draw.Pt(u.Bounds().W/2, u.Bounds().H-view.FooterHeight-timelineHeight/2+6)
	s.timeline.run(u, s.playback, status, strip.Around(1040, timelineHeight))
	a.Footer(playbackHints(a)...)
	a.SaveFile(s.path)
	s.obey(a, status)
	arena.ObeyClipKey(a)
}

func playbackHints(a *view.App) []ui.Hint {
	hints := []ui.Hint{
		a.Either("pause", "Space", "A"),
		ui.Press("skip 5 s", "Left", "Right").Clicked(ui.Left, ui.Right),
		ui.Press("speed", "Down", "Up").Clicked(ui.Down, ui.Up),
		a.PreviousNext("round or kill"),
	}
	step := ui.Press("one tick", a.KeyLabel(device.KeyComma), a.KeyLabel(device.KeyPeriod))
	step.Clicks = []ui.Input{{Key: device.KeyComma}, {Key: device.KeyPeriod}}
	if a.UsedPad() {
		step = a.Either("one tick", "", "Y")
	}
	return slices.Concat(hints, []ui.Hint{step, arena.ClipHint(a)}, a.SaveFileHint(), []ui.Hint{a.Either("back", "Esc", "B")})
}

func (s *playbackScreen) obey(a *view.App, status *match.PlaybackStatus) {
	switch u, p := &a.UI, s.playback; {
	case u.Took(ui.Accept):
		p.TogglePause()
	case u.Took(ui.Left):
		p.Skip(-skipTicks)
	case u.Took(ui.Right):
		p.Skip(skipTicks)
	case u.Took(ui.Up):
		p.ScaleSpeed(2)
	case u.Took(ui.Down):
		p.ScaleSpeed(0.5)
	case u.TookKey(device.KeyComma):
		p.Step(-1)
	case u.TookKey(device.KeyPeriod), u.Took(ui.Again):
		p.Step(1)
	case u.Took(ui.Previous):
		p.PreviousMark()
	case u.Took(ui.Next):
		p.NextMark()
	case u.TookKey(device.KeyHome):
		p.Seek(status.First)
	case u.TookKey(device.KeyEnd):
		p.Seek(status.Last)
	case u.WentBack():
		a.Pop()
	}
}

func (s *playbackScreen) Close(a *view.App) { a.Release(s.playback) }
