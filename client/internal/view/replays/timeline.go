package replays

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
)

const timelineHeight = 40

// A timeline lays a replay's ticks along a line. Its fields are as it was last drawn.
type timeline struct {
	area   draw.Rect
	status *match.PlaybackStatus
}

// run draws how a replay stands, and works its mouse: a click seeks, and one on a mark goes to that.
func (t *timeline) run(u *ui.UI, playback *match.Playback, status *match.PlaybackStatus, area draw.Rect) {
	tick, y := status.ConfirmedWorld.Tick, area.Center().Y
	drawPace(u, status, area.CutLeft(110))
	position := fmt.Sprintf("%s / %s  tick %d", view.Clock(tick), view.Clock(status.Last), tick)
	u.Text(position, draw.Pt(area.CutRight(210).X+18, y), theme.Figure.In(theme.Muted))

	t.area, t.status = area, status
	u.Round(draw.Box(area.X, y-3, area.W, 6), 3, theme.Edge)
	u.Round(draw.Box(area.X, y-3, t.at(tick).X-area.X, 6), 3, theme.Muted)
	for _, mark := range status.Marks {
		drawMark(u, mark, t.markAt(mark))
	}
	for _, desync := range status.Desyncs {
		u.Icon(draw.Diamond, t.at(desync), 8, draw.East, theme.Bad)
	}
	u.Icon(draw.Disc, t.at(tick), 6, draw.East, theme.Ink)
	if u.Pointing(area) && u.Input.Click {
		playback.Seek(t.clicked(u.Point(u.Input.Pointer)))
	}
}

func drawPace(u *ui.UI, status *match.PlaybackStatus, area draw.Rect) {
	at := draw.Pt(area.X+28, area.Center().Y)
	u.Link(at.Around(area.H, area.H), ui.Input{Action: ui.Accept})
	if status.Paused {
		u.Fill(at.Add(-2, 0).Around(4, 15), theme.Ink)
		u.Fill(at.Add(6, 0).Around(4, 15), theme.Ink)
	} else {
		u.Icon(draw.Arrow, at, 10, draw.East, theme.Ink)
	}
	u.Text(fmt.Sprintf("%g×", status.Speed), at.Add(22, 0), theme.Small.In(theme.Ink))
}

// killShapes are the players' own, so that a kill's mark does not rest on colour alone.
var killShapes = [2]draw.Shape{draw.Disc, draw.Square}

func drawMark(u *ui.UI, mark model.Mark, at draw.Point) {
	switch winner, won := mark.Winner.Seat(); {
	case mark.Kind == model.RoundStart:
		u.Fill(at.Around(2, 16), theme.Ink)
	case won:
		u.Icon(killShapes[winner], at, 6, draw.East, theme.Players[winner])
	default:
		u.Icon(draw.Cross, at, 6, draw.East, theme.Ink)
	}
}

func (t *timeline) ticks() float64 { return float64(max(1, t.status.Last-t.status.First)) }

func (t *timeline) at(tick int32) draw.Point {
	return draw.Pt(t.area.X+t.area.W*draw.Clamp(float64(tick-t.status.First)/t.ticks()), t.area.Center().Y)
}

// markAt puts a kill above the line, and hangs a round's start below it.
func (t *timeline) markAt(mark model.Mark) draw.Point {
	if mark.Kind == model.Kill {
		return t.at(mark.Tick).Add(0, -12)
	}
	return t.at(mark.Tick).Add(0, 5)
}

// clicked returns the tick that a click asks for.
func (t *timeline) clicked(at draw.Point) int32 {
	const reach = 16 // units, a little more than a mark's size
	for _, mark := range t.status.Marks {
		if t.markAt(mark).Around(reach, reach).Contains(at) {
			return mark.Cue()
		}
	}
	return t.status.First + int32(t.ticks()*(at.X-t.area.X)/t.area.W)
}
