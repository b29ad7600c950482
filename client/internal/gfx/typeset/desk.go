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

// A Desk hands out lines, which are set on other goroutines. Its zero value is ready to use.
type Desk struct {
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
func (d *Desk) Line(text string) *Line {
	if o, placed := d.orders[text]; placed {
		return o.line.Load()
	}
	if indexDir.Load() == nil || d.pending.Load() >= maxOrders {
		return nil
	}
	o := d.place(text)
	var giveUp <-chan time.Time
	if !d.Patient {
		giveUp = time.After(patience)
	}
	select {
	case <-o.done:
	case <-giveUp:
	}
	return o.line.Load()
}

func (d *Desk) place(text string) *order {
	if d.orders == nil || len(d.orders) >= maxLines {
		d.orders = map[string]*order{}
	}
	o := &order{done: make(chan struct{})}
	d.orders[text] = o
	d.pending.Add(1)
	go func() {
		o.line.Store(setInSystem(text))
		d.pending.Add(-1)
		close(o.done)
	}()
	return o
}
