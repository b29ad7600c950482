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

func TestAFieldEditsAsTheyDoEverywhere(t *testing.T) {
	type events = []device.Event
	key := func(key device.Key) device.Event { return device.KeyEvent{Key: key, Down: true} }
	text := func(text string) device.Event { return device.TextEvent{Text: text} }
	left, shift, ctrl := key(device.KeyLeft), key(device.KeyLeftShift), key(device.KeyLeftCtrl)
	for name, c := range map[string]struct {
		do           events
		want, copied string
	}{
		"a paste goes in at the caret": {events{left, left, device.PasteEvent{Text: "it \r\n"}}, "try it me", ""},
		"Home and Delete":              {events{key(device.KeyHome), key(device.KeyDelete), text("c")}, "cry me", ""},
		"select all and type":          {events{device.SelectAll, text("x")}, "x", ""},
		"select a word and cut":        {events{shift, ctrl, left, device.Cut}, "try ", "me"},
		"an arrow ends a selection":    {events{device.SelectAll, device.Copy, left, text("I ")}, "I try me", "try me"},
		"delete a word":                {events{ctrl, key(device.KeyBackspace)}, "try ", ""},
		"the limit keeps the end":      {events{left, left, text("a very long insert")}, "try a very lonme", ""},
		"an input method commits once": {events{device.ComposeEvent{Text: "yama"}, text("山")}, "try me山", ""},
		"a display edits it all":       {events{device.EditEvent{Text: "so\u202e"}}, "so\ufffd", ""},
	} {
		p := viewtest.New(t)
		p.Choose(viewtest.RowSettings)
		for _, event := range append(events{text("try me")}, c.do...) {
			p.Handle(event)
		}
		if p.Settings.Name != c.want || p.Window.Copied != c.copied {
			t.Errorf("%s: the field has %q and the clipboard %q", name, p.Settings.Name, p.Window.Copied)
		}
	}
}

func TestUnfinishedTextIsDrawnAndAClickMovesTheCaret(t *testing.T) {
	p := viewtest.New(t)
	p.Choose(viewtest.RowSettings)
	p.Handle(device.TextEvent{Text: "ab"})
	between := p.Window.Field.Caret
	p.Handle(device.TextEvent{Text: "cd"})
	end := p.Window.Field.Caret
	if p.Handle(device.ComposeEvent{Text: "yama"}); p.Window.Field.Caret.Min.X <= end.Min.X || p.Settings.Name != "abcd" {
		t.Errorf("the caret went from %v to %v, and the field has %q", end, p.Window.Field.Caret, p.Settings.Name)
	}
	p.Handle(device.ComposeEvent{})
	p.Handle(device.PointerEvent{At: between.Min, Click: true})
	if p.Handle(device.TextEvent{Text: "-"}); p.Settings.Name != "ab-cd" {
		t.Errorf("the field has %q", p.Settings.Name)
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
