// Package controls turns keys, pads, the mouse and thumbs into what a player intends on
// each tick. It must never draw, or keep a tick waiting.
package controls

import (
	"sync"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// Controls turn devices into intents. The window's goroutine
// feeds them events, and the match's reads them once a tick. There are two sets:
// each has its own keys and every other pad, and the first has the mouse and the thumbs.
type Controls struct {
	mu      sync.Mutex
	enabled bool
	keys    [2]settings.Keys
	down    [device.KeyCount]bool
	pads    [device.MaxPads]device.Buttons
	sticks  [device.MaxPads]fixed.Vec // the right ones; zero at rest
	mouse   mouse
	thumbs  thumbs
	// tapped keeps each press until a tick has seen it, so that one which is
	// over between two ticks, or during a stall, still counts, and only once.
	tapped [2]model.Buttons
	// seen is what the last tick got. A button that is pressed anew must be seen up first.
	seen      [2]model.Buttons
	diagonals [2]model.Diagonal
}

// padButtons gives the left shoulder a job under either rules, since classic has no dash.
var padButtons = [device.ButtonCount]model.Buttons{
	device.PadUp: model.Up, device.PadDown: model.Down, device.PadLeft: model.Left, device.PadRight: model.Right,
	device.PadSouth: model.Fire, device.PadRightShoulder: model.Fire,
	device.PadWest: model.Lock, device.PadLeftShoulder: model.Lock | model.Dash,
	device.PadEast: model.Dash, device.PadNorth: model.Backtrack,
}

// meaning returns what some of a pad's buttons do.
func meaning(pressed device.Buttons) (held model.Buttons) {
	for button, means := range padButtons {
		if pressed.Has(device.Button(button)) {
			held |= means
		}
	}
	return held
}

// Steers reports whether a pad's button has a job in a fight.
func Steers(button device.Button) bool { return padButtons[button] != 0 }

// spending are the buttons that use something up.
const spending = model.Fire | model.Dash | model.Backtrack

// A Binding is one of a player's keys.
type Binding struct {
	Name   string
	Key    *device.Key
	button model.Buttons
}

// BindingCount is how many keys a player has.
const BindingCount = 8

// Bindings lists a player's keys.
func Bindings(k *settings.Keys) [BindingCount]Binding {
	return [...]Binding{
		{"Up", &k.Up, model.Up}, {"Down", &k.Down, model.Down}, {"Left", &k.Left, model.Left}, {"Right", &k.Right, model.Right},
		{"Fire", &k.Fire, model.Fire}, {"Hold aim", &k.Lock, model.Lock},
		{"Dash", &k.Dash, model.Dash}, {"Backtrack", &k.Backtrack, model.Backtrack},
	}
}

// Bind takes both players' keys from the settings.
func (c *Controls) Bind(s *settings.Settings) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keys = [2]settings.Keys{s.Player1, s.Player2}
}

// Enable turns steering on or off. While it is off, as in a menu, input is neutral,
// but what is held is remembered: a stick that leans on says so only once. What
// spends something is forgotten, because the same press may be what closes the menu.
func (c *Controls) Enable(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.enabled = on; on {
		return
	}
	clear(c.tapped[:])
	clear(c.mouse.down[:])
	for set := range c.keys {
		for _, b := range Bindings(&c.keys[set]) {
			if b.button&spending != 0 {
				c.down[*b.Key] = false
			}
		}
	}
	for button, means := range padButtons {
		if onlySpends := means&^spending == 0; onlySpends {
			for pad := range c.pads {
				c.pads[pad] &^= device.Buttons(0).With(device.Button(button))
			}
		}
	}
}

// Handle notes what a device has done.
func (c *Controls) Handle(event device.Event) {
	c.change(func() { c.follow(event) })
}

// change notes any press that a change of the devices makes.
func (c *Controls) change(apply func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := [2]model.Buttons{c.held(0), c.held(1)}
	apply()
	for set := range c.tapped {
		c.tapped[set] |= c.held(set) &^ before[set]
	}
}

func (c *Controls) follow(event device.Event) {
	switch e := event.(type) {
	case device.KeyEvent:
		c.down[e.Key] = e.Down
		if e.Down && e.Key == c.keys[0].Fire {
			c.mouse.yield()
		}
	case device.ButtonEvent:
		if c.pads[e.Pad] &^= device.Buttons(0).With(e.Button); e.Down {
			c.pads[e.Pad] = c.pads[e.Pad].With(e.Button)
			c.mouse.yield()
		}
	case device.AimEvent:
		c.sticks[e.Pad] = along(e.X, e.Y)
	case device.PadEvent:
		c.pads[e.Pad], c.sticks[e.Pad] = 0, fixed.Vec{}
	case device.PointerEvent:
		c.mouse.move(e.At, c.enabled)
	case device.MouseEvent:
		c.mouse.press(e, c.enabled)
	case device.FocusEvent:
		// The release of a key that is held now will go to some other window.
		if !e.Focused {
			clear(c.down[:])
			clear(c.pads[:])
			clear(c.sticks[:])
			clear(c.tapped[:])
			c.mouse = mouse{}
		}
	}
}

func (c *Controls) held(set int) (held model.Buttons) {
	if !c.enabled {
		return 0
	}
	for _, b := range Bindings(&c.keys[set]) {
		if c.down[*b.Key] {
			held |= b.button
		}
	}
	for pad := set; pad < len(c.pads); pad += len(c.keys) {
		held |= meaning(c.pads[pad])
	}
	if set == 0 {
		held |= c.mouse.held() | c.thumbs.held
	}
	return held
}

// along returns the way in the world that a stick leans, whose y is downward.
func along(x, y float64) fixed.Vec {
	return fixed.Vec{X: fixed.Num(x * float64(fixed.One)), Y: fixed.Num(-y * float64(fixed.One))}
}

// PointAt says where in the world the mouse is, and reports whether it is aiming.
func (c *Controls) PointAt(place fixed.Vec) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.mouse.place = place
	return c.enabled && c.mouse.aims
}

// Alone returns a pilot that everything works.
func (c *Controls) Alone() model.Steering {
	return func() model.Intent { return c.take(0, 1) }
}

// Set returns the pilot of one of two people at this machine.
func (c *Controls) Set(set int) model.Steering {
	return func() model.Intent { return c.take(set) }
}

// take returns what some sets intend for one tick.
func (c *Controls) take(sets ...int) model.Intent {
	c.mu.Lock()
	defer c.mu.Unlock()
	intent := c.intent(sets)
	for _, set := range sets {
		c.tapped[set] &= c.seen[set]
		intent.Buttons &^= c.tapped[set]
	}
	for _, set := range sets {
		c.seen[set] = intent.Buttons
	}
	if sets[0] == 0 {
		c.thumbs.tick()
	}
	intent.Unsettled = c.diagonals[sets[0]].Follow(intent.Buttons)
	return intent
}

// Peek returns what the people who steer each seat intend now, and uses nothing up.
func (c *Controls) Peek(steered [2]bool) (intents [2]model.Intent) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for seat := range steered {
		switch {
		case steered[0] && steered[1]:
			intents[seat] = c.intent([]int{seat})
		case steered[seat]:
			intents[seat] = c.intent([]int{0, 1})
		}
	}
	return intents
}

// intent joins some sets. A stick that leans outranks the mouse.
func (c *Controls) intent(sets []int) (intent model.Intent) {
	if !c.enabled {
		return intent
	}
	if sets[0] == 0 && c.mouse.aims {
		intent.Aiming, intent.Target = model.AtPlace, c.mouse.place
	}
	if sets[0] == 0 && c.thumbs.aim != (fixed.Vec{}) {
		intent.Aiming, intent.Target = model.Along, c.thumbs.aim
	}
	for _, set := range sets {
		intent.Buttons |= c.held(set) | c.tapped[set]
		for pad := set; pad < len(c.pads); pad += len(c.keys) {
			if c.sticks[pad] != (fixed.Vec{}) {
				intent.Aiming, intent.Target = model.Along, c.sticks[pad]
			}
		}
	}
	return intent
}
