//go:build cgo && !nosdl

package window

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	user32 = windows.NewLazySystemDLL("user32.dll")

	setDPIContext    = user32.NewProc("SetProcessDpiAwarenessContext")
	setDPIAware      = user32.NewProc("SetProcessDPIAware")
	systemParameters = user32.NewProc("SystemParametersInfoW")
)

// succeeds calls a function that returns a BOOL, if this Windows has it.
//
//go:uintptrescapes
func succeeds(function *windows.LazyProc, args ...uintptr) bool {
	if function.Find() != nil {
		return false
	}
	result, _, _ := function.Call(args...)
	return result != 0
}

// drawAtFullResolution stops Windows from stretching the window on a scaled
// monitor. SDL can ask for that only from 2.24 on.
func drawAtFullResolution() {
	const perMonitorV2 = ^uintptr(3) // -4
	if !succeeds(setDPIContext, perMonitorV2) {
		succeeds(setDPIAware)
	}
}

// A keyAid is an accessibility feature that a way of pressing Shift offers to turn on.
type keyAid struct {
	get, set uintptr // the actions of SystemParametersInfo
	size     uint32  // of its structure, in bytes
}

var keyAids = [...]keyAid{
	{get: 0x3a, set: 0x3b, size: 8},  // Sticky Keys: five taps
	{get: 0x32, set: 0x33, size: 24}, // Filter Keys: the right one, held for eight seconds
}

// keyAidSettings is FILTERKEYS, whose start is STICKYKEYS.
type keyAidSettings struct {
	size, flags uint32
	timings     [4]uint32
}

const keyAidOn, keyAidShortcut = 0x1, 0x4

func (a keyAid) read() (settings keyAidSettings, ok bool) {
	settings.size = a.size
	ok = succeeds(systemParameters, a.get, uintptr(a.size), uintptr(unsafe.Pointer(&settings)), 0)
	return settings, ok
}

// write lasts for this sign-in only: nothing goes into the user's profile.
func (a keyAid) write(settings keyAidSettings) bool {
	return succeeds(systemParameters, a.set, uintptr(a.size), uintptr(unsafe.Pointer(&settings)), 0)
}

// shiftShortcuts says which of the keyAids' shortcuts the game has turned off.
type shiftShortcuts [len(keyAids)]bool

// suspend turns the shortcuts off, since Shift is the aim key. A feature that is in use is not touched.
func (s *shiftShortcuts) suspend() {
	for i, aid := range keyAids {
		if settings, ok := aid.read(); ok && settings.flags&(keyAidOn|keyAidShortcut) == keyAidShortcut {
			settings.flags &^= keyAidShortcut
			s[i] = aid.write(settings)
		}
	}
}

// restore turns on again those that suspend turned off.
func (s *shiftShortcuts) restore() {
	for i, aid := range keyAids {
		if settings, ok := aid.read(); ok && s[i] {
			settings.flags |= keyAidShortcut
			s[i] = !aid.write(settings)
		}
	}
}
