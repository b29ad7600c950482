//go:build cgo && !nosdl

package main

import (
	"errors"
	"flag"
	"image/color"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/docs/examples/pucks/rules"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// SDL must be called from the main thread.
func init() { runtime.LockOSThread() }

var bots = flag.Bool("bots", false, "let bots play for you")

const samplesPerSecond = 22050

// devices are the window, the speaker and the controls. None of it knows of the network.
type devices struct {
	renderer *sdl.Renderer
	speaker  sdl.AudioDeviceID // zero if there is none
	pads     []*sdl.GameController
	frames   <-chan time.Time
}

func openDevices() (d *devices, err error) {
	d = &devices{frames: time.Tick(rollback.TickPeriod)}
	if err := sdl.Init(sdl.INIT_VIDEO | sdl.INIT_GAMECONTROLLER); err != nil {
		return nil, err
	}
	if _, d.renderer, err = sdl.CreateWindowAndRenderer(rules.Width, rules.Height, 0); err != nil {
		return nil, err
	}
	if sdl.InitSubSystem(sdl.INIT_AUDIO) == nil { // the game plays without sound too
		d.speaker, _ = sdl.OpenAudioDevice("", false, &sdl.AudioSpec{Freq: samplesPerSecond, Format: sdl.AUDIO_U8, Channels: 1, Samples: 256}, nil, 0)
		sdl.PauseAudioDevice(d.speaker, false)
	}
	return d, nil
}

func (*devices) close() { sdl.Quit() }

// awaitFrame reports whether the player wants to quit.
func (d *devices) awaitFrame() (quit bool) {
	<-d.frames
	for event := sdl.PollEvent(); event != nil; event = sdl.PollEvent() {
		switch event := event.(type) {
		case *sdl.QuitEvent:
			quit = true
		case *sdl.ControllerDeviceEvent:
			d.pads = slices.DeleteFunc(d.pads, func(pad *sdl.GameController) bool { return !pad.Attached() })
			if event.Type == sdl.CONTROLLERDEVICEADDED {
				d.pads = append(d.pads, sdl.GameControllerOpen(int(event.Which)))
			}
		}
	}
	return quit
}

// input returns what the two players at this machine hold.
func (d *devices) input(s *rules.State, team int) (input rules.Input) {
	for i := range input {
		switch {
		case !*bots && i < len(d.pads):
			pad := d.pads[i]
			input[i] = rules.Pad{
				X: axis(pad.Axis(sdl.CONTROLLER_AXIS_LEFTX)), Y: axis(pad.Axis(sdl.CONTROLLER_AXIS_LEFTY)),
				Dash: pad.Button(sdl.CONTROLLER_BUTTON_A) != 0,
			}
		case !*bots && i == 0:
			held := sdl.GetKeyboardState()
			tilt := func(less, more sdl.Scancode) int8 { return 127 * (int8(held[more]) - int8(held[less])) }
			input[i] = rules.Pad{X: tilt(sdl.SCANCODE_A, sdl.SCANCODE_D), Y: tilt(sdl.SCANCODE_W, sdl.SCANCODE_S), Dash: held[sdl.SCANCODE_LSHIFT] != 0}
		default:
			input[i] = rules.Bot(s, 2*team+i)
		}
	}
	return input
}

// axis keeps 15 steps each way. Every change of input is a wrong prediction, so a trembling thumb should make none.
func axis(raw int16) int8 { return int8(raw/2184) * 8 }

func (d *devices) beep(hertz, milliseconds int) {
	samples := make([]byte, samplesPerSecond*milliseconds/1000)
	for i := range samples {
		loudness := 40 * float64(len(samples)-i) / float64(len(samples))
		samples[i] = byte(128 + loudness*math.Sin(2*math.Pi*float64(hertz*i)/samplesPerSecond))
	}
	_ = sdl.QueueAudio(d.speaker, samples) // there may be no speaker
}

func (d *devices) draw(discs []disc) error {
	err := errors.Join(d.paint(floor), d.renderer.Clear())
	for _, disc := range discs {
		err = errors.Join(err, d.paint(disc.colour), d.renderer.FillRects(rowsOf(disc)))
	}
	d.renderer.Present()
	return err
}

func (d *devices) paint(c color.RGBA) error { return d.renderer.SetDrawColor(c.R, c.G, c.B, c.A) }

func rowsOf(d disc) (rows []sdl.Rect) {
	for dy := -d.radius; dy <= d.radius; dy++ {
		dx := int32(math.Sqrt(float64(d.radius*d.radius - dy*dy)))
		rows = append(rows, sdl.Rect{X: d.x - dx, Y: d.y + dy, W: 2*dx + 1, H: 1})
	}
	return rows
}
