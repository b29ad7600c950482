package view

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// nameScreen asks for a name, on the way to the first game online.
type nameScreen struct {
	focus     ui.Focus
	typed     string
	suggested string // is taken if nothing is typed, which spares a pad the spelling
	next      screen
}

var (
	nameStarts = [...]string{"Swift", "Sly", "Bold", "Quiet", "Lucky", "Brisk", "Wily", "Keen"}
	nameEnds   = [...]string{"Otter", "Fox", "Moth", "Heron", "Lynx", "Newt", "Wren", "Hare"}
)

// goOnline opens a screen, once the player has a name for others to see.
func (a *App) goOnline(next screen) {
	if a.settings.Name != "" {
		a.push(next)
		return
	}
	suggested := nameStarts[rand.IntN(len(nameStarts))] + " " + nameEnds[rand.IntN(len(nameEnds))]
	a.push(&nameScreen{suggested: suggested, next: next})
}

func (s *nameScreen) run(a *App) {
	u := &a.ui
	column, _ := columns(a.page("Your name", "The other player and any spectators see it. You can change it in Settings."))
	field := ui.Field{Placeholder: s.suggested, Style: theme.Heading.Sized(30).In(theme.Gold), Limit: plain.MaxName}
	u.Controls(&s.focus)
	entered := u.Field(column.CutTop(80), field, &s.typed)
	column.CutTop(2 * ui.RowGap)
	name := plain.Name(s.typed, s.suggested)
	pressed := u.Button(ui.Row(&column), "Go on", "as "+name)
	a.menuFooter("back")

	switch {
	case entered || pressed:
		a.settings.Name = name
		a.saveSettings()
		a.pop()
		a.push(s.next)
	case u.WentBack():
		a.pop()
	}
}
