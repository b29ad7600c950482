package rollback

import "github.com/backtrack-game/backtrack/p2p/internal/ring"

// inputLog is one player's recent inputs, with no gaps.
type inputLog[I Input] struct {
	ring      ring.Ring[Tick, I]
	next      Tick // the first tick with no input
	last      I
	predictor Predictor[I] // nil if the player is taken to keep doing what they last did
}

func newInputLog[I Input](size int) inputLog[I] {
	return inputLog[I]{ring: ring.New[Tick, I](size)}
}

func (l *inputLog[I]) push(input I) {
	*l.ring.Claim(l.next) = input
	l.next++
	l.last = input
}

func (l *inputLog[I]) has(tick Tick) bool { return l.ring.At(tick) != nil }

// at returns the input of tick. Beyond the log that is a prediction. Each one
// follows from the one before, so a right guess leaves the later ones standing.
func (l *inputLog[I]) at(tick Tick) I {
	if tick < l.next {
		return *l.ring.At(tick)
	}
	guess := l.last
	if l.predictor != nil {
		for range tick - l.next + 1 {
			guess = l.predictor.PredictInput(guess)
		}
	}
	return guess
}

// since appends to dst the inputs of tick and later.
func (l *inputLog[I]) since(dst []I, tick Tick) []I {
	for ; tick < l.next; tick++ {
		dst = append(dst, l.at(tick))
	}
	return dst
}
