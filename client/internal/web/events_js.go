package web

import (
	"errors"
	"image"
	"syscall/js"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

// maxEvents is seconds of the quickest mouse. Beyond it, those that have waited longest are dropped.
const maxEvents = 4096

// Events returns what has happened, waiting at most this long for something to.
// The slice is valid until the next call.
func (t *Tab) Events(wait time.Duration) []device.Event {
	if len(t.waiting) == 0 {
		// It always sleeps, since the browser delivers nothing, not even to the match, until it does.
		select {
		case <-t.stirred:
		case <-time.After(max(wait, time.Millisecond)):
		}
	}
	t.taken, t.waiting = t.waiting, t.taken[:0]
	return t.taken
}

func (t *Tab) emit(event device.Event) {
	t.waiting = append(t.waiting[max(0, len(t.waiting)+1-maxEvents):], event)
}

// hear takes what the page sends: a kind, and its values. They are listed in main.js.
func (t *Tab) hear(_ js.Value, args []js.Value) any {
	kind, values := args[0].String(), args[1:]
	if translate, simple := simpleEvents[kind]; simple {
		t.emit(translate(values))
	} else {
		t.follow(kind, values)
	}
	select {
	case t.stirred <- struct{}{}:
	default:
	}
	return nil
}

var simpleEvents = map[string]func(v []js.Value) device.Event{
	"pointer": func(v []js.Value) device.Event { return device.PointerEvent{At: point(v), Click: v[2].Bool()} },
	"mouse": func(v []js.Value) device.Event {
		return device.MouseEvent{Button: mouseButton(v[0].Int()), Down: v[1].Bool()}
	},
	"touch": func(v []js.Value) device.Event {
		return device.TouchEvent{At: point(v), Finger: v[2].Int(), Phase: touchPhases[v[3].String()]}
	},
	"copy":       func([]js.Value) device.Event { return device.Copy },
	"paste":      func(v []js.Value) device.Event { return device.PasteEvent{Text: v[0].String()} },
	"focus":      func(v []js.Value) device.Event { return device.FocusEvent{Focused: v[0].Bool()} },
	"visible":    func(v []js.Value) device.Event { return device.VisibilityEvent{Visible: v[0].Bool()} },
	"fullscreen": func(v []js.Value) device.Event { return device.FullscreenEvent{On: v[0].Bool()} },
	"problem":    func(v []js.Value) device.Event { return device.ProblemEvent{Err: errors.New(v[0].String())} },
	"file": func(v []js.Value) device.Event {
		file := &device.File{Name: v[0].String(), Content: make([]byte, v[1].Length())}
		js.CopyBytesToGo(file.Content, v[1])
		return device.FileEvent{File: file}
	},
}

// follow is for what also changes the tab.
func (t *Tab) follow(kind string, v []js.Value) {
	switch kind {
	case "ready":
		t.becomeReady()
	case "reset":
		t.screen.forget()
		t.emit(device.VisibilityEvent{Visible: !v[0].Bool()})
	case "key":
		if key, known := keyCodes[v[0].String()]; known {
			t.emit(device.KeyEvent{Key: key, Down: v[1].Bool(), Repeat: v[2].Bool()})
		}
	case "label":
		t.labels[keyCodes[v[0].String()]] = v[1].String()
	case "edit":
		if t.field != nil {
			t.field.Text = v[0].String()
			t.emit(device.EditEvent{Text: t.field.Text})
		}
	case "plugged":
		t.pads[v[0].Int()] = device.PadState{}
		t.emit(device.PadEvent{Pad: device.Pad(v[0].Int()), Plugged: v[1].Bool()})
	case "pad":
		t.pads[v[0].Int()].Become(padState(v[1], v[2]), device.Pad(v[0].Int()), t.emit)
	}
}

func point(v []js.Value) image.Point { return image.Pt(v[0].Int(), v[1].Int()) }

var touchPhases = map[string]device.TouchPhase{
	"pointerdown": device.TouchDown, "pointermove": device.TouchMoved, "pointerup": device.TouchUp, "pointercancel": device.TouchCancelled,
}

func mouseButton(number int) device.MouseButton {
	switch number {
	case 0:
		return device.MouseLeft
	case 2:
		return device.MouseRight
	}
	return device.MouseMiddle
}

// padButtons has the number of each in the standard layout of a browser's gamepads.
var padButtons = [device.ButtonCount]int{
	device.PadSouth: 0, device.PadEast: 1, device.PadWest: 2, device.PadNorth: 3,
	device.PadLeftShoulder: 4, device.PadRightShoulder: 5, device.PadStart: 9,
	device.PadUp: 12, device.PadDown: 13, device.PadLeft: 14, device.PadRight: 15,
}

// padState reads how far each of a standard pad's buttons is pressed, and its axes. Some lack a few.
func padState(buttons, axes js.Value) device.PadState {
	read := func(values js.Value, index int) float64 {
		if index >= values.Length() {
			return 0
		}
		return values.Index(index).Float()
	}
	state := device.PadState{
		LeftX: read(axes, 0), LeftY: read(axes, 1), RightX: read(axes, 2), RightY: read(axes, 3),
		LeftTrigger: read(buttons, 6), RightTrigger: read(buttons, 7),
	}
	for button, number := range padButtons {
		if read(buttons, number) > 0.5 {
			state.Pressed = state.Pressed.With(device.Button(button))
		}
	}
	return state
}
