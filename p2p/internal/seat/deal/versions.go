package deal

import (
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

// versions are those of the game's rules that bear on the host's wish.
type versions struct {
	wished  uint16
	oldest  uint16 // that the wish can fall back to
	guest   uint16 // the newest that the guest knows
	playing uint16 // with this guest
}

// Wished returns the rules that the host wants.
func (d *Dealer[S, I]) Wished() uint16 { return d.versions.wished }

// Oldest returns the oldest rules that the host would play.
func (d *Dealer[S, I]) Oldest() uint16 { return d.versions.oldest }

// Playing returns the rules of the next set-up.
func (d *Dealer[S, I]) Playing() uint16 { return d.versions.playing }

// Suit fits the wish to a guest who knows no rules after newest, and starts
// again on a set-up that was under way for other rules.
func (d *Dealer[S, I]) Suit(newest uint16) error {
	if newest >= d.versions.wished && d.versions.playing == d.versions.wished {
		d.versions.guest = newest
		return nil
	}
	fitted, v, err := d.fit(d.wished, newest)
	if err != nil {
		return err
	}
	if v.playing != d.versions.playing {
		d.redeal()
	}
	d.wish, d.versions = fitted, v
	return nil
}

// fit tries a wish and all that it falls back to, and returns the newest that the guest knows.
func (d *Dealer[S, I]) fit(wish []byte, guest uint16) (fitted []byte, v versions, err error) {
	evolver := traits.EvolverOf[S](d.game)
	_, first := d.game.ID()
	v = versions{guest: guest}
	if v.wished, err = d.try(wish, nil); err != nil {
		return nil, v, err
	}
	fitted, v.playing, v.oldest = wish, v.wished, v.wished
	for v.oldest > first {
		most := v.oldest - 1
		older, ok := evolver.FallBack(wish, most)
		if !ok {
			break
		}
		if v.oldest, err = d.try(older, nil); err != nil {
			return nil, v, err
		}
		if v.oldest > most {
			return nil, v, fmt.Errorf("the game's FallBack to rules %d gave a wish for rules %d", most, v.oldest)
		}
		if v.playing > guest {
			fitted, v.playing = older, v.oldest
		}
	}
	if v.playing > guest {
		return nil, v, fmt.Errorf("the other player's game is too old for %s; they need to update", evolver.RulesName(v.playing))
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
