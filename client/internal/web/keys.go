package web

import (
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

// keyCodes has each key by the name that a KeyboardEvent's code gives its place.
var keyCodes = func() map[string]device.Key {
	codes := map[string]device.Key{}
	for letter := range device.Key(26) {
		codes["Key"+string(rune('A'+letter))] = device.KeyA + letter
	}
	for first, run := range map[device.Key]string{
		device.Key1: "Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 Digit0 " +
			"Enter Escape Backspace Tab Space Minus Equal BracketLeft BracketRight Backslash IntlHash " +
			"Semicolon Quote Backquote Comma Period Slash CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 " +
			"PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown ArrowRight ArrowLeft ArrowDown ArrowUp " +
			"NumLock NumpadDivide NumpadMultiply NumpadSubtract NumpadAdd NumpadEnter " +
			"Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 Numpad0 NumpadDecimal IntlBackslash",
		device.KeyLeftCtrl: "ControlLeft ShiftLeft AltLeft MetaLeft ControlRight ShiftRight AltRight MetaRight",
	} {
		for i, code := range strings.Fields(run) {
			codes[code] = first + device.Key(i)
		}
	}
	return codes
}()
