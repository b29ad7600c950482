package view

import (
	"errors"
	"image"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/settings"
)

// The rows of the menu.
const (
	rowBot = iota
	rowTwo
	rowHost
	rowJoin
	rowReplays
	rowDemo
	rowLesson
	rowSettings
)

func TestAGamepadAloneGetsFromTheMenuToARematchAndItsReplay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t, func(o *Options) { o.Replays.Dir = t.TempDir() })
		press := func(buttons ...device.Button) {
			p.press(buttons...)
			synctest.Wait()
		}
		press(device.PadSouth, device.PadDown, device.PadRight, device.PadUp, device.PadSouth)
		p.wantScreen("Round 1: Player 1 0-0 Hard bot")
		time.Sleep(10 * time.Minute)
		p.wantScreen("Result: Player 1 0-5 Hard bot")
		press(device.PadSouth) // still firing
		p.wantScreen("Result")
		time.Sleep(guardTime)
		press(device.PadNorth)
		p.wantScreen("Round 1")

		press(device.PadStart, device.PadUp, device.PadSouth, device.PadEast)
		p.wantScreen("Menu")
		p.choose(rowReplays)
		p.choose(1)
		p.wantScreen("Replay, Round 1")
		p.tap(device.KeyEnd)
		synctest.Wait()
		p.wantScreen("Replay, Round 5: Player 1 0-5 Hard bot")
	})
}

func TestAPauseThatCameTooLateDoesNotCoverTheRematch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlayer(t)
		p.choose(rowBot)
		p.choose(0)
		time.Sleep(time.Hour)
		screen := p.screens[2].(*offlineScreen)
		screen.pause.open = true
		p.wantScreen("Result")
		p.tap(device.KeyR)
		synctest.Wait()
		if p.wantScreen("Round 1"); screen.pause.open {
			t.Error("the rematch runs behind a card that says Paused")
		}
	})
}

func TestTheMouseWorksTheMenuInAnyWindow(t *testing.T) {
	for size, settingsRow := range map[image.Point]image.Point{{1280, 720}: {200, 570}, {640, 1000}: {100, 605}} {
		p := newPlayer(t)
		p.window.size = size
		p.handle(device.PointerEvent{At: settingsRow, Click: true})
		p.wantScreen("Settings")
	}
}

func TestSettingsAreSavedOnLeavingAndKeysTradePlaces(t *testing.T) {
	var saved []settings.Settings
	p := newPlayer(t, func(o *Options) {
		o.Save = func(_, s settings.Settings) error { saved = append(saved, s); return nil }
	})
	p.choose(rowSettings)
	p.tap(device.KeyS) // a letter, and not "down"
	p.handle(device.TextEvent{Text: "Sóley!"})
	p.tap(device.KeyBackspace, device.KeyDown, device.KeyLeft)
	p.choose(5)
	p.wantScreen("Keys")
	p.choose(4)
	p.tap(device.KeyEnter) // player 1's fire takes player 2's key
	p.choose(1)
	p.tap(device.KeyEscape) // and a rebinding is cancelled
	p.tap(device.KeyEscape, device.KeyEscape)
	p.wantScreen("Menu")

	want := settings.Default()
	want.Name, want.Volume = "Sóley", 60
	want.Player1.Fire, want.Player2.Fire = device.KeyEnter, device.KeySpace
	if len(saved) != 1 || saved[0] != want || p.controls.keys[0] != want.Player1 {
		t.Errorf("saved %+v\nwant %+v", saved, want)
	}
}

func TestNeitherABadRelayNorANameFromAFlagIsSaved(t *testing.T) {
	p := newPlayer(t, func(o *Options) {
		o.Settings.Name, o.Settings.Relay = " A name that is much too long", "relay.example.org"
		o.Save = func(_, s settings.Settings) error { t.Errorf("saved %+v", s); return nil }
	})
	p.choose(rowSettings)
	p.tap(device.KeyUp, device.KeyUp)
	p.handle(device.TextEvent{Text: ":port"})
	p.tap(device.KeyEscape)
	if p.settings.Relay != "relay.example.org" || len(p.notices.showing) != 1 {
		t.Errorf("the relay is %q, with notices %v", p.settings.Relay, p.notices.showing)
	}
}

func TestSettingsThatCannotBeSavedSaySo(t *testing.T) {
	p := newPlayer(t, func(o *Options) {
		o.Save = func(_, _ settings.Settings) error { return errors.New("settings not saved: line 3") }
	})
	p.tap(device.KeyF11)
	if got := p.notices.showing; len(got) != 1 || got[0].text != "Settings not saved: line 3" {
		t.Errorf("notices: %v", got)
	}
}
