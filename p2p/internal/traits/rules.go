package traits

import (
	"fmt"
	"strconv"
)

// Evolver is rollback.Evolver.
type Evolver[S any] interface {
	NewestRules() uint16
	RulesOf(state *S) uint16
	RulesName(version uint16) string
	FallBack(wish []byte, version uint16) (older []byte, ok bool)
}

// EvolverOf returns game's own methods, or those of a game with one version of its rules.
func EvolverOf[S any](game Game) Evolver[S] {
	if e, ok := game.(Evolver[S]); ok {
		return e
	}
	_, version := game.ID()
	return onlyRules[S](version)
}

func checkVersions[S any](game Game) error {
	e, ok := game.(Evolver[S])
	if !ok {
		return nil
	}
	if _, oldest := game.ID(); e.NewestRules() < oldest {
		return fmt.Errorf("NewestRules is %d; it must be at least ID's version, %d", e.NewestRules(), oldest)
	}
	return nil
}

type onlyRules[S any] uint16

func (r onlyRules[S]) NewestRules() uint16                  { return uint16(r) }
func (r onlyRules[S]) RulesOf(*S) uint16                    { return uint16(r) }
func (onlyRules[S]) RulesName(version uint16) string        { return "rules " + strconv.Itoa(int(version)) }
func (onlyRules[S]) FallBack([]byte, uint16) ([]byte, bool) { return nil, false }
