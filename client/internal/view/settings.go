package view

import (
	"fmt"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// maxRelayChars is the longest host name, with a port.
const maxRelayChars = 260

// settingsScreen changes the settings, and saves them when it is left.
type settingsScreen struct {
	focus ui.Focus
	relay string // as it was, to go back to if what is typed is no address
}

// settingsHelp explains each control of the settings screen, in order.
var settingsHelp = [...]struct{ title, text string }{
	{"Name", "What the other player sees, and what your replays call you."},
	{"Volume", "How loud shots, hits and the countdown are."},
	{"Screen shake", "Hits nudge the maze a little. Turn it off if you prefer a still picture."},
	{"Full screen", "F11 switches it too, on any screen."},
	{"Input delay", "Online, your moves can wait a few sixtieths of a second so that they reach the other player in time. " +
		"More delay means fewer corrections; less feels quicker. Auto follows the connection."},
	{"Relay", "A server that introduces players and carries the match when their routers will not. " +
		"If you and your friend name the same one, a short code works anywhere. There is no public relay: anyone can run backtrack-relay."},
	{"Keys", "Choose the keys for each player. Gamepads need no set-up: plug one in at any time. " +
		"Low latency is here too: turn it off if the picture stutters."},
}

func (s *settingsScreen) run(a *App) {
	u, now := &a.ui, &a.settings
	subtitle := "Changes are kept when you go back."
	if a.options.Save == nil {
		subtitle = "The settings file cannot be used, so changes last only until you quit."
	}
	column, side := columns(a.page("Settings", subtitle))
	typed := theme.Body.In(theme.Ink)

	u.Controls(&s.focus)
	u.Field(ui.Row(&column), ui.Field{Label: "Name", Placeholder: "type your name", Style: typed, Limit: plain.MaxName}, &now.Name)
	a.volumeChoice(ui.Row(&column))
	if u.Choice(ui.Row(&column), "Screen shake", onOff(now.Shake)) != 0 {
		now.Shake = !now.Shake
	}
	if u.Choice(ui.Row(&column), "Full screen", onOff(now.Fullscreen)) != 0 {
		a.setFullscreen(!now.Fullscreen)
	}
	a.delayChoice(ui.Row(&column))
	u.Field(ui.Row(&column), ui.Field{Label: "Relay", Placeholder: "none", Style: typed, Limit: maxRelayChars}, &now.Relay)
	now.Relay = strings.TrimSpace(now.Relay)
	if u.Button(ui.Row(&column), "Keys", "") {
		a.push(&keysScreen{})
	}

	help, card := settingsHelp[s.focus], side.CutTop(230)
	u.Card(card)
	card = card.Inset(28, 22)
	u.Text(help.title, draw.Pt(card.X, card.CutTop(44).Y+16), theme.Heading)
	u.Paragraph(help.text, card, theme.Body)
	if err := settings.CheckRelay(now.Relay); err != nil {
		u.Paragraph(sentence(err.Error()), side.Inset(28, 20), theme.Body.In(theme.Bad))
	}
	a.menuFooter("back", changeHint)
	if u.WentBack() {
		a.pop()
	}
}

func (s *settingsScreen) close(a *App) {
	a.settings.Name = plain.Name(a.settings.Name, "")
	if err := settings.CheckRelay(a.settings.Relay); err != nil {
		a.settings.Relay = s.relay
		a.Notify("The relay was not changed: " + err.Error())
	}
	a.saveSettings()
}

func (a *App) volumeChoice(row draw.Rect) {
	const notch = 10
	volume := &a.settings.Volume
	step := a.ui.Choice(row, "Volume", fmt.Sprintf("%d%%", *volume))
	*volume = max(0, min(settings.MaxVolume, *volume+settings.Volume(step*notch)))
}

// delayChoice reports whether the delay was changed.
func (a *App) delayChoice(row draw.Rect) bool {
	delay := &a.settings.Delay
	step := a.ui.Choice(row, "Input delay", delayName(*delay))
	*delay = settings.AutoDelay + ui.Cycle(*delay-settings.AutoDelay, step, int(settings.MaxDelay-settings.AutoDelay)+1)
	return step != 0
}

func delayName(d settings.Delay) string {
	switch d {
	case settings.AutoDelay:
		return "Auto"
	case 1:
		return "1 tick"
	}
	return d.String() + " ticks"
}

func (a *App) keySets() [2]*settings.Keys {
	return [2]*settings.Keys{&a.settings.Player1, &a.settings.Player2}
}

// keysScreen rebinds keys.
type keysScreen struct {
	focus   ui.Focus
	waiting *device.Key // the binding that the next key press replaces
}

func (s *keysScreen) run(a *App) {
	u := &a.ui
	page := a.page("Keys", "When you play alone, both sets steer you.")
	if s.waiting != nil {
		s.listen(a)
	}
	// The two columns are one list, so left and right jump by a column's length.
	const perColumn = bindingCount
	sideways := u.Took(ui.Left) || u.Took(ui.Right)
	if inAColumn := s.focus < 2*perColumn; sideways && inAColumn {
		s.focus = (s.focus + perColumn) % (2 * perColumn)
	}
	const rowHeight, rowGap = 42, 6
	last := page.CutBottom(ui.RowHeight)
	width := (page.W - columnGap) / 2
	u.Controls(&s.focus)
	for seat, keys := range a.keySets() {
		column := page.CutLeft(width)
		page.CutLeft(columnGap)
		head := column.CutTop(48)
		drawTank(u, seat, draw.Pt(head.X+16, head.Y+18), 13)
		u.Text(fmt.Sprintf("Player %d", seat+1), draw.Pt(head.X+50, head.Y+18), theme.Heading.In(theme.Players[seat]))
		for _, b := range bindings(keys) {
			label := a.keyLabel(*b.key)
			if s.waiting == b.key {
				label = "press a key…"
			}
			if u.Button(column.CutTop(rowHeight+rowGap).Inset(0, rowGap/2), b.name, label) {
				s.waiting = b.key
			}
		}
	}
	if u.Button(last.CutLeft(width), "Restore the usual keys", "") {
		a.settings.Player1, a.settings.Player2 = settings.Default().Player1, settings.Default().Player2
	}
	if u.Button(last.CutRight(width), "Low latency, from key to screen", onOff(a.settings.LowLatency)) {
		a.settings.LowLatency = !a.settings.LowLatency
	}
	if s.waiting != nil {
		u.Cover()
		a.footer(ui.Hint{Does: "Press the new key", Color: theme.Gold}, a.either("keep the old one", "Esc", "B"))
		return
	}
	a.menuFooter("back")
	if u.WentBack() {
		a.pop()
	}
}

// listen takes the input as the new key. A key that is in use trades places with
// the old one, so that no key has two jobs and no job is left without a key.
func (s *keysScreen) listen(a *App) {
	pressed := a.ui.Input.Key
	if a.ui.WentBack() || a.ui.Input.Click {
		s.waiting = nil
	}
	a.ui.Input = ui.Input{}
	if s.waiting == nil || pressed == 0 {
		return
	}
	for _, keys := range a.keySets() {
		for _, b := range bindings(keys) {
			if *b.key == pressed {
				*b.key = *s.waiting
			}
		}
	}
	*s.waiting, s.waiting = pressed, nil
}

func (s *keysScreen) close(a *App) { a.controls.bind(&a.settings) }
