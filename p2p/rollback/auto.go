package rollback

import (
	"reflect"
	"unsafe"

	"github.com/backtrack-game/backtrack/p2p/internal/codec"
)

// Auto gives a [Game] that embeds it Hash, Encode, Decode and CopyState, for a state S that is
// plain data: numbers, bools, strings, arrays, structs, slices, maps and pointers. Unexported
// fields count. The results are the same on every platform.
//
//	type Game struct{ rollback.Auto[State] }
//
// Two pointers to one thing stay so. Any other sharing, such as a pointer into a slice,
// is lost in a copy, and [SyncTest] names it. Tag a field `rollback:"shared"` if nothing
// ever changes what it leads to: copies then share it. It is still hashed and encoded, once for
// each such field, so after a Decode two of them no longer point to one thing.
//
// States come from the network. If Step could not survive every value of S, give *S a
// method Validate() error, which Decode calls.
//
// A flat state costs no allocation. Any other is allocated afresh by each copy.
type Auto[S any] struct{}

// CheckState names the first part of S that cannot be carried, such as an interface
// or a func. The library calls it before it uses a game; the other methods would panic.
func (Auto[S]) CheckState() error {
	_, err := codec.States.Of(reflect.TypeFor[S]())
	return err
}

func (Auto[S]) codec() *codec.Codec {
	c, err := codec.States.Of(reflect.TypeFor[S]())
	if err != nil {
		panic(err)
	}
	return c
}

// Hash digests the state's encoding.
func (a Auto[S]) Hash(state *S) uint64 { return a.codec().Hash(unsafe.Pointer(state)) }

// Encode appends the whole of state to dst. Maps go in a fixed order.
func (a Auto[S]) Encode(dst []byte, state *S) []byte {
	return a.codec().Append(dst, unsafe.Pointer(state))
}

// Decode accepts only what Encode could have written, and takes memory only in proportion to data.
func (a Auto[S]) Decode(state *S, data []byte) error {
	if err := a.codec().Decode(unsafe.Pointer(state), data); err != nil {
		return err
	}
	if valid, ok := any(state).(interface{ Validate() error }); ok {
		return valid.Validate()
	}
	return nil
}

// CopyState makes dst equal to src, with memory of its own.
func (a Auto[S]) CopyState(dst, src *S) {
	*dst = *src
	if c := a.codec(); c.Refers() {
		c.Detach(unsafe.Pointer(dst))
	}
}
