package view

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// menuScreen is the first screen. Two bots duel beside it, to show the game.
type menuScreen struct {
	focus ui.Focus
	duel  *match.Offline // nil while another screen is showing
	scene scene.Scene
}

var menuEntries = []struct {
	name, note string
	open       func(a *App)
}{
	{"Play a bot", "three strengths", func(a *App) { a.push(newSetup(againstBot)) }},
	{"Two at one machine", "keys or gamepads", func(a *App) { a.push(newSetup(twoLocal)) }},
	{"Host a game", "get a code to send", func(a *App) { a.goOnline(newHostSetup(a)) }},
	{"Join a game", "enter a friend's code", func(a *App) { a.goOnline(&joinScreen{}) }},
	{"Replays", "", func(a *App) { a.push(newReplays(a)) }},
	{"Netcode demo", "see rollback at work", func(a *App) { a.report(a.ShowDemo(modes.Plan{}, match.DefaultDemoNetwork())) }},
	{"Learn the moves", "in a minute", func(a *App) { a.report(a.showLesson()) }},
	{"Settings", "", func(a *App) { a.push(&settingsScreen{relay: a.settings.Relay}) }},
}

func (m *menuScreen) run(a *App) {
	u, area := &a.ui, a.stage().Inset(pageMargin-16, 0)
	a.wants.title = "Menu"
	area.CutBottom(footerHeight)
	column := area.CutLeft(400)
	area.CutLeft(columnGap)
	m.drawDuel(a, area.Inset(0, 50))
	drawLogo(u, column.CutTop(140))

	u.Controls(&m.focus)
	for _, entry := range menuEntries {
		if u.Button(ui.Row(&column), entry.name, entry.note) {
			m.close(a)
			entry.open(a)
		}
	}
	if u.Button(ui.Row(&column), "Quit", "") {
		a.quit()
	}
	a.menuFooter("")
}

// drawLogo draws the name with two echoes behind it: states rolled back from.
func drawLogo(u *ui.UI, area draw.Rect) {
	style, at := theme.Title.Sized(60), draw.Pt(area.X+4, area.Y+58)
	u.Text("BACKTRACK", at.Add(-3.5, 2.5), style.In(theme.Players[0].Fade(0.9)))
	u.Text("BACKTRACK", at.Add(3.5, -2.5), style.In(theme.Players[1].Fade(0.9)))
	u.Text("BACKTRACK", at, style)
	tagline := theme.Caption.Sized(15).In(theme.Muted)
	tagline.Tracking = 5
	u.Text("A MAZE DUEL FOR TWO", at.Add(0, 52), tagline)
}

func (m *menuScreen) drawDuel(a *App, area draw.Rect) {
	if m.duel == nil {
		var err error
		if m.duel, err = startDuel(); err != nil {
			a.Notify(sentence(err.Error()))
			return
		}
		m.scene = scene.Scene{NoShake: true}
	}
	m.scene.Update(m.duel.Status(), a.ui.Now)
	m.scene.Draw(&a.ui.Canvas, area)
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

func (m *menuScreen) close(a *App) {
	if m.duel != nil {
		a.release(m.duel)
		m.duel = nil
	}
}
