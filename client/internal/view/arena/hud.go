package arena

import (
	"cmp"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p"
)

// The HUD is a panel on each side of the maze.
const (
	hudGap       = 8
	hudWidth     = 204
	hudRowHeight = 18
	hudPadding   = 11
	graphHeight  = 64
)

// A figure is one row of the HUD. One with no value is a heading.
type figure struct {
	name, value string
	alarm       bool
}

func heading(name string) figure { return figure{name: name} }

func figuref(name, format string, args ...any) figure {
	return figure{name: name, value: fmt.Sprintf(format, args...)}
}

func (f figure) alarming(alarm bool) figure { f.alarm = alarm; return f }

// mazeMargin returns how much of each side of the window a maze must leave free.
func mazeMargin(a *view.App) float64 {
	if a.ShowHUD {
		return hudWidth + 2*hudGap
	}
	return 2 * hudGap
}

// DrawHUD shows the figures that docs/playing.md defines. Net is nil offline.
func DrawHUD(a *view.App, frame *match.Frame, net *match.Net) {
	u, figures := &a.UI, simulationFigures(frame)
	if frame.Steered != [2]bool{} {
		figures = append(figures, windowFigures(a, net)...)
	}
	drawFigures(u, draw.Pt(hudGap, scoreboardHeight), figures, 0)
	right := draw.Pt(u.Bounds().W-hudWidth-hudGap, scoreboardHeight)
	if net == nil {
		drawFigures(u, right, []figure{heading("NETWORK"), figuref("path", "none")}, 0)
		return
	}
	space := drawFigures(u, right, networkFigures(net), graphHeight+2*hudRowHeight+8)
	space.CutTop(8)
	drawGraph(u, space.CutTop(graphHeight), net)
	for _, key := range [...]struct {
		text  string
		color draw.Color
	}{{"round trip, to 400 ms", theme.Ink}, {"rollback, to 16 ticks", theme.Gold}} {
		row := space.CutTop(hudRowHeight)
		u.Text(key.text, draw.Pt(row.X, row.Center().Y+3), theme.Figure.Sized(12).In(key.color))
	}
}

func simulationFigures(frame *match.Frame) []figure {
	s := frame.Worlds.Newest()
	figures := []figure{
		heading("SIMULATION"),
		figuref("tick", "%d", s.Tick),
		figuref("confirmed", "%d", frame.ConfirmedWorld.Tick),
		figuref("seed", "%d", s.Seed),
		figuref("phase", "%v %d", s.Phase, s.Timer),
	}
	for seat, p := range s.Bodies {
		figures = append(figures,
			heading(fmt.Sprintf("PLAYER %d", seat+1)),
			figuref("hp", "%d", p.HP),
			figuref("action", "%v %d", p.Action, p.Timer),
			figuref("cooldown", "%d", p.Cooldown),
			figuref("immunity", "%d", p.Immunity),
		)
	}
	return figures
}

func windowFigures(a *view.App, net *match.Net) []figure {
	var delay int
	if net != nil {
		delay = net.InputDelay
	}
	estimate, complete := a.KeyToScreen(delay)
	if !complete {
		return []figure{heading("WINDOW"), figuref("key to screen", ">%.0f ms", Millis(estimate)), figuref("drawn early", "unknown")}
	}
	lead, _ := a.Lead()
	return []figure{heading("WINDOW"), figuref("key to screen", "%.0f ms", Millis(estimate)), figuref("drawn early", "%.1f ms", Millis(lead))}
}

func networkFigures(n *match.Net) []figure {
	return []figure{
		heading("NETWORK"),
		figuref("path", "%s", cmp.Or(pathName(n.Path, n.WebSocket), "none")),
		figuref("round trip", "%.0f ms", Millis(n.RTT)),
		figuref("jitter", "%.1f ms", Millis(n.Jitter)),
		figuref("loss", "%.1f%%", 100*n.RecentLoss).alarming(n.RecentLoss > 0.1),
		figuref("sent", "%.1f KB", float64(n.SentDirect+n.SentRelay)/1000),
		figuref("received", "%.1f KB", float64(n.Received)/1000),
		heading("INPUT, IN TICKS"),
		figuref("delay", "%d", n.InputDelay),
		figuref("lead", "%+d", n.InputLead),
		figuref("confirmed age", "%d", n.ConfirmedAge),
		figuref("stalled", "%d", n.StalledTicks),
		heading("ROLLBACK"),
		figuref("rollbacks", "%d", n.Rollbacks),
		figuref("mean / max", "%.1f / %d", n.MeanRollback(), n.MaxRollback),
		figuref("re-simulated", "%d", n.Resimulated),
		figuref("cost / p99", "%.0f/%.0f µs", 1000*Millis(n.RollbackCost), 1000*Millis(n.RollbackCostP99)),
		figuref("hash mismatches", "%d", n.Desyncs).alarming(n.Desyncs > 0),
		figuref("resyncs", "%d", n.Resyncs).alarming(n.Resyncs > 0),
	}
}

// Millis returns a time in milliseconds.
func Millis(d time.Duration) float64 { return d.Seconds() * 1000 }

// drawFigures draws a panel of figures, and returns extra space at its foot.
func drawFigures(u *ui.UI, corner draw.Point, figures []figure, extra float64) draw.Rect {
	const headingGap = 6
	height := extra + 2*hudPadding - headingGap
	for _, f := range figures {
		if height += hudRowHeight; f.value == "" {
			height += headingGap
		}
	}
	area := draw.Box(corner.X, corner.Y, hudWidth, height)
	u.Round(area, 10, theme.Panel)
	area = area.Inset(hudPadding, hudPadding)
	area.CutTop(-headingGap)
	for _, f := range figures {
		name, value := theme.Figure.In(theme.Muted), theme.Figure.Aligned(draw.Right)
		if f.value == "" {
			area.CutTop(headingGap)
			name = theme.Caption.Sized(11).In(theme.Accent)
		}
		if f.alarm {
			value.Color = theme.Bad
		}
		y := area.CutTop(hudRowHeight).Center().Y
		if u.Width(f.name, name)+u.Width(f.value, value) < area.W {
			u.Text(f.name, draw.Pt(area.X, y), name)
		}
		u.Text(f.value, draw.Pt(area.Right(), y), value)
	}
	return area
}

// drawGraph shows the last few seconds: a dot for the round trip, a bar for each
// rollback, and a red column for each stalled tick.
func drawGraph(u *ui.UI, area draw.Rect, net *match.Net) {
	const fullMillis, fullTicks = 400, 16
	u.Fill(area, theme.Night)
	width := area.W / float64(len(net.Recent))
	for i, sample := range net.Recent {
		x := area.X + float64(i)*width
		if sample.Stalled {
			u.Fill(draw.Box(x, area.Y, width, area.H), theme.Bad)
		}
		depth := area.H * draw.Clamp(float64(sample.Resimulated)/fullTicks)
		u.Fill(draw.Box(x, area.Bottom()-depth, max(width, 2), depth), theme.Gold)
		trip := (area.H - 1) * draw.Clamp(float64(sample.RTTMillis)/fullMillis)
		u.Fill(draw.Box(x, area.Bottom()-1-trip, width, 1), theme.Ink)
	}
}

func pathName(path p2p.Path, byWebSocket bool) string {
	if byWebSocket {
		return "WebSocket"
	}
	return string(path)
}
