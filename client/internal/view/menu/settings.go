package menu

import (
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// maxAddressChars is the longest host name, with a port.
const maxAddressChars = 260

// settingsScreen changes the settings, and saves them when it is left.
type settingsScreen struct {
	focus  ui.Focus
	before settings.Settings // to go back to, if what is typed is no address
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
	{"Web page", "The address at which a copy of the game's web page is published. With one, a game that you host " +
		"on the internet has a link, and your friend can play in a browser."},
	{"Keys", "Choose the keys for each player. Gamepads need no set-up: plug one in at any time. " +
		"Low latency is here too: turn it off if the picture stutters."},
}

// An address is a setting that is typed, and may be wrong.
type address struct {
	name  string
	text  *string
	check func(string) error
}

func addressesIn(s *settings.Settings) []address {
	return []address{{"Relay", &s.Relay, settings.CheckRelay}, {"Web page", &s.Page, settings.CheckPage}}
}

func (s *settingsScreen) Run(a *view.App) {
	u, now := &a.UI, &a.Settings
	subtitle := "Changes are kept when you go back."
	if a.Options.Save == nil {
		subtitle = "The settings file cannot be used, so changes last only until you quit."
	}
	column, side := view.Columns(a.Page("Settings", subtitle))
	typed := theme.Body.In(theme.Ink)

	u.Controls(&s.focus)
	u.Field(ui.Row(&column), ui.Field{Label: "Name", Placeholder: "type your name", Style: typed, Limit: plain.MaxName}, &now.Name)
	a.VolumeChoice(ui.Row(&column))
	if u.Choice(ui.Row(&column), "Screen shake", view.OnOff(now.Shake)) != 0 {
		now.Shake = !now.Shake
	}
	if u.Choice(ui.Row(&column), "Full screen", view.OnOff(now.Fullscreen)) != 0 {
		a.SetFullscreen(!now.Fullscreen)
	}
	a.DelayChoice(ui.Row(&column))
	for _, address := range addressesIn(now) {
		u.Field(ui.Row(&column), ui.Field{Label: address.name, Placeholder: "none", Style: typed, Limit: maxAddressChars}, address.text)
		*address.text = strings.TrimSpace(*address.text)
	}
	if u.Button(ui.Row(&column), "Keys", "") {
		a.Push(&keysScreen{})
	}

	help, card := settingsHelp[s.focus], side.CutTop(230)
	u.Card(card)
	card = card.Inset(28, 22)
	u.Text(help.title, draw.Pt(card.X, card.CutTop(44).Y+16), theme.Heading)
	u.Paragraph(help.text, card, theme.Body)
	side = side.Inset(28, 20)
	for _, address := range addressesIn(now) {
		if err := address.check(*address.text); err != nil {
			side.CutTop(u.Paragraph(view.Sentence(err.Error()), side, theme.Body.In(theme.Bad)))
		}
	}
	a.MenuFooter("back", view.ChangeHint)
	if u.WentBack() {
		a.Pop()
	}
}

func (s *settingsScreen) Close(a *view.App) {
	a.Settings.Name = plain.Name(a.Settings.Name, "")
	for i, address := range addressesIn(&a.Settings) {
		if err := address.check(*address.text); err != nil {
			*address.text = *addressesIn(&s.before)[i].text
			a.Notify("The " + strings.ToLower(address.name) + " was not changed: " + err.Error())
		}
	}
	a.SaveSettings()
}
