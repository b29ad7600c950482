package view

import (
	"time"

	"github.com/backtrack-game/backtrack/client/internal/controls"
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
)

const (
	// GuardTime is how long hands must have been off the fight's controls before those work a menu.
	GuardTime = 700 * time.Millisecond
	// longestGuard lets in someone who presses again and again because nothing happens, or whose stick drifts.
	longestGuard = 3 * time.Second
)

// A fightGuard keeps the keys, buttons and clicks of a fight from working the menu that
// interrupts it: hands go on for a moment after the eyes have seen that it is over.
type fightGuard struct {
	// held are the fight's controls that are down, each as the event that will release it.
	// Those that went down in a fight, or with the guard up, are true.
	held map[device.Event]bool
	// raised is when the fight was interrupted, and stirred when one of its controls was last used.
	raised, stirred time.Time
}

func (g *fightGuard) raise(now time.Time) { g.raised, g.stirred = now, now }

func (g *fightGuard) lower() { g.raised = time.Time{} }

func (g *fightGuard) up(now time.Time) bool {
	if now.Sub(g.raised) >= longestGuard {
		return false
	}
	return len(g.held) > 0 || now.Sub(g.stirred) < GuardTime
}

// follow notes what one of the fight's controls did, and reports whether a menu must ignore it.
func (g *fightGuard) follow(c fightControl, steering bool, now time.Time) (ignore bool) {
	if ignore = g.up(now); ignore {
		g.stirred = now
	} else {
		g.lower()
	}
	switch {
	case c.echo:
		return ignore || g.held[c.release]
	case !c.down:
		delete(g.held, c.release)
	case g.held == nil:
		g.held = map[device.Event]bool{c.release: steering || ignore}
	default:
		g.held[c.release] = steering || ignore
	}
	return ignore
}

// A fightControl is one use of something that can steer a player.
type fightControl struct {
	release    device.Event // which names the control
	down, echo bool
}

func (a *App) fightControlOf(event device.Event) (c fightControl, ok bool) {
	switch e := event.(type) {
	case device.KeyEvent:
		return fightControl{device.KeyEvent{Key: e.Key}, e.Down, e.Repeat}, a.steers(e.Key)
	case device.ButtonEvent:
		return fightControl{device.ButtonEvent{Pad: e.Pad, Button: e.Button}, e.Down, false}, controls.Steers(e.Button)
	case device.MouseEvent:
		return fightControl{device.MouseEvent{Button: e.Button}, e.Down, false}, true
	}
	return c, false
}

// steers reports whether either player has a job for a key.
func (a *App) steers(key device.Key) bool {
	for _, keys := range a.KeySets() {
		for _, b := range controls.Bindings(keys) {
			if *b.Key == key {
				return true
			}
		}
	}
	return false
}

// read returns what an event means to the screen, less whatever belongs to a fight that has ended.
func (a *App) read(event device.Event) ui.Input {
	input, now, steering := a.UI.Read(event), time.Now(), a.Wants.Steering
	switch e := event.(type) {
	case device.TouchEvent:
		return a.readTouch(e, now)
	case device.FocusEvent, device.PadEvent: // releases may never come
		clear(a.guard.held)
	case device.PointerEvent:
		if !steering && a.guard.up(now) {
			return ui.Input{}
		}
	}
	control, ofTheFight := a.fightControlOf(event)
	if ofTheFight && a.guard.follow(control, steering, now) && !steering {
		return ui.Input{}
	}
	if ofTheFight && steering && input != (ui.Input{}) {
		input.FromFight = true
	}
	return input
}

// readTouch is read for a finger. One that was steering never taps, so only new taps need guarding against.
func (a *App) readTouch(e device.TouchEvent, now time.Time) ui.Input {
	input := a.touch.read(a, e)
	if !a.Wants.Steering && a.guard.up(now) {
		a.guard.stirred = now
		return ui.Input{}
	}
	return input
}

// guardAfter raises the guard if the latest pass ended a fight.
func (a *App) guardAfter() {
	wasSteering := a.UI.Aiming
	a.UI.Aiming = a.Wants.Steering
	switch {
	case a.UI.Typing != nil, a.Wants.Steering:
		a.guard.lower()
	case wasSteering:
		a.guard.raise(a.UI.Now)
	}
}

// RaiseGuard is for when something appears that the player did not ask for. The
// fight's controls then work no menu until hands have rested for [GuardTime].
func (a *App) RaiseGuard() { a.guard.raise(a.UI.Now) }

// LowerGuard lets them work a menu at once.
func (a *App) LowerGuard() { a.guard.lower() }
