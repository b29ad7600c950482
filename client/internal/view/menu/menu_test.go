package menu

import (
	"errors"
	"image"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/online"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
)

func TestAGamepadAloneGetsFromTheMenuToARematchAndItsReplay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := viewtest.New(t, func(o *view.Options) { o.Replays.Dir = t.TempDir() })
		press := func(buttons ...device.Button) {
			p.Press(buttons...)
			synctest.Wait()
		}
		press(device.PadSouth, device.PadDown, device.PadLeft, device.PadUp, device.PadSouth)
		p.WantScreen("Round 1: Player 1 0-0 Hard bot")
		time.Sleep(10 * time.Minute)
		p.WantScreen("Result: Player 1 0-5 Hard bot")
		press(device.PadSouth) // still firing
		p.WantScreen("Result")
		time.Sleep(view.GuardTime)
		press(device.PadNorth)
		p.WantScreen("Round 1")

		press(device.PadStart, device.PadUp, device.PadSouth, device.PadEast)
		p.WantScreen("Menu")
		p.Choose(viewtest.RowReplays)
		p.Choose(1)
		p.WantScreen("Replay, Round 1")
		p.Tap(device.KeyEnd)
		synctest.Wait()
		p.WantScreen("Replay, Round 5: Player 1 0-5 Hard bot")
	})
}

func TestTheMouseWorksTheMenuInAnyWindow(t *testing.T) {
	for size, settingsRow := range map[image.Point]image.Point{{1280, 720}: {200, 570}, {640, 1000}: {100, 605}} {
		p := viewtest.New(t)
		p.Window.Pixels = size
		p.Handle(device.PointerEvent{At: settingsRow, Click: true})
		p.WantScreen("Settings")
	}
}

func TestSettingsAreSavedOnLeavingAndKeysTradePlaces(t *testing.T) {
	var saved []settings.Settings
	p := viewtest.New(t, func(o *view.Options) {
		o.Save = func(_, s settings.Settings) error { saved = append(saved, s); return nil }
	})
	p.Choose(viewtest.RowSettings)
	p.Tap(device.KeyS) // a letter, and not "down"
	p.Handle(device.TextEvent{Text: "Sóley!"})
	p.Tap(device.KeyBackspace, device.KeyDown, device.KeyLeft)
	p.Choose(6)
	p.WantScreen("Keys")
	p.Choose(4)
	p.Tap(device.KeyEnter) // player 1's fire takes player 2's key
	p.Choose(1)
	p.Tap(device.KeyEscape) // and a rebinding is cancelled
	p.Tap(device.KeyEscape, device.KeyEscape)
	p.WantScreen("Menu")

	want := settings.Default()
	want.Name, want.Volume = "Sóley", 60
	want.Player1.Fire, want.Player2.Fire = device.KeyEnter, device.KeySpace
	if len(saved) != 1 || saved[0] != want {
		t.Errorf("saved %+v\nwant %+v", saved, want)
	}
	p.Controls.Enable(true)
	p.Controls.Handle(device.KeyEvent{Key: device.KeyEnter, Down: true})
	if intent := p.Controls.Set(0)(); intent.Buttons != model.Fire {
		t.Errorf("by the new key for fire, player 1 intends %+v", intent)
	}
}

func TestNeitherABadRelayNorANameFromAFlagIsSaved(t *testing.T) {
	p := viewtest.New(t, func(o *view.Options) {
		o.Settings.Name, o.Settings.Relay = " A name that is much too long", "relay.example.org"
		o.Save = func(_, s settings.Settings) error { t.Errorf("saved %+v", s); return nil }
	})
	p.Choose(viewtest.RowSettings)
	p.Tap(device.KeyUp, device.KeyUp, device.KeyUp)
	p.Handle(device.TextEvent{Text: ":port"})
	p.Tap(device.KeyEscape)
	if p.Settings.Relay != "relay.example.org" || len(p.Notices()) != 1 {
		t.Errorf("the relay is %q, with notices %v", p.Settings.Relay, p.Notices())
	}
}

func TestAWebPageThatIsTypedInSettingsGivesTheMenusGamesTheirLinks(t *testing.T) {
	for typed, want := range map[string]string{"https://example.org/duel/": "https://example.org/duel/", "no page": ""} {
		p := viewtest.New(t)
		p.Choose(viewtest.RowSettings)
		p.Tap(device.KeyUp, device.KeyUp)
		p.Handle(device.TextEvent{Text: typed})
		if p.Tap(device.KeyEscape); online.Config(p.App).Page != want {
			t.Errorf("after typing %q, the page is %q", typed, online.Config(p.App).Page)
		}
	}
}

func TestSettingsThatCannotBeSavedSaySo(t *testing.T) {
	p := viewtest.New(t, func(o *view.Options) {
		o.Save = func(_, _ settings.Settings) error { return errors.New("settings not saved: line 3") }
	})
	p.Tap(device.KeyF11)
	if got := p.Notices(); len(got) != 1 || got[0] != "Settings not saved: line 3" {
		t.Errorf("notices: %v", got)
	}
}
