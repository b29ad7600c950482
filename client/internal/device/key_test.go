package device

import "testing"

func TestEveryBindableKeyIsReadBackByItsName(t *testing.T) {
	for key := range Key(KeyCount) {
		var got Key
		if err := got.UnmarshalText([]byte(key.String())); key.reserved() != (err != nil) || err == nil && got != key {
			t.Errorf("%v is read as %v, %v", key, got, err)
		}
	}
}

func TestNamesLineUpWithUSBUsages(t *testing.T) {
	for key, want := range map[Key]string{
		KeyW: "W", Key1: "1", KeySpace: "Space", KeyPeriod: "Period", KeyF11: "F11",
		KeyUp: "Up", KeyPadEnter: "KeypadEnter", KeyRightShift: "RightShift",
	} {
		if key.String() != want {
			t.Errorf("key %d is called %v, want %s", key, key, want)
		}
	}
}
