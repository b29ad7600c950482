package fixed_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/sim/fixed"
)

func drawNum(t *rapid.T, label string) fixed.Num { return fixed.Num(rapid.Int32().Draw(t, label)) }

func exact(n fixed.Num) *big.Rat { return big.NewRat(int64(n), int64(fixed.One)) }

// truncated rounds toward zero and wraps, as the package promises to.
func truncated(r *big.Rat) fixed.Num {
	scaled := new(big.Int).Mul(r.Num(), big.NewInt(int64(fixed.One)))
	return fixed.Num(scaled.Quo(scaled, r.Denom()).Int64())
}

func TestMulAndDivAgreeWithBigNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, m := drawNum(t, "n"), drawNum(t, "m")
		if got, want := n.Mul(m), truncated(new(big.Rat).Mul(exact(n), exact(m))); got != want {
			t.Errorf("%v × %v = %v, want %v", n, m, got, want)
		}
		if m == 0 {
			return
		}
		if got, want := n.Div(m), truncated(new(big.Rat).Quo(exact(n), exact(m))); got != want {
			t.Errorf("%v ÷ %v = %v, want %v", n, m, got, want)
		}
	})
}

func TestPartsOfANumberAddUpToIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNum(t, "n")
		if fixed.FromInt(n.Floor())+n.Frac() != n || n.Frac() < 0 || n.Frac() >= fixed.One {
			t.Errorf("%v has floor %d and fraction %v", n, n.Floor(), n.Frac())
		}
		if int(n.Sign()) != exact(n).Sign() || n.Abs()*fixed.Num(n.Sign()) != n {
			t.Errorf("%v has sign %d and size %v", n, n.Sign(), n.Abs())
		}
	})
}

func TestTextIdentifiesTheNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := drawNum(t, "n")
		var value float64
		if _, err := fmt.Sscan(n.String(), &value); err != nil || math.Round(value*float64(fixed.One)) != float64(n) {
			t.Errorf("%d/65536 prints as %q (%v)", int32(n), n, err)
		}
	})
}

func Example() {
	speed := fixed.One * 9 / 2
	fmt.Println(speed, speed.Mul(-fixed.One/4), fixed.FromInt(100), fixed.One.Div(fixed.FromInt(3)))
	// Output: 4.5 -1.125 100 0.33333
}
