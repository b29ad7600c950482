// Package ring stores the most recent values of a history, indexed by tick.
// A read never returns a value that was stored for another tick.
package ring

import "math/bits"

// Ring holds one value for each of the last ticks, as many as it was made for.
type Ring[K ~int32, V any] struct {
	slots []slot[K, V]
}

type slot[K ~int32, V any] struct {
	// mark is the tick plus one, so that a zeroed slot holds no tick.
	mark  K
	value V
}

// New returns a ring of size slots, which must be a power of two.
func New[K ~int32, V any](size int) Ring[K, V] {
	if size <= 0 || size&(size-1) != 0 {
		panic("ring: size is not a power of two")
	}
	return Ring[K, V]{slots: make([]slot[K, V], size)}
}

// At returns the value stored for tick, or nil if there is none or the ring
// has since lapped it.
func (r *Ring[K, V]) At(tick K) *V {
	s := &r.slots[int(tick)&(len(r.slots)-1)]
	if tick < 0 || s.mark != tick+1 {
		return nil
	}
	return &s.value
}

// Claim gives tick its slot and returns it for the caller to overwrite.
func (r *Ring[K, V]) Claim(tick K) *V {
	s := &r.slots[int(tick)&(len(r.slots)-1)]
	s.mark = tick + 1
	return &s.value
}

// SizeFor returns the smallest size of a ring that holds n values.
func SizeFor(n int) int { return 1 << bits.Len(uint(n-1)) }
