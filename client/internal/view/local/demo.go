package local

import (
	"fmt"
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// demoScreen shows both ends of a simulated connection.
type demoScreen struct {
	demo     *match.Demo
	scenes   [2]scene.Scene
	rough    bool // smoothing is off
	showTrue bool
	chosen   int  // the switch that was used last
	tuning   bool // a pad works the switches, and does not steer
	moves    bool // it is of the duel
}

// ShowDemo starts the netcode demo on a simulated network.
func ShowDemo(a *view.App, plan modes.Plan, network match.DemoNetwork) error {
	demo, err := match.StartDemo(plan, network, a.Pilot())
	if err != nil {
		return err
	}
	s := &demoScreen{demo: demo, chosen: noSwitch, moves: plan.Mode == modes.Duel}
	if network.Line != nil {
		s.chosen = lineSwitch
	}
	a.Push(s)
	return nil
}

func (s *demoScreen) Run(a *view.App) {
	u, status := &a.UI, s.demo.Status()
	a.Wants = view.Wants{Title: "Netcode demo", Motion: true}
	area := u.Bounds().Center().Around(u.Bounds().W, min(u.Bounds().H, u.Bounds().W*draw.MinHeight/draw.MinWidth)).Inset(24, 0)
	area.CutBottom(view.FooterHeight - 6)
	lesson := s.runSwitches(a, status.Network, area.CutBottom(40))
	u.Paragraph(lesson, area.CutTop(70).Inset(100, 0).Inset(0, 9), theme.Body.In(theme.Ink).Aligned(draw.Center))

	const gap = 32
	width := (area.W - gap) / 2
	for seat := range status.Peers {
		s.drawPeer(a, seat, &status.Peers[seat], area.CutLeft(width))
		area.CutLeft(gap)
	}
	if leave := s.runFooter(a); leave {
		a.Pop()
	}
	a.Wants.Steering = !s.tuning
}

// runFooter shows the other controls, and obeys them.
func (s *demoScreen) runFooter(a *view.App) (leave bool) {
	u := &a.UI
	if s.tuning {
		a.Footer(ui.Press("choose", "Left", "Right"), ui.Press("change", "Up", "Down"), a.Either("play", "Enter", "A"), a.Either("back", "Esc", "B"))
		s.tuning = !u.Took(ui.Accept)
		return u.WentBack()
	}
	legend := []ui.Hint{
		{Does: "■ confirmed", Color: theme.Good}, {Does: "■ guessed", Color: theme.Muted}, {Does: "■ simulated again", Color: theme.Gold},
	}
	menu := a.Either("back", "Esc", "Start")
	if a.UsedPad() {
		menu.Does = "switches, or back"
		s.tuning = u.Took(ui.Menu)
	}
	a.Footer(slices.Concat(legend, view.WithoutAim(a.SteeringHints(s.moves)), []ui.Hint{menu})...)
	// In the duel, the button that goes back elsewhere is the dash.
	if s.moves {
		u.Took(ui.Back)
	}
	return u.WentBack()
}

func (s *demoScreen) drawPeer(a *view.App, seat int, peer *match.OnlineStatus, area draw.Rect) {
	u, head := &a.UI, area.CutTop(40)
	figures, ticks := area.CutBottom(34), area.CutBottom(34)
	arena.DrawTank(u, seat, draw.Pt(head.X+14, head.Center().Y), 11)
	u.Text([2]string{"Your machine", "The other machine"}[seat], draw.Pt(head.X+44, head.Center().Y), theme.Heading.Sized(20))
	switch {
	case peer.Stopped:
		u.Paragraph(arena.WhyStopped(peer), area.Inset(40, 140), theme.Body.In(theme.Bad).Aligned(draw.Center))
		return
	case !peer.Started():
		u.Card(area)
		u.Spinner(area.Center(), theme.Accent)
		return
	}
	picture := &s.scenes[seat]
	picture.NoShake, picture.NoSmoothing, picture.ShowTrue = true, s.rough, s.showTrue
	for _, cue := range picture.Update(&peer.Frame, u.Now) {
		if seat == 0 { // both machines at once would be an echo
			a.Cue(cue)
		}
	}
	if seat == 0 {
		a.DrawAimed(picture, &peer.Frame, area)
	} else {
		picture.Draw(&u.Canvas, area)
	}
	if peer.ResumesIn > 0 {
		arena.DrawCountIn(u, peer, area.Center())
	}
	drawTicks(u, ticks.Inset(4, 0).Center().Add(0, 4).Around(ticks.W-8, 16), peer)

	net, newest := &peer.Net, peer.Worlds.Newest()
	u.Text(fmt.Sprintf("tick %d   HP %d : %d", newest.Tick, newest.Bodies[0].HP, newest.Bodies[1].HP),
		draw.Pt(head.Right()-4, head.Center().Y), theme.Figure.Sized(14).In(theme.Muted).Aligned(draw.Right))
	style, y := theme.Figure.Sized(14), figures.Center().Y-2
	u.Text(fmt.Sprintf("guessing %2d   rollbacks %d, mean %.1f ticks", net.ConfirmedAge, net.Rollbacks, net.MeanRollback()),
		draw.Pt(figures.X+4, y), style.In(theme.Muted))
	u.Text(syncWords(net), draw.Pt(figures.Right()-4, y), style.In(syncColor(net)).Aligned(draw.Right))
}

func syncWords(net *match.Net) string {
	switch {
	case net.Desyncs > net.Resyncs:
		return "hashes differ!"
	case net.Resyncs > 0:
		return fmt.Sprintf("in sync, %d repaired", net.Resyncs)
	}
	return "in sync"
}

func syncColor(net *match.Net) draw.Color {
	if net.Desyncs > net.Resyncs {
		return theme.Bad
	}
	return theme.Good
}

// drawTicks shows the last half second, a block to a tick with the newest on the
// right. The latest rollback lights up the blocks that it reached back over.
func drawTicks(u *ui.UI, area draw.Rect, peer *match.OnlineStatus) {
	const blocks, glowTicks = 30, 10
	var depth int
	var glow float64
	for age, recent := 0, peer.Net.Recent[:]; age < glowTicks && depth == 0; age++ {
		depth, glow = int(recent[len(recent)-1-age].Resimulated), 1.3*(1-float64(age)/glowTicks)
	}
	width := area.W / blocks
	for back := range blocks {
		color := theme.Good.Mix(theme.Night, 0.45)
		if back < peer.Net.ConfirmedAge {
			color = theme.Faint
		}
		if back < depth {
			color = color.Mix(theme.Gold, glow)
		}
		u.Round(draw.Box(area.Right()-float64(back+1)*width, area.Y, width-3, area.H), 3, color)
	}
}

func (s *demoScreen) Close(a *view.App) { a.Release(s.demo) }
