//go:build !js

package clip

import "runtime"

// giveWay comes between frames: with one core, a match or its window may be waiting.
func giveWay() { runtime.Gosched() }
