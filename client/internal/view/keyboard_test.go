package view_test

import (
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
)

func TestAPadAloneTypesAName(t *testing.T) {
	p := viewtest.New(t)
	p.Choose(viewtest.RowSettings)
	p.Press(device.PadSouth)
	p.WantScreen("Typing, Settings")
	p.Press(device.PadDown, device.PadNorth, device.PadSouth, device.PadNorth)              // A
	p.Press(device.PadUp, device.PadLeft, device.PadSouth, device.PadSouth, device.PadWest) // p, twice, and one deleted
	p.Press(device.PadUp, device.PadUp, device.PadSouth)                                    // Enter
	if p.WantScreen("Settings"); p.Settings.Name != "Ap" {
		t.Errorf("the name is %q", p.Settings.Name)
	}
}

func TestAFieldKeepsSpellingAndDeletesWholeCharacters(t *testing.T) {
	const name, family = "علی\u200cرضا", "👩\u200d👩\u200d👧"
	p := viewtest.New(t)
	p.Choose(viewtest.RowSettings)
	for _, char := range name + family {
		p.Handle(device.TextEvent{Text: string(char)})
	}
	if p.Tap(device.KeyBackspace); p.Settings.Name != name {
		t.Errorf("the name is %+q", p.Settings.Name)
	}
}
