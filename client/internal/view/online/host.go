package online

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/chooser"
)

// A reach is how far away a guest may be.
type reach uint8

const (
	reachLAN reach = iota
	reachInternet
	reachPage // which is all that a browser can do by itself
	reachRelay
)

var reaches = [...]struct {
	setting    settings.Reach
	name, note string
}{
	reachLAN: {settings.ThisNetwork, "This network", "For a friend on this computer or on the same Wi-Fi. Nothing beyond your network is contacted."},
	reachInternet: {settings.Internet, "Internet", "For a friend anywhere. The game asks your router for a way in, " +
		"and public servers help your friend to find you. They see your address, but not your game."},
	reachPage: {settings.Internet, "Anywhere", "You get a link to send. This page's relay introduces you or, if it has none, " +
		"public servers do. Either sees your address."},
	reachRelay: {settings.ByRelay, "Relay", "For a friend anywhere, behind any router. The relay in your settings introduces you, " +
		"and carries the match if it must."},
}

// hostScreen prepares an online match. Nothing is sent until the game is created.
type hostScreen struct {
	focus  ui.Focus
	reach  reach
	choice chooser.Match
}

// OpenHost opens the screen that prepares a game to host.
func OpenHost(a *view.App) {
	openNamed(a, &hostScreen{reach: usualReach(a)})
}

func offeredReaches(a *view.App) []reach {
	offered := []reach{reachLAN, reachInternet}
	switch {
	case a.Options.Online.RelayOnly:
		return []reach{reachRelay} // any other would show the address that was to be hidden
	case a.Options.InBrowser:
		offered = []reach{reachPage}
	}
	if a.Settings.Relay != "" {
		offered = append(offered, reachRelay)
	}
	return offered
}

// usualReach is the one that was chosen last, if it can be again.
func usualReach(a *view.App) reach {
	offered, last := offeredReaches(a), a.Settings.HostOn
	return offered[max(0, slices.IndexFunc(offered, func(r reach) bool { return reaches[r].setting == last }))]
}

func (s *hostScreen) Run(a *view.App) {
	u, offered := &a.UI, offeredReaches(a)
	column, picture := view.Columns(a.Page("Host a game", "You get a code or a link to send to your friend."))
	u.Controls(&s.focus)
	create := u.Button(ui.Row(&column), "Create the game", "")
	step := u.Choice(ui.Row(&column), "Reach", reaches[s.reach].name)
	s.reach = offered[ui.Cycle(slices.Index(offered, s.reach), step, len(offered))]
	s.choice.Run(a, &column, picture)
	notes := column.Inset(4, 6)
	notes.CutTop(u.Paragraph(reaches[s.reach].note, notes, theme.Body) + 14)
	u.Paragraph(chooser.ModeOf(s.choice.Plan).Note, notes, theme.Body)
	a.MenuFooter("back", view.ChangeHint)

	switch {
	case create:
		if s.reach != usualReach(a) {
			a.Settings.HostOn = reaches[s.reach].setting
			a.SaveSettings()
		}
		config := Config(a)
		config.Wish, config.Internet = s.choice.Plan.Wish(), s.reach == reachInternet
		if s.reach != reachRelay {
			config.Relay = ""
		}
		Show(a, match.Host(config))
	case u.WentBack():
		a.Pop()
	}
}

// Config returns what every online match from the menu starts from.
func Config(a *view.App) match.OnlineConfig {
	config := a.Options.Online
	config.Player = a.Person()
	config.Lobby, config.Stay = true, true
	config.Relay, config.Delay, config.Replays = a.Settings.Relay, a.Settings.Delay.Rollback(), a.Options.Replays
	config.Page = a.Settings.Page
	return config
}
