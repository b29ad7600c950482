//go:build cgo && !nosdl && !windows

package window

// Only Windows needs these: see desktop_windows.go.

func drawAtFullResolution() {}

type shiftShortcuts struct{}

func (*shiftShortcuts) suspend() {}
func (*shiftShortcuts) restore() {}
