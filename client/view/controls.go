package view

import (
	"sync"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/client/settings"
	"github.com/backtrack-game/backtrack/sim"
)

// controls turn keys and pads into inputs. The window's goroutine feeds them
// events, and the match's reads them once a tick. There are two sets: each has
// its own keys and every other pad.
type controls struct {
	mu      sync.Mutex
	enabled bool
	keys    [2]settings.Keys
	down    [device.KeyCount]bool
	pads    [device.MaxPads]device.Buttons
	// tapped keeps each press until a tick has seen it, so that one which is
	// over between two ticks, or during a stall, still counts, and only once.
	tapped [2]sim.Input
}

var padInputs = [device.ButtonCount]sim.Input{
	device.PadUp: sim.Up, device.PadDown: sim.Down, device.PadLeft: sim.Left, device.PadRight: sim.Right,
	device.PadSouth: sim.Fire, device.PadRightShoulder: sim.Fire,
	device.PadWest: sim.Lock, device.PadLeftShoulder: sim.Lock,
}

// A binding is one of a player's keys.
type binding struct {
	name  string
	key   *device.Key
	input sim.Input
}

func bindings(k *settings.Keys) [6]binding {
	return [...]binding{
		{"Up", &k.Up, sim.Up}, {"Down", &k.Down, sim.Down}, {"Left", &k.Left, sim.Left}, {"Right", &k.Right, sim.Right},
		{"Fire", &k.Fire, sim.Fire}, {"Hold aim", &k.Lock, sim.Lock},
	}
}

func (c *controls) bind(s *settings.Settings) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keys = [2]settings.Keys{s.Player1, s.Player2}
}

// enable turns steering on or off. While it is off, as in a menu, input is neutral,
// but what is held is remembered: a stick that leans on says so only once. Fire is
// forgotten, because the same press may be what closes the menu.
func (c *controls) enable(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.enabled = on; on {
		return
	}
	clear(c.tapped[:])
	for _, keys := range c.keys {
		c.down[keys.Fire] = false
	}
	for pad := range c.pads {
		c.pads[pad] &^= device.Buttons(0).With(device.PadSouth).With(device.PadRightShoulder)
	}
}

func (c *controls) handle(event device.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := [2]sim.Input{c.held(0), c.held(1)}
	switch e := event.(type) {
	case device.KeyEvent:
		c.down[e.Key] = e.Down
	case device.ButtonEvent:
		if c.pads[e.Pad] &^= device.Buttons(0).With(e.Button); e.Down {
			c.pads[e.Pad] = c.pads[e.Pad].With(e.Button)
		}
	case device.PadEvent:
		c.pads[e.Pad] = 0
	case device.FocusEvent:
		// The release of a key that is held now will go to some other window.
		if !e.Focused {
			clear(c.down[:])
			clear(c.pads[:])
			clear(c.tapped[:])
		}
	}
	for set := range c.tapped {
		c.tapped[set] |= c.held(set) &^ before[set]
	}
}

func (c *controls) held(set int) (input sim.Input) {
	if !c.enabled {
		return 0
	}
	for _, b := range bindings(&c.keys[set]) {
		if c.down[*b.key] {
			input |= b.input
		}
	}
	for pad := set; pad < len(c.pads); pad += len(c.keys) {
		for button, means := range padInputs {
			if c.pads[pad].Has(device.Button(button)) {
				input |= means
			}
		}
	}
	return input
}

// alone returns a controller that every key and pad works.
func (c *controls) alone() match.Controller { return controller{c, []int{0, 1}} }

// set returns the controller of one of two people at this machine.
func (c *controls) set(set int) match.Controller { return controller{c, []int{set}} }

type controller struct {
	*controls
	sets []int
}

func (c controller) Input(*sim.State, int) (input sim.Input) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, set := range c.sets {
		input |= c.held(set) | c.tapped[set]
		c.tapped[set] = 0
	}
	return input
}
