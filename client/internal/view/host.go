package view

import (
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
)

// A reach is how far away a guest may be.
type reach uint8

const (
	reachLAN reach = iota
	reachInternet
	reachRelay // offered only when a relay is set
)

var reaches = [...]struct{ name, note string }{
	reachLAN: {"This network", "For a friend on this computer or on the same Wi-Fi. Nothing beyond your network is contacted."},
	reachInternet: {"Internet", "For a friend anywhere, by a code of 15 characters. The game asks your router for a way in, " +
		"and leaves your address, sealed, on BitTorrent's DHT and a public mailbox server."},
	reachRelay: {"Relay", "For a friend anywhere, behind any router. The relay in your settings introduces you, " +
		"and carries the match if it must."},
}

// hostScreen prepares an online match. Nothing is sent until the game is created.
type hostScreen struct {
	focus  ui.Focus
	reach  reach
	choice matchChoice
}

func newHostSetup(a *App) screen {
	if a.settings.Relay != "" || a.options.Online.RelayOnly {
		return &hostScreen{reach: reachRelay}
	}
	return &hostScreen{}
}

func (s *hostScreen) run(a *App) {
	u, offered := &a.ui, len(reaches)
	if a.settings.Relay == "" {
		offered--
	}
	column, picture := columns(a.page("Host a game", "You get a code to send to your friend."))
	u.Controls(&s.focus)
	create := u.Button(ui.Row(&column), "Create the game", "")
	if step := u.Choice(ui.Row(&column), "Reach", reaches[s.reach].name); !a.options.Online.RelayOnly {
		s.reach = ui.Cycle(s.reach, step, offered) // any other would show the address that was to be hidden
	}
	s.choice.run(a, &column, picture)
	notes := column.Inset(4, 6)
	notes.CutTop(u.Paragraph(reaches[s.reach].note, notes, theme.Body) + 14)
	u.Paragraph(modeOf(s.choice.plan).note, notes, theme.Body)
	a.menuFooter("back", changeHint)

	switch {
	case create:
		config := a.onlineConfig()
		config.Wish, config.Internet = s.choice.plan.Wish(), s.reach == reachInternet
		if s.reach != reachRelay {
			config.Relay = ""
		}
		a.ShowOnline(match.Host(config))
	case u.WentBack():
		a.pop()
	}
}

// onlineConfig returns what every online match from the menu starts from.
func (a *App) onlineConfig() match.OnlineConfig {
	config := a.options.Online
	config.Player = a.person()
	config.Lobby, config.Stay = true, true
	config.Relay, config.Delay, config.Replays = a.settings.Relay, a.settings.Delay.Rollback(), a.options.Replays
	return config
}
