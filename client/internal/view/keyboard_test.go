package view

import (
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

func TestAPadAloneTypesAName(t *testing.T) {
	p := newPlayer(t)
	p.choose(rowSettings)
	p.press(device.PadSouth)
	p.wantScreen("Typing, Settings")
	p.press(device.PadDown, device.PadNorth, device.PadSouth, device.PadNorth)              // A
	p.press(device.PadUp, device.PadLeft, device.PadSouth, device.PadSouth, device.PadWest) // p, twice, and one deleted
	p.press(device.PadUp, device.PadUp, device.PadSouth)                                    // Enter
	if p.wantScreen("Settings"); p.settings.Name != "Ap" {
		t.Errorf("the name is %q", p.settings.Name)
	}
}

func TestAMouseAloneTypesACodeAndSendsIt(t *testing.T) {
	p := newPlayer(t, func(o *Options) { o.Settings.Name = "Ann" })
	p.choose(rowJoin)
	const showKeys = 1 // after the way back
	_, links := p.ui.Targets()
	p.click(links[showKeys])
	p.wantScreen("Typing, Join a game")

	_, keys := p.ui.Targets()
	const k, seven, enter = 2*keyboardColumns + 7, 6, 4*keyboardColumns + 3
	for _, key := range []int{k, seven, enter} {
		p.click(keys[key])
	}
	p.wantScreen("Join a game")
	if s := p.screens[1].(*joinScreen); s.text != "k7" || s.problem == "" {
		t.Errorf("the field has %q, of which the screen says %q", s.text, s.problem)
	}
}

func TestAFieldKeepsSpellingAndDeletesWholeCharacters(t *testing.T) {
	const name, family = "علی\u200cرضا", "👩\u200d👩\u200d👧"
	p := newPlayer(t)
	p.choose(rowSettings)
	for _, char := range name + family {
		p.handle(device.TextEvent{Text: string(char)})
	}
	if p.tap(device.KeyBackspace); p.settings.Name != name {
		t.Errorf("the name is %+q", p.settings.Name)
	}
}
