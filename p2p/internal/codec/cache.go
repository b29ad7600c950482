package codec

import (
	"reflect"
	"sync"
	"sync/atomic"
)

// Cache keeps the codec of each type that it is asked for. It is safe for concurrent use.
type Cache struct {
	// Name is what errors call a whole value.
	Name string

	all sync.Map // of reflect.Type to *compiled
	// first spares a program with one game, as most are, the look-up.
	first atomic.Pointer[compiled]
}

type compiled struct {
	t     reflect.Type
	codec *Codec
	err   error
}

// Of returns the codec for t, or an error that names what it cannot carry.
func (c *Cache) Of(t reflect.Type) (*Codec, error) {
	found := c.first.Load()
	if found == nil || found.t != t {
		found = c.find(t)
		c.first.CompareAndSwap(nil, found)
	}
	return found.codec, found.err
}

func (c *Cache) find(t reflect.Type) *compiled {
	found, ok := c.all.Load(t)
	if !ok {
		codec, err := compiler{}.compile(t, c.Name)
		found, _ = c.all.LoadOrStore(t, &compiled{t, codec, err})
	}
	return found.(*compiled)
}

// States has the codecs of games' states.
var States = Cache{Name: "state"}
