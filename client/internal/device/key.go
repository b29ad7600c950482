package device

import (
	"fmt"
	"strconv"
	"strings"
)

// A Key is a place on the keyboard, whatever is printed there. Its value is the
// USB HID usage, which is also SDL's scancode, and its name is what a US
// keyboard has in that place.
type Key uint16

// KeyCount bounds the values of Key.
const KeyCount = 512

// The keys that the game refers to by name.
const (
	KeyA            Key = 4
	KeyC            Key = 6
	KeyD            Key = 7
	KeyE            Key = 8
	KeyF            Key = 9
	KeyO            Key = 18
	KeyQ            Key = 20
	KeyR            Key = 21
	KeyS            Key = 22
	KeyT            Key = 23
	KeyV            Key = 25
	KeyW            Key = 26
	Key1            Key = 30
	Key2            Key = 31
	Key3            Key = 32
	Key4            Key = 33
	Key5            Key = 34
	Key6            Key = 35
	Key7            Key = 36
	Key8            Key = 37
	KeyEnter        Key = 40
	KeyEscape       Key = 41
	KeyBackspace    Key = 42
	KeyTab          Key = 43
	KeySpace        Key = 44
	KeyLeftBracket  Key = 47
	KeyRightBracket Key = 48
	KeyComma        Key = 54
	KeyPeriod       Key = 55
	KeySlash        Key = 56
	KeyF3           Key = 60
	KeyF8           Key = 65
	KeyF9           Key = 66
	KeyF11          Key = 68
	KeyHome         Key = 74
	KeyPageUp       Key = 75
	KeyDelete       Key = 76
	KeyEnd          Key = 77
	KeyPageDown     Key = 78
	KeyRight        Key = 79
	KeyLeft         Key = 80
	KeyDown         Key = 81
	KeyUp           Key = 82
	KeyPadEnter     Key = 88
	KeyLeftCtrl     Key = 224
	KeyLeftShift    Key = 225
	KeyLeftAlt      Key = 226
	KeyRightCtrl    Key = 228
	KeyRightShift   Key = 229
)

// keyNames holds the names that settings files use, so none may ever change.
var keyNames = func() (names [KeyCount]string) {
	for first, run := range map[Key]string{
		KeyA: "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 1 2 3 4 5 6 7 8 9 0 " +
			"Enter Escape Backspace Tab Space Minus Equals LeftBracket RightBracket Backslash Hash " +
			"Semicolon Apostrophe Grave Comma Period Slash CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 " +
			"PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown Right Left Down Up " +
			"NumLock KeypadDivide KeypadMultiply KeypadMinus KeypadPlus KeypadEnter " +
			"Keypad1 Keypad2 Keypad3 Keypad4 Keypad5 Keypad6 Keypad7 Keypad8 Keypad9 Keypad0 KeypadPeriod",
		KeyLeftCtrl: "LeftCtrl LeftShift LeftAlt LeftSuper RightCtrl RightShift RightAlt RightSuper",
	} {
		copy(names[first:], strings.Fields(run))
	}
	for key, name := range names {
		if name == "" {
			names[key] = "Key" + strconv.Itoa(key)
		}
	}
	return names
}()

// String returns the key's name.
func (k Key) String() string { return keyNames[k%KeyCount] }

// reserved reports whether the key has the same job on every screen, and so
// cannot steer a player.
func (k Key) reserved() bool { return k == KeyEscape || k == KeyF3 || k == KeyF11 }

// MarshalText returns the key's name.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the name of a key that can steer a player. Case and
// spaces do not matter.
func (k *Key) UnmarshalText(text []byte) error {
	wanted := strings.ReplaceAll(string(text), " ", "")
	for key, name := range keyNames {
		if !strings.EqualFold(name, wanted) {
			continue
		}
		if Key(key).reserved() {
			return fmt.Errorf("the game keeps %s for itself; choose another key", name)
		}
		*k = Key(key)
		return nil
	}
	return fmt.Errorf(`no key is called %q; use its name on a US keyboard, such as "W", "Space" or "LeftShift"`, text)
}
