package online

import (
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
)

func TestAMouseAloneTypesACodeAndSendsIt(t *testing.T) {
	p := viewtest.New(t, func(o *view.Options) { o.Settings.Name = "Ann" })
	p.Choose(viewtest.RowJoin)
	const showKeys = 1 // after the way back
	_, links := p.UI.Targets()
	p.Click(links[showKeys])
	p.WantScreen("Typing, Join a game")

	_, keys := p.UI.Targets()
	const keyboardColumns = 10
	const k, seven, enter = 2*keyboardColumns + 7, 6, 4*keyboardColumns + 3
	for _, key := range []int{k, seven, enter} {
		p.Click(keys[key])
	}
	p.WantScreen("Join a game")
	if s := p.Screens()[1].(*joinScreen); s.text != "k7" || s.problem == "" {
		t.Errorf("the field has %q, of which the screen says %q", s.text, s.problem)
	}
}

func TestATypoIsNamedOnTheJoinScreenAndEscapeCancelsASearch(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	code := ann.Host()
	ann.Quit()
	ann.Wait()

	bo.Choose(viewtest.RowJoin)
	bo.Tap(device.KeyW) // keys put nothing in the field, whatever the layout
	bo.Handle(device.TextEvent{Text: code[:10]})
	bo.Tap(device.KeyEnter)
	bo.WantScreen("Join a game")
	if problem := bo.Screens()[1].(*joinScreen).problem; !strings.Contains(problem, "has 9") {
		t.Errorf("the screen says %q", problem)
	}

	bo.Handle(device.TextEvent{Text: code[10:]})
	bo.Tap(device.KeyEnter)
	bo.WantScreen("Connecting")
	bo.Tap(device.KeyEscape)
	bo.WantScreen("Join a game")
	bo.Tap(device.KeyEnter)
	bo.AwaitScreen("No match")
}

func TestAPastedMessageJoinsHoweverAChatChangedIt(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	code := ann.Host()

	bo.Choose(viewtest.RowJoin)
	bo.Handle(device.PasteEvent{Text: "my code is\n" + strings.Replace(code, "-", "\u200b\u2011\r\n> ", 1) + " see you"})
	if shown := bo.Screens()[1].(*joinScreen).text; shown != code {
		t.Errorf("the field shows %q", shown)
	}
	bo.Tap(device.KeyEnter)
	bo.AwaitScreen("Room: Ann 0-0 Bo")
}
