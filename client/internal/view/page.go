package view

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/sim"
)

// The layout that the menus share, in units.
const (
	footerHeight = 44
	pageMargin   = 80
	columnWidth  = 440
	columnGap    = 50
)

// stage returns the middle of the canvas, which has one size in any window.
func (a *App) stage() draw.Rect { return a.ui.Bounds().Center().Around(draw.MinWidth, draw.MinHeight) }

// page draws a menu's title, and returns the room beneath it.
func (a *App) page(title, subtitle string) draw.Rect {
	u, area := &a.ui, a.stage().Inset(pageMargin, 0)
	a.wants.title = title
	head := area.CutTop(156)
	area.CutBottom(footerHeight + 24)
	drawBackLink(u, draw.Box(head.X-12, head.Y+4, 100, 38))
	u.Text(title, draw.Pt(head.X, head.Y+70), theme.Title)
	u.Text(u.Fit(subtitle, head.W, theme.Body), draw.Pt(head.X, head.Y+114), theme.Body)
	return area
}

// drawBackLink is the way off a page for a mouse.
func drawBackLink(u *ui.UI, area draw.Rect) {
	style, y := theme.Heading.Sized(16).In(theme.Muted), area.Center().Y
	if u.Link(area, ui.Input{Action: ui.Back}) {
		style.Color = theme.Accent
	}
	u.Icon(draw.Chevron, draw.Pt(area.X+18, y), 7, draw.West, style.Color)
	u.Text("Back", draw.Pt(area.X+32, y), style)
}

// columns splits a page into controls on the left and a picture on the right.
func columns(page draw.Rect) (left, right draw.Rect) {
	left = page.CutLeft(columnWidth)
	page.CutLeft(columnGap)
	return left, page
}

// footer draws hints along the bottom of the window.
func (a *App) footer(hints ...ui.Hint) {
	bounds := a.ui.Bounds()
	a.ui.Hints(draw.Pt(bounds.W/2, bounds.H-footerHeight/2), draw.Center, hints...)
}

// buttonActions are what the pad's buttons do, by the names that hints give them.
var buttonActions = map[string]ui.Action{
	"A": ui.Accept, "B": ui.Back, "X": ui.Extra, "Y": ui.Again, "Start": ui.Menu, "LB": ui.Previous, "RB": ui.Next,
}

// either names the control of whichever device was used last. A click on the hint does
// what the pad's button does, so a screen that shows its hints works with a mouse.
func (a *App) either(does, key, button string) ui.Hint {
	if a.usedPad {
		key = button
	}
	return ui.Press(does, key).Clicked(buttonActions[button])
}

// previousNext is either for [ui.Previous] and [ui.Next].
func (a *App) previousNext(does string) ui.Hint {
	keys := []string{a.keyLabel(device.KeyLeftBracket), a.keyLabel(device.KeyRightBracket)}
	if a.usedPad {
		keys = []string{"LB", "RB"}
	}
	return ui.Press(does, keys...).Clicked(ui.Previous, ui.Next)
}

// menuFooter says how a menu is worked.
func (a *App) menuFooter(back string, more ...ui.Hint) {
	hints := append([]ui.Hint{ui.Press("choose", "Up", "Down")}, more...)
	if hints = append(hints, a.either("select", "Enter", "A")); back != "" {
		hints = append(hints, a.either(back, "Esc", "B"))
	}
	a.footer(hints...)
}

var changeHint = ui.Press("change", "Left", "Right")

// keyHints says what one player's keys do, with or without the duel's moves. The aim comes last.
func (a *App) keyHints(k *settings.Keys, moves bool) []ui.Hint {
	label := a.keyLabel
	hints := []ui.Hint{ui.Press("move", label(k.Up), label(k.Left), label(k.Down), label(k.Right)), ui.Press("fire", label(k.Fire))}
	if moves {
		hints = append(hints, ui.Press("dash", label(k.Dash)), ui.Press("backtrack", label(k.Backtrack)))
	}
	return append(hints, ui.Press("hold aim", label(k.Lock)))
}

// steeringHints is keyHints for someone who plays alone, on whatever they used last.
func (a *App) steeringHints(moves bool) []ui.Hint {
	switch {
	case a.usedPad && moves:
		return []ui.Hint{
			ui.Press("move", "Stick"), ui.Press("fire", "A", "RT"), ui.Press("dash", "B", "LT"), ui.Press("backtrack", "Y"),
			ui.Press("aim", "Right stick"),
		}
	case a.usedPad:
		return []ui.Hint{ui.Press("move", "Stick"), ui.Press("fire", "A", "RT"), ui.Press("hold aim", "X", "LT")}
	}
	hints := a.keyHints(&a.settings.Player1, moves)
	if moves && a.usedMouse {
		hints[fireHint].Keys = []string{"Click"}
		hints[dashHint].Keys = append(hints[dashHint].Keys, "Right click")
		hints[len(hints)-1] = ui.Press("aim", "Mouse")
	}
	return hints
}

// The places of the duel's hints.
const (
	moveHint = iota
	fireHint
	dashHint
	backtrackHint
)

// withoutAim shortens hints for a line that has little room.
func withoutAim(hints []ui.Hint) []ui.Hint { return hints[:len(hints)-1] }

// hasMoves reports whether a match that has started has the duel's moves.
func hasMoves(frame *match.Frame) bool { return frame.ConfirmedWorld.Rules.Moves }

var shortLabels = map[string]string{
	"LeftShift": "Shift", "RightShift": "R Shift", "LeftCtrl": "Ctrl", "RightCtrl": "R Ctrl",
	"LeftAlt": "Alt", "RightAlt": "R Alt",
}

func (a *App) keyLabel(key device.Key) string {
	label := a.display.KeyLabel(key)
	if short, ok := shortLabels[label]; ok {
		return short
	}
	return label
}

// dialog returns the inside of a card in the middle of the screen. It dims what
// shows of the maze, and no more: without a GPU, dimming all would double the time of a frame.
func (a *App) dialog(width, height float64) draw.Rect {
	u := &a.ui
	card := u.Bounds().Center().Around(width, height)
	if maze := a.maze; maze.W > 0 {
		// The margins allow for shake, and for the card's round corners.
		maze, hidden := maze.Inset(-12, -4), card.Inset(16, 16)
		for _, strip := range [...]draw.Rect{
			maze.CutTop(max(0, hidden.Y-maze.Y)), maze.CutBottom(max(0, maze.Bottom()-hidden.Bottom())),
			maze.CutLeft(max(0, hidden.X-maze.X)), maze.CutRight(max(0, maze.Right()-hidden.Right())),
		} {
			u.Fill(strip, theme.Night.Fade(0.62))
		}
	}
	u.Card(card)
	return card.Inset(32, 28)
}

// clock writes a number of ticks as minutes and seconds.
func clock(ticks int32) string {
	seconds := ticks / sim.TicksPerSecond
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

func onOff(on bool) string {
	if on {
		return "On"
	}
	return "Off"
}
