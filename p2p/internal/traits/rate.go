package traits

import "time"

// Rate is how many ticks make a second.
type Rate int

const (
	// UsualRate is that of a game with no Pacer.
	UsualRate Rate = 60
	// SlowestRate keeps a tick within the 63 ms for which a payload can say it was held.
	SlowestRate Rate = 20
	// FastestRate keeps ten seconds of inputs within a handover.
	FastestRate Rate = 144
)

// RateOf returns game's rate.
func RateOf(game Game) Rate {
	if p, ok := game.(pacer); ok {
		return Rate(p.TicksPerSecond())
	}
	return UsualRate
}

// Period returns the length of a tick.
func (r Rate) Period() time.Duration { return time.Second / time.Duration(r) }

// Ticks returns the number of ticks that is nearest to d, and at least one.
func (r Rate) Ticks(d time.Duration) int {
	return max(int((d*time.Duration(r)).Round(time.Second)/time.Second), 1)
}
