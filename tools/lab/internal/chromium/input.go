package chromium

import "strings"

// namedKeys has the old number of each key that the browser itself acts on, which it goes by.
var namedKeys = map[string]int{
	"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "Space": 32, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46,
}

// SetKey presses or releases a key of a US keyboard, named as a KeyboardEvent's code, or with "Ctrl+" before that.
func (t *Tab) SetKey(name string, down bool) {
	const ctrl = 2
	code, withCtrl := strings.CutPrefix(name, "Ctrl+")
	event := Params{"type": "keyUp", "code": code, "key": code, "windowsVirtualKeyCode": namedKeys[code]}
	var typed string
	if character := strings.TrimPrefix(strings.TrimPrefix(code, "Key"), "Digit"); character != code {
		typed, event["windowsVirtualKeyCode"] = strings.ToLower(character), character[0]
	} else if code == "Space" {
		typed = " "
	}
	if typed != "" {
		event["key"] = typed
	}
	if down {
		event["type"] = "keyDown"
	}
	if withCtrl {
		event["modifiers"] = ctrl
	} else if down {
		event["text"] = typed
	}
	t.Call("Input.dispatchKeyEvent", event)
}

// Press presses and releases keys.
func (t *Tab) Press(names ...string) {
	for _, name := range names {
		t.SetKey(name, true)
		t.SetKey(name, false)
	}
}

// Type commits text to the field that has the focus, as a phone's keyboard or an input method does.
func (t *Tab) Type(text string) { t.Call("Input.insertText", Params{"text": text}) }

// A Point is a place on the 1280 by 720 units that are in the middle of any screen.
type Point struct{ X, Y float64 }

// Screen returns the screen that the tab is on.
func (t *Tab) Screen() Screen { return t.screen }

// turned reports whether the screen is an upright phone's, on which the game lies on its side.
func (s Screen) turned() bool { return s.Touch && s.Height > s.Width && s.Width <= 600 }

// stage returns the screen's size as the game lies on it, and how many CSS pixels a unit is.
func (s Screen) stage() (width, height, scale float64) {
	width, height = float64(s.Width), float64(s.Height)
	if s.turned() {
		width, height = height, width
	}
	return width, height, min(width/1280, height/720)
}

// Bottom returns the Y of the screen's lower edge.
func (t *Tab) Bottom() float64 {
	_, height, scale := t.screen.stage()
	return 360 + height/scale/2
}

// place returns where a point is on the tab's screen.
func (t *Tab) place(p Point) Params {
	width, height, scale := t.screen.stage()
	x, y := width/2+(p.X-640)*scale, height/2+(p.Y-360)*scale
	if t.screen.turned() {
		x, y = height-y, x
	}
	return Params{"x": x, "y": y}
}

func (t *Tab) mouse(kind string, at Point) {
	event := t.place(at)
	if event["type"] = kind; kind != "mouseMoved" {
		event["button"], event["clickCount"] = "left", 1
	}
	t.Call("Input.dispatchMouseEvent", event)
}

// MoveMouse moves the mouse.
func (t *Tab) MoveMouse(to Point) { t.mouse("mouseMoved", to) }

// Click taps on a touchscreen, and on any other moves the mouse and clicks.
func (t *Tab) Click(at Point) {
	if t.screen.Touch {
		t.Touch("touchStart", at)
		t.Touch("touchEnd")
		return
	}
	t.MoveMouse(at)
	t.mouse("mousePressed", at)
	t.mouse("mouseReleased", at)
}

// Touch says where all the fingers are, after a "touchStart", a "touchMove" or, with none, a "touchEnd".
func (t *Tab) Touch(kind string, fingers ...Point) {
	points := []Params{}
	for id, finger := range fingers {
		point := t.place(finger)
		point["id"] = id
		points = append(points, point)
	}
	t.Call("Input.dispatchTouchEvent", Params{"type": kind, "touchPoints": points})
}
