package fixed

// Pi is the nearest Num to π. Angles are in radians.
const Pi Num = 205887

// fine is a number with 30 fraction bits. The series below are summed in it, so
// that their own rounding is a small part of a Num's last place.
type fine int64

const (
	fineBits      = 30
	fineOne  fine = 1 << fineBits
	finePi   fine = 3373259426
	// tanEighth is tan(π/8), above which the series for arctangent is slow.
	tanEighth fine = 444758426
)

func (f fine) mul(g fine) fine { return f * g / fineOne }

func (f fine) div(g fine) fine { return f * fineOne / g }

// nearest rounds f, which must not be negative.
func (f fine) nearest() Num {
	const step = fineOne / fine(One)
	return Num((f + step/2) / step)
}

// turn is an angle as a share of the circle, in 64 bits, so that it wraps by itself.
type turn uint64

const (
	quarterTurn turn = 1 << 62
	halfTurn    turn = 1 << 63
	// turnPerStep is 2⁶⁴ ÷ (2π × 65536).
	turnPerStep turn = 44798133900177
)

func magnitude(n Num) int64 { return max(int64(n), -int64(n)) }

// Sin returns the sine of n. For every n it is off by at most 0.51/65536, and
// negating n negates it exactly.
func (n Num) Sin() Num { return Num(n.Sign()) * sine(turn(magnitude(n))*turnPerStep) }

// Cos returns the cosine of n, as closely as [Num.Sin]. Negating n leaves it exactly the same.
func (n Num) Cos() Num { return sine(turn(magnitude(n))*turnPerStep + quarterTurn) }

func sine(angle turn) Num {
	if angle >= halfTurn {
		return -sine(angle - halfTurn)
	}
	angle = min(angle, halfTurn-angle)
	x := finePi.mul(fine(angle / (halfTurn >> fineBits)))
	// x − x³/3! + x⁵/5! … up to the 13th power. The next term is under 10⁻⁹.
	sum, square := fineOne, x.mul(x)
	for power := fine(13); power > 1; power -= 2 {
		sum = fineOne - square.mul(sum)/(power*(power-1))
	}
	return x.mul(sum).nearest()
}

// Atan2 returns the angle from the positive x axis to the point (x, y), from
// -Pi to Pi. It is off by at most 0.51/65536, and zero for the origin.
func Atan2(y, x Num) Num {
	rise, run := fine(magnitude(y)), fine(magnitude(x))
	var angle fine
	switch {
	case rise > run:
		angle = finePi/2 - arctangent(run.div(rise))
	case rise > 0:
		angle = arctangent(rise.div(run))
	}
	if x < 0 {
		angle = finePi - angle
	}
	if y < 0 {
		return -angle.nearest()
	}
	return angle.nearest()
}

// arctangent takes a slope from 0 to 1.
func arctangent(slope fine) fine {
	if slope > tanEighth {
		return finePi/4 - arctangentSeries((fineOne - slope).div(fineOne+slope))
	}
	return arctangentSeries(slope)
}

// arctangentSeries sums t − t³/3 + t⁵/5 … up to the 17th power. Up to tanEighth, the next term is under 10⁻⁸.
func arctangentSeries(t fine) fine {
	sum, square := fine(0), t.mul(t)
	for power := fine(17); power > 0; power -= 2 {
		sum = fineOne/power - square.mul(sum)
	}
	return t.mul(sum)
}
