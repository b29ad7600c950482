package view

import (
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/settings"
)

// This file is the line along the bottom of the window, which says what each control does.

// Footer draws hints along the bottom of the window.
func (a *App) Footer(hints ...ui.Hint) {
	bounds := a.UI.Bounds()
	a.UI.Hints(draw.Pt(bounds.W/2, bounds.H-FooterHeight/2), draw.Center, hints...)
}

// buttonActions are what the pad's buttons do, by the names that hints give them.
var buttonActions = map[string]ui.Action{
	"A": ui.Accept, "B": ui.Back, "X": ui.Extra, "Y": ui.Again, "Start": ui.Menu, "LB": ui.Previous, "RB": ui.Next,
}

// Either names the control of whichever device was used last. A click on the hint does
// what the pad's button does, so a screen that shows its hints works with a mouse or a finger.
func (a *App) Either(does, key, button string) ui.Hint {
	if a.UsedPad() {
		key = button
	}
	return ui.Press(does, key).Clicked(buttonActions[button])
}

// Shortcut returns a key's name for a button's note, or nothing for a player who is using no keyboard.
func (a *App) Shortcut(keys string) string {
	if a.UI.Device != ui.Keyboard {
		return ""
	}
	return keys
}

// PreviousNext is [App.Either] for [ui.Previous] and [ui.Next].
func (a *App) PreviousNext(does string) ui.Hint {
	keys := []string{a.KeyLabel(device.KeyLeftBracket), a.KeyLabel(device.KeyRightBracket)}
	if a.UsedPad() {
		keys = []string{"LB", "RB"}
	}
	return ui.Press(does, keys...).Clicked(ui.Previous, ui.Next)
}

// MenuFooter says how a menu is worked.
func (a *App) MenuFooter(back string, more ...ui.Hint) {
	a.ChoiceFooter(ui.Press("choose", "Up", "Down"), back, more...)
}

// ChoiceFooter is [App.MenuFooter] with another way of choosing.
func (a *App) ChoiceFooter(choose ui.Hint, back string, more ...ui.Hint) {
	hints := append([]ui.Hint{choose}, more...)
	if !a.UsedTouch() { // a finger selects what it taps
		hints = append(hints, a.Either("select", "Enter", "A"))
	}
	if back != "" {
		hints = append(hints, a.Either(back, "Esc", "B"))
	}
	a.Footer(hints...)
}

// ChangeHint is for a menu that has a choice.
var ChangeHint = ui.Press("change", "Left", "Right")

// KeyHints says what one player's keys do, with or without the duel's moves. The aim comes last.
func (a *App) KeyHints(k *settings.Keys, moves bool) []ui.Hint {
	label := a.KeyLabel
	hints := []ui.Hint{ui.Press("move", label(k.Up), label(k.Left), label(k.Down), label(k.Right)), ui.Press("fire", label(k.Fire))}
	if moves {
		hints = append(hints, ui.Press("dash", label(k.Dash)), ui.Press("backtrack", label(k.Backtrack)))
	}
	return append(hints, ui.Press("hold aim", label(k.Lock)))
}

// SteeringHints is [App.KeyHints] for someone who plays alone, on whatever they used last.
func (a *App) SteeringHints(moves bool) []ui.Hint {
	switch {
	case a.UsedPad() && moves:
		return []ui.Hint{
			ui.Press("move", "Stick"), ui.Press("fire", "A", "RT"), ui.Press("dash", "B", "LT"), ui.Press("backtrack", "Y"),
			ui.Press("aim", "Right stick"),
		}
	case a.UsedPad():
		return []ui.Hint{ui.Press("move", "Stick"), ui.Press("fire", "A", "RT"), ui.Press("hold aim", "X", "LT")}
	}
	hints := a.KeyHints(&a.Settings.Player1, moves)
	if moves && a.usedMouse {
		hints[FireHint].Keys = []string{"Click"}
		hints[DashHint].Keys = append(hints[DashHint].Keys, "Right click")
		hints[len(hints)-1] = ui.Press("aim", "Mouse")
	}
	return hints
}

// The places of the duel's hints.
const (
	MoveHint = iota
	FireHint
	DashHint
	BacktrackHint
)

// WithoutAim shortens hints for a line that has little room.
func WithoutAim(hints []ui.Hint) []ui.Hint { return hints[:len(hints)-1] }

// HasMoves reports whether a match that has started has the duel's moves.
func HasMoves(frame *match.Frame) bool { return frame.ConfirmedWorld.Rules.Moves }

var shortLabels = map[string]string{
	"LeftShift": "Shift", "RightShift": "R Shift", "LeftCtrl": "Ctrl", "RightCtrl": "R Ctrl",
	"LeftAlt": "Alt", "RightAlt": "R Alt",
	// A browser may not say what is printed on a key, and then these go by their place.
	"Minus": "-", "Equals": "=", "LeftBracket": "[", "RightBracket": "]", "Backslash": `\`, "Semicolon": ";",
	"Apostrophe": "'", "Grave": "`", "Comma": ",", "Period": ".", "Slash": "/",
}

// KeyLabel returns what is printed on a key of the player's keyboard, in short.
func (a *App) KeyLabel(key device.Key) string {
	label := a.Display.KeyLabel(key)
	if short, ok := shortLabels[label]; ok {
		return short
	}
	return label
}
