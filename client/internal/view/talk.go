package view

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	evening "github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

const (
	talkKey = device.KeyT
	// lineTime is how long the latest line stays over a match.
	lineTime = 6 * time.Second
)

// phrases are what a pad or a mouse can say at one press.
var phrases = [...]string{"Good game!", "Nice shot!", "Oops", "One more?", "One moment", "Last one", "Thanks, bye!"}

// A talkBar is where a player types a line or picks a phrase. It lies over the bottom of the screen.
type talkBar struct {
	open  bool
	focus ui.Focus // the field, then the phrases, then muting
	draft string   // outlasts the bar, which a new round closes
	heard time.Time
	typed match.LineID // the typed line that was last sent. It is zero once a phrase follows, or the line is back
}

func (t *talkBar) show(a *App) {
	t.open, t.focus = true, 0
	if a.usedPad {
		t.focus = 1
	}
}

// offer opens the bar if the input asks, and returns the hints that say it can.
func (t *talkBar) offer(a *App, room *match.Evening) []ui.Hint {
	if !room.Talks {
		return nil
	}
	if a.ui.TookKey(talkKey) || a.ui.Took(ui.Extra) {
		t.show(a)
	}
	return []ui.Hint{a.either("talk", a.keyLabel(talkKey), "X")}
}

// chime sounds for each new line from the other player.
func (t *talkBar) chime(a *App, room *match.Evening) {
	if line, ok := latestLine(room); ok && line.From != room.Me && line.At.After(t.heard) {
		t.heard = line.At
		a.play(sound.MenuPick)
	}
}

// takeBack puts a typed line that was refused back in the field.
func (t *talkBar) takeBack(room *match.Evening) {
	if refused := t.typed != 0 && room.Unsent.ID == t.typed; refused {
		t.draft = plain.Cut(room.Unsent.Text+t.draft, evening.MaxLine)
		t.typed, t.open, t.focus = 0, true, 0
	}
}

// over draws a screen that gets no input, and then the bar, which gets it all.
func (t *talkBar) over(a *App, m *match.Online, room *match.Evening, screen func()) {
	u, input := &a.ui, a.ui.Input
	u.Input = ui.Input{}
	screen()
	u.Cover()
	u.Input, a.wants.steering, a.wants.title = input, false, "Talking, "+a.wants.title

	bounds := u.Bounds()
	bar := bounds.CutBottom(footerHeight + 2*(ui.RowHeight+ui.RowGap) + 14)
	a.wants.panel = bar.H
	u.Fill(bar, theme.Panel)
	u.Fill(bar.CutTop(1), theme.Edge)
	bar = bar.Center().Around(draw.MinWidth-2*pageMargin, bar.H)
	bar.CutTop(12)

	t.moveSideways(u)
	u.Controls(&t.focus)
	field := ui.Field{Placeholder: "say something", Style: theme.Body.In(theme.Ink), Limit: evening.MaxLine}
	if u.Field(ui.Row(&bar), field, &t.draft) {
		t.typed = m.Say(t.draft)
		t.draft, t.open = "", false
	}
	t.runPhrases(u, m, room, ui.Row(&bar))
	a.footer(ui.Press("choose", "Left", "Up", "Down", "Right"), a.either("send", "Enter", "A"), a.either("close", "Esc", "B"))
	if u.WentBack() {
		t.open = false
	}
}

// moveSideways makes the arrows follow the layout: a field above a row.
func (t *talkBar) moveSideways(u *ui.UI) {
	const cells = len(phrases) + 1
	if inField := t.focus == 0; inField {
		return
	}
	switch {
	case u.Moved(ui.Left):
		t.focus = 1 + ui.Cycle(t.focus-1, -1, cells)
	case u.Moved(ui.Right):
		t.focus = 1 + ui.Cycle(t.focus-1, 1, cells)
	case u.Moved(ui.Up):
		t.focus = 0
	}
}

func (t *talkBar) runPhrases(u *ui.UI, m *match.Online, room *match.Evening, row draw.Rect) {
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
			t.typed, t.open = 0, false
		}
	}
	if pressed(muteLabel(room), style.In(theme.Muted)) {
		m.Mute(!room.Muted)
	}
}

func muteLabel(room *match.Evening) string {
	if room.Muted {
		return "Unmute"
	}
	return "Mute"
}

func latestLine(room *match.Evening) (line evening.Line, ok bool) {
	if len(room.Chat) == 0 {
		return line, false
	}
	return room.Chat[len(room.Chat)-1], true
}

// freshLine returns the latest line as a footer shows it, for a few seconds after it was said.
func freshLine(u *ui.UI, room *match.Evening) (hint ui.Hint, fresh bool) {
	const width = 1040
	line, ok := latestLine(room)
	if !ok || u.Now.Sub(line.At) > lineTime {
		return hint, false
	}
	return ui.Hint{Does: u.Fit(room.Names[line.From]+": "+line.Text, width, theme.Small), Color: theme.Players[line.From]}, true
}

// drawChat fills an area from the bottom with as many of the last lines as fit.
func drawChat(u *ui.UI, room *match.Evening, area draw.Rect) {
	for _, line := range slices.Backward(room.Chat) {
		style := theme.Small.Sized(16).In(theme.Players[line.From])
		text := room.Names[line.From] + ": " + line.Text
		height := float64(len(u.Wrap(text, area.W, style)))*style.LineHeight() + 1
		if height > area.H {
			return
		}
		u.Paragraph(text, area.CutBottom(height), style)
		area.CutBottom(min(4, area.H))
	}
}
