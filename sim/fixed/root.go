package fixed

import "math/bits"

// Sqrt returns the square root of n, rounded down, so less than 1/65536 too
// small. A negative n gives zero.
func (n Num) Sqrt() Num { return Num(root(uint64(max(n, 0)) << fractionBits)) }

// Len returns the length of v, rounded down. Its squares cannot overflow, as
// they would with Mul.
func (v Vec) Len() Num {
	x, y := int64(v.X), int64(v.Y)
	return Num(root(uint64(x*x) + uint64(y*y)))
}

// root returns the largest number whose square is not above square.
func root(square uint64) uint64 {
	if square == 0 {
		return 0
	}
	// From any guess that is not too small, Newton's method falls to the answer and no further.
	guess := uint64(1) << ((bits.Len64(square) + 1) / 2)
	for {
		better := (guess + square/guess) / 2
		if better >= guess {
			return guess
		}
		guess = better
	}
}
