package view

import (
	"image"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
)

// A screenKeyboard lets a pad or a mouse type into any screen's field. It lies over
// the screen, which gets what a real keyboard would have given it.
type screenKeyboard struct {
	open        bool
	shifted     bool
	row, column int // of the key that a pad would press
}

const keyboardColumns = 10

// characterRows have all that a code, a relay's address or a short message needs, plain and shifted.
var characterRows = [...][2]string{
	{"1234567890", "!?'_,/()[]"},
	{"qwertyuiop", "QWERTYUIOP"},
	{"asdfghjkl-", "ASDFGHJKL-"},
	{"zxcvbnm.:@", "ZXCVBNM.:@"},
}

// A screenKey takes up some columns of its row.
type screenKey struct {
	label   string
	columns int
	means   ui.Input
}

var (
	deleteKey = screenKey{"Delete", 2, ui.Input{Key: device.KeyBackspace}}
	lastRow   = []screenKey{
		{"Shift", 2, ui.Input{Action: ui.Again}}, {"Space", 4, ui.Input{Text: " "}},
		deleteKey, {"Enter", 2, ui.Input{Action: ui.Accept, Key: device.KeyEnter}},
	}
)

const keyboardRows = len(characterRows) + 1

func (k *screenKeyboard) keysOf(row int) (keys []screenKey) {
	if row == len(characterRows) {
		return lastRow
	}
	characters := characterRows[row][0]
	if k.shifted {
		characters = characterRows[row][1]
	}
	for _, character := range characters {
		keys = append(keys, screenKey{string(character), 1, ui.Input{Text: string(character)}})
	}
	return keys
}

// chosen returns the key that a pad would press, and its first column.
func (k *screenKeyboard) chosen() (key screenKey, first int) {
	for _, key = range k.keysOf(k.row) {
		if k.column < first+key.columns {
			break
		}
		first += key.columns
	}
	return key, first
}

// translate returns what the screen is to get of an input, given that it was typing in its last pass or not.
func (k *screenKeyboard) translate(input ui.Input, typing, byPad bool) ui.Input {
	padAccepts := byPad && input.Action == ui.Accept
	switch {
	case !typing:
		return input
	case k.open && padAccepts:
		key, _ := k.chosen()
		return k.obey(key.means)
	case k.open:
		return k.obey(input)
	case padAccepts, input.Action == ui.Spell:
		*k = screenKeyboard{open: true, row: 1}
		return ui.Input{}
	}
	return input
}

func (k *screenKeyboard) obey(input ui.Input) (passedOn ui.Input) {
	key, first := k.chosen()
	switch input.Action {
	case ui.Up:
		k.row = ui.Cycle(k.row, -1, keyboardRows)
	case ui.Down:
		k.row = ui.Cycle(k.row, 1, keyboardRows)
	case ui.Left:
		k.column = ui.Cycle(first, -1, keyboardColumns)
	case ui.Right:
		k.column = ui.Cycle(first, key.columns, keyboardColumns)
	case ui.Again:
		k.shifted = !k.shifted
	case ui.Extra:
		return deleteKey.means
	case ui.Back, ui.Menu:
		k.open = false
	case ui.Accept:
		k.open = false
		return input
	default:
		if !input.Pointed { // the mouse would move the focus off the field
			return input
		}
	}
	return ui.Input{}
}

// draw comes after the screen's pass.
func (k *screenKeyboard) draw(a *App) {
	const keyHeight, gap = 46, 3
	u := &a.UI
	if k.open = k.open && u.Typing != nil; !k.open {
		return
	}
	u.Cover()
	u.Typing.Area = image.Rectangle{}
	a.Wants.Title = "Typing, " + a.Wants.Title
	area := u.Bounds()
	panel := area.CutBottom(FooterHeight + 64 + float64(keyboardRows)*keyHeight)
	a.Wants.Panel = panel.H
	u.Fill(panel, theme.Panel)
	u.Fill(panel.CutTop(1), theme.Edge)
	panel = panel.Center().Around(760, panel.H)

	// The field itself may be beneath the keys.
	style := theme.Heading.Aligned(draw.Center)
	u.Text(u.Tail(u.Typing.Text+"_", panel.W, style), panel.CutTop(60).Center(), style.In(theme.Gold))
	chosen, _ := k.chosen()
	for row := range keyboardRows {
		line := panel.CutTop(keyHeight)
		for _, key := range k.keysOf(row) {
			cell := line.CutLeft(panel.W * float64(key.columns) / keyboardColumns)
			fill, ink := theme.Raised, theme.Ink
			if hovered := u.Link(cell, key.means); litKey(a.UsedPad(), key == chosen, hovered) {
				fill, ink = theme.Accent, theme.Night
			}
			u.Round(cell.Inset(gap, gap), 8, fill)
			u.Text(key.label, cell.Center(), style.Sized(20).In(ink))
		}
	}
	a.Footer(k.hints(a)...)
}

// litKey follows whichever device is in use.
func litKey(usedPad, chosen, hovered bool) bool {
	if usedPad {
		return chosen
	}
	return hovered
}

func (k *screenKeyboard) hints(a *App) []ui.Hint {
	hide := a.Either("hide the keys", "Esc", "B")
	if a.UsedPad() {
		return []ui.Hint{ui.Press("type", "A"), ui.Press("delete", "X"), ui.Press("shift", "Y"), hide}
	}
	return []ui.Hint{hide}
}
