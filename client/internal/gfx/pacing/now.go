//go:build !windows

package pacing

import "time"

// Now returns the time, finely enough to tell a frame that waited from one that did not.
func Now() time.Time { return time.Now() }
