package web

import (
	"testing"
)

func TestABrowsersKeysAreInTheSamePlacesAsAWindows(t *testing.T) {
	for code, want := range map[string]string{
		"KeyA": "A", "KeyZ": "Z", "Digit0": "0", "Quote": "Apostrophe", "Slash": "Slash", "F12": "F12", "ArrowUp": "Up",
		"NumpadEnter": "KeypadEnter", "NumpadDecimal": "KeypadPeriod", "ShiftLeft": "LeftShift", "MetaRight": "RightSuper",
	} {
		if got := keyCodes[code].String(); got != want {
			t.Errorf("%s is %s, want %s", code, got, want)
		}
	}
}
