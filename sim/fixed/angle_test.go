package fixed_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/sim/fixed"
)

// statedError is what the comments promise, in steps.
const statedError = 0.51

func float(n fixed.Num) float64 { return float64(n) / float64(fixed.One) }

func stepsOff(got fixed.Num, want float64) float64 {
	return math.Abs(float64(got) - want*float64(fixed.One))
}

func TestSineAndCosineKeepTheirStatedErrorAndSymmetry(t *testing.T) {
	check := func(n fixed.Num) {
		sin, cos := math.Sincos(float(n))
		if stepsOff(n.Sin(), sin) > statedError || stepsOff(n.Cos(), cos) > statedError {
			t.Fatalf("at %v: %v and %v, want %v and %v", n, n.Sin(), n.Cos(), sin, cos)
		}
		symmetric := (-n).Sin() == -n.Sin() && (-n).Cos() == n.Cos()
		if n > 0 && !symmetric {
			t.Fatalf("%v and its negative are not mirror images", n)
		}
	}
	for n := range 2*fixed.Pi + 2 {
		check(n)
	}
	for n := int64(math.MinInt32); n <= math.MaxInt32; n += 13107 {
		check(fixed.Num(n))
	}
	check(math.MaxInt32)
}

func TestAtan2KeepsItsStatedError(t *testing.T) {
	check := func(t interface{ Fatalf(string, ...any) }, y, x fixed.Num) {
		if got, want := fixed.Atan2(y, x), math.Atan2(float(y), float(x)); stepsOff(got, want) > statedError || got.Abs() > fixed.Pi {
			t.Fatalf("at (%v, %v): %v, want %v", x, y, got, want)
		}
	}
	edges := []fixed.Num{math.MinInt32, -fixed.One, -1, 0, 1, fixed.One, math.MaxInt32}
	for _, y := range edges {
		for _, x := range edges {
			check(t, y, x)
		}
	}
	for angle := -fixed.Pi; angle <= fixed.Pi; angle++ {
		check(t, angle.Sin()*999, angle.Cos()*1000)
	}
	rapid.Check(t, func(t *rapid.T) { check(t, drawNum(t, "y"), drawNum(t, "x")) })
}

func TestRootsAreRoundedDown(t *testing.T) {
	isRoot := func(root fixed.Num, square uint64) bool {
		r := uint64(uint32(root))
		return r*r <= square && square < (r+1)*(r+1)
	}
	for n := int64(0); n <= math.MaxInt32; n += 1 + n/4096 {
		if got := fixed.Num(n).Sqrt(); !isRoot(got, uint64(n)<<16) {
			t.Fatalf("the root of %v is %v", fixed.Num(n), got)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		v := fixed.Vec{X: drawNum(t, "x"), Y: drawNum(t, "y")}
		if x, y := int64(v.X), int64(v.Y); !isRoot(v.Len(), uint64(x*x)+uint64(y*y)) {
			t.Errorf("the length of %v is %v", v, v.Len())
		}
	})
	if got := (-fixed.One).Sqrt(); got != 0 {
		t.Errorf("the root of -1 is %v", got)
	}
}
