package view

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/scene"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/client/internal/ui"
	"github.com/backtrack-game/backtrack/client/match"
)

// What the demo says, at first and after each of its keys.
const (
	lessonOpening = "One match, as two machines see it. Neither waits for the other's input: it guesses that nothing " +
		"changed. When a guess proves wrong, it goes back and simulates those ticks again."
	lessonRoundTrip = "A longer round trip means more guessed ticks and deeper rollbacks. Each machine's own player " +
		"still answers at once; only the other one is corrected."
	lessonLoss = "Loss hardly shows. Every datagram repeats all the inputs that are not yet acknowledged, " +
		"so the next one fills the gap."
	lessonSmoothing = "A rollback moves the other player in the simulation at once. Smoothing only draws them gliding " +
		"there. Switch it off, and watch them jump."
	lessonTrue = "The white ring is where the simulation has each player. After a rollback the ring jumps, " +
		"and the picture catches up in a fraction of a second."
	lessonDesync = "The right machine's state was corrupted. The hashes of a confirmed tick differed, so both took " +
		"the referee's snapshot, replayed the inputs since, and played on."
)

// demoScreen shows both ends of a simulated connection.
type demoScreen struct {
	demo     *match.Demo
	scenes   [2]scene.Scene
	rough    bool // smoothing is off
	showTrue bool
	lesson   string
	moves    bool // it is of the duel
}

// ShowDemo is [App.ShowDemoOf] for classic.
func (a *App) ShowDemo(network match.DemoNetwork) error {
	return a.ShowDemoOf(match.Plan{Mode: match.Classic}, network)
}

// ShowDemoOf starts the netcode demo on a simulated network.
func (a *App) ShowDemoOf(plan match.Plan, network match.DemoNetwork) error {
	demo, err := match.StartDemoOf(plan, network, a.Pilot())
	if err != nil {
		return err
	}
	a.push(&demoScreen{demo: demo, lesson: lessonOpening, moves: plan.Mode == match.Duel})
	return nil
}

func (s *demoScreen) run(a *App) {
	u, status := &a.ui, s.demo.Status()
	a.wants = wants{title: "Netcode demo", motion: true, steering: true}
	area := u.Bounds().Center().Around(u.Bounds().W, min(u.Bounds().H, u.Bounds().W*draw.MinHeight/draw.MinWidth)).Inset(24, 0)
	area.CutBottom(footerHeight - 6)
	s.runKeys(a, status, area.CutBottom(40))
	u.Paragraph(s.lesson, area.CutTop(70).Inset(100, 0).Inset(0, 9), theme.Body.In(theme.Ink).Aligned(draw.Center))

	const gap = 32
	width := (area.W - gap) / 2
	for seat := range status.Peers {
		s.drawPeer(a, seat, &status.Peers[seat], area.CutLeft(width))
		area.CutLeft(gap)
	}
	legend := []ui.Hint{
		{Does: "■ confirmed", Color: theme.Good}, {Does: "■ guessed", Color: theme.Muted}, {Does: "■ simulated again", Color: theme.Gold},
	}
	a.footer(append(append(legend, withoutAim(a.steeringHints(s.moves))...), a.either("back", "Esc", "Start"))...)
	// In the duel, the button that goes back elsewhere is the dash.
	if s.moves {
		u.Took(ui.Back)
	}
	if u.WentBack() {
		a.pop()
	}
}

// runKeys shows the demo's switches and works them.
func (s *demoScreen) runKeys(a *App, status *match.DemoStatus, row draw.Rect) {
	const rttStep, lossStep = 50 * time.Millisecond, 0.05
	u, network, key := &a.ui, status.Network, a.keyLabel
	hints := []ui.Hint{
		ui.Press(fmt.Sprintf("round trip %.0f ms", millis(network.RTT)), key(device.Key1), key(device.Key2)),
		ui.Press(fmt.Sprintf("loss %.0f%%", 100*network.Loss), key(device.Key3), key(device.Key4)),
		ui.Press("smoothing: "+onOff(!s.rough), key(device.Key5)),
		ui.Press("true position: "+onOff(s.showTrue), key(device.Key6)),
		ui.Press("cause a desync", key(device.Key7)),
	}
	for i := range hints {
		hints[i].Color = theme.Ink
	}
	u.Hints(row.Center(), draw.Center, hints...)

	switch u.Input.Key {
	case device.Key1:
		s.demo.Adjust(-rttStep, 0)
		s.lesson = lessonRoundTrip
	case device.Key2:
		s.demo.Adjust(rttStep, 0)
		s.lesson = lessonRoundTrip
	case device.Key3:
		s.demo.Adjust(0, -lossStep)
		s.lesson = lessonLoss
	case device.Key4:
		s.demo.Adjust(0, lossStep)
		s.lesson = lessonLoss
	case device.Key5:
		s.rough, s.lesson = !s.rough, lessonSmoothing
	case device.Key6:
		s.showTrue, s.lesson = !s.showTrue, lessonTrue
	case device.Key7:
		s.demo.InjectDesync()
		s.lesson = lessonDesync
	}
}

func (s *demoScreen) drawPeer(a *App, seat int, peer *match.OnlineStatus, area draw.Rect) {
	u, head := &a.ui, area.CutTop(40)
	figures, ticks := area.CutBottom(34), area.CutBottom(34)
	drawTank(u, seat, draw.Pt(head.X+14, head.Center().Y), 11)
	u.Text([2]string{"Your machine", "The other machine"}[seat], draw.Pt(head.X+44, head.Center().Y), theme.Heading.Sized(20))
	switch {
	case peer.Stopped:
		u.Paragraph(whyStopped(peer), area.Inset(40, 140), theme.Body.In(theme.Bad).Aligned(draw.Center))
		return
	case !peer.Started():
		u.Card(area)
		u.Spinner(area.Center(), theme.Accent)
		return
	}
	view := &s.scenes[seat]
	view.NoShake, view.NoSmoothing, view.ShowTrue = true, s.rough, s.showTrue
	for _, cue := range view.Update(&peer.Frame, u.Now) {
		if seat == 0 { // both machines at once would be an echo
			a.cue(cue)
		}
	}
	if seat == 0 {
		a.drawAimed(view, &peer.Frame, area)
	} else {
		view.Draw(&u.Canvas, area)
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

func (s *demoScreen) close(a *App) { a.release(s.demo) }
