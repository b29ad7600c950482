// Package fixed is Q16.16 arithmetic: numbers from -32768 to just under 32768,
// in steps of 1/65536, that give the same result on every CPU.
//
// Arithmetic rounds toward zero, and angles to the nearest step, so negating the
// operands negates the result and neither side of a mirrored match has an edge.
// A result that is out of range wraps, as Go's integers do. The package must
// never use floating point.
package fixed

import (
	"fmt"
	"strings"
)

// Num is a Q16.16 number. Add, subtract, negate and compare it with Go's
// operators, which also multiply and divide it by a whole constant.
type Num int32

const fractionBits = 16

// One is the number 1.
const One Num = 1 << fractionBits

// FromInt returns the whole number n.
func FromInt(n int) Num { return Num(n) << fractionBits }

// Mul returns n × m.
func (n Num) Mul(m Num) Num { return Num(int64(n) * int64(m) / int64(One)) }

// Div returns n ÷ m. Like integer division, it panics if m is zero.
func (n Num) Div(m Num) Num { return Num(int64(n) * int64(One) / int64(m)) }

// Abs returns n without its sign.
func (n Num) Abs() Num { return max(n, -n) }

// Sign returns -1, 0 or 1.
func (n Num) Sign() int8 { return int8(min(max(n, -1), 1)) }

// Floor returns the largest whole number that is not above n.
func (n Num) Floor() int { return int(n >> fractionBits) }

// Frac returns how far n is above its floor.
func (n Num) Frac() Num { return n & (One - 1) }

// String returns n in decimal, to at most five places. That is the fewest with
// which no two numbers print alike.
func (n Num) String() string {
	const scale = 100_000
	sign, size := "", int64(n)
	if n < 0 {
		sign, size = "-", -size
	}
	scaled := (size*scale + int64(One)/2) / int64(One)
	text := fmt.Sprintf("%s%d.%05d", sign, scaled/scale, scaled%scale)
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// Vec is a point or a velocity in the plane.
type Vec struct{ X, Y Num }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }
