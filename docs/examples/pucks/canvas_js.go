package main

import (
	"fmt"
	"image/color"
	"math"
	"syscall/js"
	"time"

	"github.com/backtrack-game/backtrack/docs/examples/pucks/rules"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// devices are a page's canvas, speaker and keys. None of it knows of the network.
type devices struct {
	canvas, speaker js.Value
	held            map[string]int8
	frames          <-chan time.Time
}

func openDevices() (*devices, error) {
	page := js.Global()
	d := &devices{speaker: page.Get("AudioContext").New(), held: map[string]int8{}, frames: time.Tick(rollback.TickPeriod)}
	d.canvas = page.Get("document").Call("querySelector", "canvas").Call("getContext", "2d")
	for event, held := range map[string]int8{"keydown": 1, "keyup": 0} {
		page.Call("addEventListener", event, js.FuncOf(func(_ js.Value, args []js.Value) any {
			d.held[args[0].Get("code").String()] = held
			return d.speaker.Call("resume") // a page is silent until a key is pressed
		}))
	}
	return d, nil
}

func (*devices) close() {}

// awaitFrame reports whether the player wants to quit.
func (d *devices) awaitFrame() (quit bool) {
	<-d.frames
	return d.held["Escape"] != 0
}

// input returns what the two players at this machine hold.
func (d *devices) input(s *rules.State, team int) rules.Input {
	tilt := func(less, more string) int8 { return 127 * (d.held[more] - d.held[less]) }
	return rules.Input{{X: tilt("KeyA", "KeyD"), Y: tilt("KeyW", "KeyS"), Dash: d.held["ShiftLeft"] != 0}, rules.Bot(s, 2*team+1)}
}

func (d *devices) beep(hertz, milliseconds int) {
	if d.speaker.Get("state").String() != "running" {
		return
	}
	tone := d.speaker.Call("createOscillator")
	tone.Get("frequency").Set("value", hertz)
	tone.Call("connect", d.speaker.Get("destination"))
	tone.Call("start")
	tone.Call("stop", d.speaker.Get("currentTime").Float()+float64(milliseconds)/1000)
}

func (d *devices) draw(discs []disc) error {
	paint := func(c color.RGBA) { d.canvas.Set("fillStyle", fmt.Sprintf("rgb(%d %d %d)", c.R, c.G, c.B)) }
	paint(floor)
	d.canvas.Call("fillRect", 0, 0, rules.Width, rules.Height)
	for _, disc := range discs {
		paint(disc.colour)
		d.canvas.Call("beginPath")
		d.canvas.Call("arc", disc.x, disc.y, disc.radius, 0, 2*math.Pi)
		d.canvas.Call("fill")
	}
	return nil
}
