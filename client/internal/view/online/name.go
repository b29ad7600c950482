package online

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// nameScreen asks for a name: on the way to the first game online, or from a room.
type nameScreen struct {
	focus     ui.Focus
	typed     string
	suggested string // is taken if nothing is typed, which spares a pad the spelling
	named     func() // is called once the settings have the name
}

var (
	nameStarts = [...]string{"Swift", "Sly", "Bold", "Quiet", "Lucky", "Brisk", "Wily", "Keen"}
	nameEnds   = [...]string{"Otter", "Fox", "Moth", "Heron", "Lynx", "Newt", "Wren", "Hare"}
)

// openNamed opens a screen, once the player has a name for others to see.
func openNamed(a *view.App, next view.Screen) {
	if a.Settings.Name != "" {
		a.Push(next)
		return
	}
	a.Push(&nameScreen{suggested: randomName(), named: func() { a.Push(next) }})
}

// askToRename is for a player in a lobby.
func askToRename(a *view.App, m *match.Online) {
	lobby := &m.Status().Lobby
	openOverLobby(a, m, &nameScreen{suggested: lobby.Names[lobby.Me], named: func() { m.Rename(a.Settings.Name) }})
}

func randomName() string {
	return nameStarts[rand.IntN(len(nameStarts))] + " " + nameEnds[rand.IntN(len(nameEnds))]
}

func (s *nameScreen) Run(a *view.App) {
	u := &a.UI
	column, _ := view.Columns(a.Page("Your name", "The other player sees it, and your replays have it. You can change it at any time."))
	field := ui.Field{Placeholder: s.suggested, Style: theme.Heading.Sized(30).In(theme.Gold), Limit: plain.MaxName}
	u.Controls(&s.focus)
	entered := u.Field(column.CutTop(80), field, &s.typed)
	column.CutTop(2 * ui.RowGap)
	name := plain.Name(s.typed, s.suggested)
	pressed := u.Button(ui.Row(&column), "Go on", "as "+name)
	a.MenuFooter("back")

	switch {
	case entered || pressed:
		a.Settings.Name = name
		a.SaveSettings()
		a.Pop()
		s.named()
	case u.WentBack():
		a.Pop()
	}
}
