package online

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

const (
	chatKey = device.KeyT
	maxLine = lobby.MaxLine
	// lineTime is how long the latest line stays over a match.
	lineTime = 6 * time.Second
)

// phrases are what a pad or a mouse can say at one press.
var phrases = [...]string{"Good game!", "Nice shot!", "Oops", "One more?", "One moment", "Last one", "Thanks, bye!"}

// A chatBar is where a player types a line or picks a phrase. It lies over the bottom of the screen.
type chatBar struct {
	open  bool
	focus ui.Focus // the field, then the phrases, then muting
	draft string   // outlasts the bar, which a new round closes
	heard time.Time
	typed lobby.LineID // the typed line that was last sent. It is zero once a phrase follows, or the line is back
}

func (c *chatBar) show(a *view.App) {
	c.open, c.focus = true, 0
	if a.UsedPad() {
		c.focus = 1
	}
}

// openIfAsked opens the bar if the input asks, and returns the hints that say it can.
func (c *chatBar) openIfAsked(a *view.App, lobby *lobby.View) []ui.Hint {
	if !lobby.Talks {
		return nil
	}
	if a.UI.TookKey(chatKey) || a.UI.Took(ui.Extra) {
		c.show(a)
	}
	return []ui.Hint{a.Either("talk", a.KeyLabel(chatKey), "X")}
}

// chime sounds for each new line from the other player.
func (c *chatBar) chime(a *view.App, lobby *lobby.View) {
	if line, ok := latestLine(lobby); ok && line.From != lobby.Me && line.At.After(c.heard) {
		c.heard = line.At
		a.Play(sound.MenuPick)
	}
}

// takeBack puts a typed line that was refused back in the field.
func (c *chatBar) takeBack(lobby *lobby.View) {
	if refused := c.typed != 0 && lobby.Unsent.ID == c.typed; refused {
		c.draft = plain.Cut(lobby.Unsent.Text+c.draft, maxLine)
		c.typed, c.open, c.focus = 0, true, 0
	}
}

// over draws a screen that gets no input, and then the bar, which gets it all.
func (c *chatBar) over(a *view.App, m *match.Online, lobby *lobby.View, screen func()) {
	u, input := &a.UI, a.UI.Input
	u.Input = ui.Input{}
	screen()
	u.Cover()
	u.Input, a.Wants.Steering, a.Wants.Title = input, false, "Talking, "+a.Wants.Title

	bounds := u.Bounds()
	bar := bounds.CutBottom(view.FooterHeight + 2*(ui.RowHeight+ui.RowGap) + 14)
	a.Wants.Panel = bar.H
	u.Fill(bar, theme.Panel)
	u.Fill(bar.CutTop(1), theme.Edge)
	bar = bar.Center().Around(draw.MinWidth-2*view.PageMargin, bar.H)
	bar.CutTop(12)

	c.moveSideways(u)
	u.Controls(&c.focus)
	field := ui.Field{Placeholder: "say something", Style: theme.Body.In(theme.Ink), Limit: maxLine}
	if u.Field(ui.Row(&bar), field, &c.draft) {
		c.typed = m.Say(c.draft)
		c.draft, c.open = "", false
	}
	c.runPhrases(u, m, lobby, ui.Row(&bar))
	a.Footer(ui.Press("choose", "Left", "Up", "Down", "Right"), a.Either("send", "Enter", "A"), a.Either("close", "Esc", "B"))
	if u.WentBack() {
		c.open = false
	}
}

// moveSideways makes the arrows follow the layout: a field above a row.
func (c *chatBar) moveSideways(u *ui.UI) {
	const cells = len(phrases) + 1
	if inField := c.focus == 0; inField {
		return
	}
	switch {
	case u.Moved(ui.Left):
		c.focus = 1 + ui.Cycle(c.focus-1, -1, cells)
	case u.Moved(ui.Right):
		c.focus = 1 + ui.Cycle(c.focus-1, 1, cells)
	case u.Moved(ui.Up):
		c.focus = 0
	}
}

func (c *chatBar) runPhrases(u *ui.UI, m *match.Online, lobby *lobby.View, row draw.Rect) {
	const gap = 8
	width, style := (row.W+gap)/float64(len(phrases)+1), theme.Heading.Sized(16).Aligned(draw.Center)
	pressed := func(text string, style draw.Style) bool {
		cell := row.CutLeft(width - gap)
		row.CutLeft(gap)
		pressed := u.Tile(cell)
		u.Text(text, cell.Center(), style)
		return pressed
	}
	for _, phrase := range phrases {
		if pressed(phrase, style) {
			m.Say(phrase)
			c.typed, c.open = 0, false
		}
	}
	if pressed(muteLabel(lobby), style.In(theme.Muted)) {
		m.Mute(!lobby.Muted)
	}
}

func muteLabel(lobby *lobby.View) string {
	if lobby.Muted {
		return "Unmute"
	}
	return "Mute"
}

func latestLine(lobby *lobby.View) (line lobby.Line, ok bool) {
	if len(lobby.Chat) == 0 {
		return line, false
	}
	return lobby.Chat[len(lobby.Chat)-1], true
}

// freshLine returns the latest line as a footer shows it, for a few seconds after it was said.
func freshLine(u *ui.UI, lobby *lobby.View) (hint ui.Hint, fresh bool) {
	const width = 1040
	line, ok := latestLine(lobby)
	if !ok || u.Now.Sub(line.At) > lineTime {
		return hint, false
	}
	return ui.Hint{Does: u.Fit(lobby.Names[line.From]+": "+line.Text, width, theme.Small), Color: theme.Players[line.From]}, true
}

// drawChat fills an area from the bottom with as many of the last lines as fit.
func drawChat(u *ui.UI, lobby *lobby.View, area draw.Rect) {
	for _, line := range slices.Backward(lobby.Chat) {
		style := theme.Small.Sized(16).In(theme.Players[line.From])
		text := lobby.Names[line.From] + ": " + line.Text
		height := float64(len(u.Wrap(text, area.W, style)))*style.LineHeight() + 1
		if height > area.H {
			return
		}
		u.Paragraph(text, area.CutBottom(height), style)
		area.CutBottom(min(4, area.H))
	}
}
