// Package thrift lets the game trade a garbage collection for a lower peak of memory,
// at places within the library. Nothing outside this module can turn it on, so the
// library never forces a collection on another program.
package thrift

import (
	"runtime"
	"sync/atomic"
)

var enabled atomic.Bool

// Enable is for a program's main package.
func Enable() { enabled.Store(true) }

// MakeRoom comes before a large allocation, so that it can use the memory of the last.
func MakeRoom() {
	if enabled.Load() {
		runtime.GC()
	}
}
