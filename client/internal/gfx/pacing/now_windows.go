package pacing

import (
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32       = windows.NewLazySystemDLL("kernel32.dll")
	queryCounter   = kernel32.NewProc("QueryPerformanceCounter")
	queryFrequency = kernel32.NewProc("QueryPerformanceFrequency")

	clockMu sync.Mutex
	clock   fineClock
)

// query cannot fail on any Windows that Go runs on.
func query(function *windows.LazyProc) (value int64) {
	_, _, _ = function.Call(uintptr(unsafe.Pointer(&value)))
	return value
}

// Now returns the time, finely enough to tell a frame that waited from one that
// did not. Go's own moves in steps of a millisecond or more here.
func Now() time.Time {
	clockMu.Lock()
	defer clockMu.Unlock()
	coarse := time.Now()
	seconds := float64(query(queryCounter)) / float64(query(queryFrequency))
	return clock.read(coarse, duration(seconds))
}
