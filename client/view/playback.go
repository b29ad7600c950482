package view

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/client/internal/ui"
	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

const (
	timelineHeight = 40
	skipTicks      = 5 * sim.TicksPerSecond
)

// playbackScreen plays a replay.
type playbackScreen struct {
	playback *match.Playback
	arena    arena
}

// ShowReplay is [App.ShowRecorded] for a recording of rules 1.
func (a *App) ShowReplay(recording *replay.Playback) { a.ShowRecorded(match.ReplayOf(recording)) }

// ShowRecorded starts playing a recorded match.
func (a *App) ShowRecorded(recording *match.Replay) {
	if recording.Incomplete != nil {
		a.Notify(sentence(recording.Incomplete.Error()) + ". The part before that plays.")
	}
	a.push(&playbackScreen{playback: recording.Play()})
}

func (s *playbackScreen) run(a *App) {
	u, status := &a.ui, s.playback.Status()
	s.arena.draw(a, &status.Frame, footerHeight+timelineHeight)
	a.wants.motion, a.wants.title = !status.Paused, "Replay, "+a.wants.title
	if status.Over() {
		result := verdict(&status.Frame, status.ConfirmedWorld.Winner, matchWords)
		result.above = "FINAL RESULT"
		result.draw(u, u.Bounds().Center())
	}
	if a.showHUD {
		drawHUD(u, &status.Frame, nil)
	}
	strip := draw.Pt(u.Bounds().W/2, u.Bounds().H-footerHeight-timelineHeight/2+6)
	s.runTimeline(u, status, strip.Around(1040, timelineHeight))
	a.footer(
		a.either("pause", "Space", "A"), ui.Press("skip 5 s", "Left", "Right"), ui.Press("speed", "Up", "Down"),
		ui.Press("one tick", a.keyLabel(device.KeyComma), a.keyLabel(device.KeyPeriod)), a.either("back", "Esc", "B"),
	)
	s.obey(a, status)
}

func (s *playbackScreen) obey(a *App, status *match.PlaybackStatus) {
	switch u, p := &a.ui, s.playback; {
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
	case u.TookKey(device.KeyPeriod):
		p.Step(1)
	case u.TookKey(device.KeyHome):
		p.Seek(status.First)
	case u.TookKey(device.KeyEnd):
		p.Seek(status.Last)
	case u.WentBack():
		a.pop()
	}
}

// runTimeline draws the position, with a mark at each desync. A click seeks.
func (s *playbackScreen) runTimeline(u *ui.UI, status *match.PlaybackStatus, area draw.Rect) {
	tick, y := status.ConfirmedWorld.Tick, area.Center().Y
	left, right := area.CutLeft(110), area.CutRight(210)
	if status.Paused {
		u.Fill(draw.Pt(left.X+26, y).Around(4, 15), theme.Ink)
		u.Fill(draw.Pt(left.X+34, y).Around(4, 15), theme.Ink)
	} else {
		u.Icon(draw.Arrow, draw.Pt(left.X+28, y), 10, draw.East, theme.Ink)
	}
	u.Text(fmt.Sprintf("%g×", status.Speed), draw.Pt(left.X+50, y), theme.Small.In(theme.Ink))
	u.Text(fmt.Sprintf("%s / %s  tick %d", clock(tick), clock(status.Last), tick), draw.Pt(right.X+18, y), theme.Figure.In(theme.Muted))

	length := float64(max(1, status.Last-status.First))
	along := func(tick int32) float64 { return area.W * draw.Clamp(float64(tick-status.First)/length) }
	u.Round(draw.Box(area.X, y-3, area.W, 6), 3, theme.Edge)
	u.Round(draw.Box(area.X, y-3, along(tick), 6), 3, theme.Accent)
	for _, desync := range status.Desyncs {
		u.Icon(draw.Diamond, draw.Pt(area.X+along(desync), y), 8, draw.East, theme.Bad)
	}
	u.Icon(draw.Disc, draw.Pt(area.X+along(tick), y), 8, draw.East, theme.Ink)
	if u.Pointing(area) && u.Input.Click {
		s.playback.Seek(status.First + int32(length*(u.Point(u.Input.Pointer).X-area.X)/area.W))
	}
}

func (s *playbackScreen) close(a *App) { a.release(s.playback) }
