//go:build cgo && !nosdl

package main

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/docs/examples/pucks/rules"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// SDL must be called from the main thread.
func init() { runtime.LockOSThread() }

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

var colours = [...]sdl.Color{{R: 255, G: 130, B: 60}, {R: 70, G: 170, B: 255}, {R: 240, G: 240, B: 240}}

func (d *devices) draw(match view) error {
	err := errors.Join(d.renderer.SetDrawColor(18, 22, 34, 255), d.renderer.Clear())
	if now := match.State(); now != nil {
		before := match.StateAt(match.Tick() - 1)
		if before == nil {
			before = now
		}
		for i, puck := range now.Pucks {
			between := func(from, to fixed.Num) int32 {
				return int32((float64(from) + float64(to-from)*match.Fraction()) / float64(fixed.One))
			}
			from := before.Pucks[i].At
			err = errors.Join(err, d.disc(between(from.X, puck.At.X), between(from.Y, puck.At.Y), rules.Radius, colours[i/2]))
		}
		// The score comes from a state that no rollback can change.
		for team, goals := range match.StateAt(match.Confirmed()).Goals {
			for goal := range int32(min(goals, 20)) {
				err = errors.Join(err, d.disc(rules.Width/2+int32(2*team-1)*14*(goal+1), 12, 5, colours[team]))
			}
		}
	}
	d.renderer.Present()
	return err
}

func (d *devices) disc(x, y, radius int32, colour sdl.Color) error {
	var rows []sdl.Rect
	for dy := -radius; dy <= radius; dy++ {
		dx := int32(math.Sqrt(float64(radius*radius - dy*dy)))
		rows = append(rows, sdl.Rect{X: x - dx, Y: y + dy, W: 2*dx + 1, H: 1})
	}
	return errors.Join(d.renderer.SetDrawColor(colour.R, colour.G, colour.B, 255), d.renderer.FillRects(rows))
}
