package p2p

import "time"

// Pause makes a Conn find, at its next Update, that so long has passed.
func (c *Conn[S, I]) Pause(d time.Duration) { c.frames.skipped -= d }

// Preparing reports whether a Conn has yet to open its seat.
func (c *Conn[S, I]) Preparing() bool { return c.seat.in(preparing) }
