// Package traits answers what a game may say about itself through package
// rollback's optional interfaces, with the default wherever it says nothing.
// It must never import rollback, which imports it.
package traits

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/backtrack-game/backtrack/p2p/internal/codec"
	"github.com/backtrack-game/backtrack/p2p/internal/input"
)

const (
	// SmallState is the most bytes in the encoded state of a game with no
	// Sizer. It is also all that a relay holds, and all that a message carries.
	SmallState = 16 << 10
	// LargestState is the most that a Sizer may ask for.
	LargestState = 8 << 20
)

// Game is a rollback.Game, of any state and input.
type Game interface {
	ID() (name string, version uint16)
}

type (
	copier[S any] interface{ CopyState(dst, src *S) }
	sizer         interface{ MaxEncodedState() int }
	pacer         interface{ TicksPerSecond() int }
	// automatic is a game that embeds rollback.Auto.
	automatic interface{ CheckState() error }
)

// Copy overwrites dst with src, so that changing one leaves the other alone.
type Copy[S any] func(dst, src *S)

// CopyOf returns game's CopyState, or assignment.
func CopyOf[S any](game Game) Copy[S] {
	if Copies[S](game) {
		return game.(copier[S]).CopyState
	}
	return func(dst, src *S) { *dst = *src }
}

// Clone returns a new copy of src.
func (c Copy[S]) Clone(src *S) *S {
	clone := new(S)
	c(clone, src)
	return clone
}

// MaxState returns the most bytes that game's Encode may write.
func MaxState(game Game) int {
	if s, ok := game.(sizer); ok {
		return s.MaxEncodedState()
	}
	return SmallState
}

// Large reports whether game's state may be more than a relay holds.
func Large(game Game) bool { return MaxState(game) > SmallState }

// Automatic reports whether game embeds rollback.Auto.
func Automatic(game Game) bool {
	_, ok := game.(automatic)
	return ok
}

// Copies reports whether game has a CopyState that it needs. Auto gives one to every game, flat or not.
func Copies[S any](game Game) bool {
	if Automatic(game) {
		c, err := codec.States.Of(reflect.TypeFor[S]())
		return err != nil || c.Refers()
	}
	_, ok := game.(copier[S])
	return ok
}

// Costly reports whether copies of game's state are worth being sparing with.
func Costly[S any](game Game) bool { return Copies[S](game) || Large(game) }

// CheckSize returns an error if an encoded state of size bytes is more than game allows.
func CheckSize(game Game, size int) error {
	if limit := MaxState(game); size > limit {
		return fmt.Errorf("the game's state takes %d bytes and its limit is %d; MaxEncodedState can raise that to %d", size, limit, LargestState)
	}
	return nil
}

// Check reports what game says of itself that cannot be honoured.
func Check[S, I any](game Game) error {
	problems := []error{input.Check[I](), checkOptional[S, I](game)}
	if rate := RateOf(game); rate < SlowestRate || rate > FastestRate {
		problems = append(problems, fmt.Errorf("TicksPerSecond is %d; it must be from %d to %d", rate, SlowestRate, FastestRate))
	}
	if size := MaxState(game); size < 1 || size > LargestState {
		problems = append(problems, fmt.Errorf("MaxEncodedState is %d; it must be from 1 to %d", size, LargestState))
	}
	if auto, ok := game.(automatic); ok {
		problems = append(problems, auto.CheckState(), checkValidator[S](game))
	} else if !Copies[S](game) {
		problems = append(problems, checkFlat(reflect.TypeFor[S](), "state"))
	}
	return errors.Join(problems...)
}

// checkFlat refuses a type whose copies would share memory, which would let a
// later tick change a saved one.
func checkFlat(t reflect.Type, path string) error {
	switch t.Kind() {
	case reflect.Array:
		return checkFlat(t.Elem(), path+"[]")
	case reflect.Struct:
		for field := range t.Fields() {
			if err := checkFlat(field.Type, path+"."+field.Name); err != nil {
				return err
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return fmt.Errorf("%s is a %s, which assignment cannot save; embed rollback.Auto in the game, or give it a method CopyState(dst, src *State)", path, t.Kind())
	}
	return nil
}
