package view

import (
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/sim"
)

const skipTicks = 5 * sim.TicksPerSecond

// playbackScreen plays a replay.
type playbackScreen struct {
	playback *match.Playback
	arena    arena
	timeline timeline
}

// ShowReplay starts playing a recorded match.
func (a *App) ShowReplay(recording *match.Replay) {
	if recording.Incomplete != nil {
		a.Notify(sentence(recording.Incomplete.Error()) + ". The part before that plays.")
	}
	a.push(&playbackScreen{playback: recording.Play()})
}

func (s *playbackScreen) run(a *App) {
	u, status := &a.ui, s.playback.Status()
	s.arena.ended = status.ConfirmedWorld.Tick == status.Last
	s.arena.draw(a, &status.Frame, footerHeight+timelineHeight)
	a.wants.motion, a.wants.title = !status.Paused, "Replay, "+a.wants.title
	if status.Over() {
		result := verdict(&status.Frame, status.ConfirmedWorld.Winner, matchWords)
		result.above = "FINAL RESULT"
		result.draw(u, u.Bounds().Center())
	} else if s.arena.ended {
		end := banner{text: "UNFINISHED", above: strings.ToUpper(status.ConfirmedWorld.Rules.Name()), color: theme.Ink, opacity: 1}
		end.draw(u, u.Bounds().Center())
	}
	if a.showHUD {
		a.drawHUD(&status.Frame, nil)
	}
	strip := draw.Pt(u.Bounds().W/2, u.Bounds().H-footerHeight-timelineHeight/2+6)
	s.timeline.run(u, s.playback, status, strip.Around(1040, timelineHeight))
	a.footer(playbackHints(a)...)
	s.obey(a, status)
}

func playbackHints(a *App) []ui.Hint {
	hints := []ui.Hint{
		a.either("pause", "Space", "A"),
		ui.Press("skip 5 s", "Left", "Right").Clicked(ui.Left, ui.Right),
		ui.Press("speed", "Down", "Up").Clicked(ui.Down, ui.Up),
		a.previousNext("round or kill"),
	}
	step := ui.Press("one tick", a.keyLabel(device.KeyComma), a.keyLabel(device.KeyPeriod))
	step.Clicks = []ui.Input{{Key: device.KeyComma}, {Key: device.KeyPeriod}}
	if a.usedPad {
		step = a.either("one tick", "", "Y")
	}
	return append(hints, step, a.clipHint(), a.either("back", "Esc", "B"))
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
		a.pop()
	}
}

func (s *playbackScreen) close(a *App) { a.release(s.playback) }
