// Package menu has the first screen, which leads to every other group of screens, and the
// settings. No other group may import it.
package menu

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/client/internal/view/online"
	"github.com/backtrack-game/backtrack/client/internal/view/replays"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// mainScreen is the first screen. Two bots duel beside it, to show the game.
type mainScreen struct {
	focus ui.Focus
	duel  *match.Offline // nil while another screen is showing
	scene scene.Scene
}

// New returns the first screen.
func New() view.Screen { return &mainScreen{} }

var menuEntries = []struct {
	name, note string
	open       func(a *view.App)
}{
	{"Play a bot", "four strengths", func(a *view.App) { a.Push(local.NewBotSetup()) }},
	{"Two at one machine", "keys or gamepads", func(a *view.App) { a.Push(local.NewTwoSetup()) }},
	{"Host a game", "get a code to send", online.OpenHost},
	{"Join a game", "enter a friend's code", online.OpenJoin},
	{"Replays", "", func(a *view.App) { a.Push(replays.NewList(a)) }},
	{"Netcode demo", "see rollback at work", func(a *view.App) { a.Report(local.ShowDemo(a, modes.Plan{}, match.DefaultDemoNetwork())) }},
	{"Learn the moves", "in a minute", func(a *view.App) { a.Report(local.ShowLesson(a)) }},
	{"Settings", "", func(a *view.App) { a.Push(&settingsScreen{before: a.Settings}) }},
}

func (m *mainScreen) Run(a *view.App) {
	u, area := &a.UI, a.Stage().Inset(view.PageMargin-16, 0)
	a.Wants.Title = "Menu"
	area.CutBottom(view.FooterHeight)
	column := area.CutLeft(400)
	area.CutLeft(view.ColumnGap)
	m.drawDuel(a, area.Inset(0, 50))
	drawLogo(u, column.CutTop(140))

	u.Controls(&m.focus)
	for _, entry := range menuEntries {
		if u.Button(ui.Row(&column), entry.name, entry.note) {
			m.Close(a)
			entry.open(a)
		}
	}
	if !a.Options.InBrowser && u.Button(ui.Row(&column), "Quit", "") {
		a.Quit()
	}
	a.MenuFooter("")
}

func drawLogo(u *ui.UI, area draw.Rect) {
	at := draw.Pt(area.X+4, area.Y+58)
	arena.DrawName(u, at, theme.Title.Sized(60))
	tagline := theme.Caption.Sized(15).In(theme.Muted)
	tagline.Tracking = 5
	u.Text("A MAZE DUEL FOR TWO", at.Add(0, 52), tagline)
}

func (m *mainScreen) drawDuel(a *view.App, area draw.Rect) {
	if m.duel == nil {
		var err error
		if m.duel, err = startDuel(); err != nil {
			a.Report(err)
			return
		}
		m.scene = scene.Scene{NoShake: true}
	}
	m.scene.Update(m.duel.Status(), a.UI.Now)
	m.scene.Draw(&a.UI.Canvas, area)
}

func startDuel() (*match.Offline, error) {
	wish := modes.Plan{Practice: true}.Wish()
	wish.Duel.Rules.CountdownTicks, wish.Duel.Rules.ReadyTicks = 1, 1
	config := match.OfflineConfig{Wish: wish}
	for seat := range config.Players {
		config.Players[seat].Pilot = match.Fighter(sim.Hard, rand.Uint64())
	}
	return match.StartOffline(config)
}

func (m *mainScreen) Close(a *view.App) {
	if m.duel != nil {
		a.Release(m.duel)
		m.duel = nil
	}
}
