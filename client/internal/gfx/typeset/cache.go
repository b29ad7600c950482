package typeset

import (
	"sync/atomic"
	"time"
)

const (
	// patience is longer than a line takes once its font is loaded, so typing does not flicker.
	patience = time.Millisecond
	// maxLines is several screens of them.
	maxLines = 256
	// maxOrders bounds the goroutines that wait for a font to load.
	maxOrders = 8
)

// A Cache hands out lines, which are set on other goroutines. Its zero value is ready to use.
type Cache struct {
	// Patient makes it wait for each line, for pictures that nobody is watching being drawn.
	Patient bool

	orders  map[string]*order
	pending atomic.Int32
}

type order struct {
	line atomic.Pointer[Line]
	done chan struct{}
}

// Line returns text as set in the system's fonts, or nil if it is not yet set or cannot be.
func (c *Cache) Line(text string) *Line {
	if o, placed := c.orders[text]; placed {
		return o.line.Load()
	}
	if indexDir.Load() == nil || c.pending.Load() >= maxOrders {
		return nil
	}
	o := c.place(text)
	var giveUp <-chan time.Time
	if !c.Patient {
		giveUp = time.After(patience)
	}
	select {
	case <-o.done:
	case <-giveUp:
	}
	return o.line.Load()
}

func (c *Cache) place(text string) *order {
	if c.orders == nil || len(c.orders) >= maxLines {
		c.orders = map[string]*order{}
	}
	o := &order{done: make(chan struct{})}
	c.orders[text] = o
	c.pending.Add(1)
	go func() {
		o.line.Store(setInSystem(text))
		c.pending.Add(-1)
		close(o.done)
	}()
	return o
}
