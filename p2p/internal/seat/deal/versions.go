package deal

import (
	"fmt"
	"math"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

// anyRules is the newest version that a guest who has yet to come is taken to know.
const anyRules = math.MaxUint16

// Versions are those of the game's rules that bear on the host's wish.
type Versions struct {
	Wished  uint16
	Oldest  uint16 // that the wish can fall back to
	Playing uint16 // in the next set-up, with this guest
	guest   uint16 // the newest that the guest knows
}

// Rules returns the versions as they stand.
func (d *Dealer[S, I]) Rules() Versions { return d.versions }

// Suit fits the wish to a guest who knows no rules after newest, and starts
// again on a set-up that was under way for other rules.
func (d *Dealer[S, I]) Suit(newest uint16) error {
	if newest >= d.versions.Wished && d.versions.Playing == d.versions.Wished {
		d.versions.guest = newest
		return nil
	}
	fitted, v, err := d.fit(d.wished, newest)
	if err != nil {
		return err
	}
	if v.Playing != d.versions.Playing {
		d.redeal()
	}
	d.wish, d.versions = fitted, v
	return nil
}

// fit tries a wish and all that it falls back to, and returns the newest that the guest knows.
func (d *Dealer[S, I]) fit(wish []byte, guest uint16) (fitted []byte, v Versions, err error) {
	evolver := traits.EvolverOf[S](d.game)
	_, first := d.game.ID()
	v = Versions{guest: guest}
	if v.Wished, err = d.try(wish, nil); err != nil {
		return nil, v, err
	}
	fitted, v.Playing, v.Oldest = wish, v.Wished, v.Wished
	for v.Oldest > first {
		most := v.Oldest - 1
		older, ok := evolver.FallBack(wish, most)
		if !ok {
			break
		}
		if v.Oldest, err = d.try(older, nil); err != nil {
			return nil, v, err
		}
		if v.Oldest > most {
			return nil, v, fmt.Errorf("the game's FallBack to rules %d gave a wish for rules %d", most, v.Oldest)
		}
		if v.Playing > guest {
			fitted, v.Playing = older, v.Oldest
		}
	}
	if v.Playing > guest {
		return nil, v, fmt.Errorf("the other player's game is too old for %s; they need to update", evolver.RulesName(v.Playing))
	}
	return fitted, v, nil
}

// try deals a match from both wishes, to see that it can be and by which rules. The guest's may be nil.
func (d *Dealer[S, I]) try(host, guest []byte) (rules uint16, err error) {
	wish, err := d.negotiate(host, guest)
	if err != nil {
		return 0, err
	}
	setup, err := d.dealHere(wish)
	if err != nil {
		return 0, err
	}
	return d.rulesOf(setup)
}

func (d *Dealer[S, I]) rulesOf(setup []byte) (uint16, error) {
	state, err := d.game.Start(setup)
	if err != nil {
		return 0, err
	}
	return traits.EvolverOf[S](d.game).RulesOf(&state), nil
}
