package sim

import "fmt"

// Strength is how well a computer player plays, in either set of rules.
type Strength uint8

// The strengths, weakest first.
const (
	Rookie Strength = iota
	Easy
	Normal
	Hard
)

var strengthNames = [...]string{Rookie: "rookie", Easy: "easy", Normal: "normal", Hard: "hard"}

func (s Strength) String() string { return strengthNames[min(s, Hard)] }

// ParseStrength returns the strength that has the given name.
func ParseStrength(name string) (Strength, error) {
	for strength := range Hard + 1 {
		if name == strength.String() {
			return strength, nil
		}
	}
	return Normal, fmt.Errorf("no bot strength is called %q; choose rookie, easy, normal or hard", name)
}
