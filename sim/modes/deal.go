package modes

import (
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/duel"
)

// Rules 1 have no byte to spare for saying which they are. Their wishes and
// set-ups are each of one length, though, and the duel's are longer.
var (
	classicWishSize = len(classic.Wish{}.Encode())
	// classicSetupSize is a wish less its two flags.
	classicSetupSize = classicWishSize - 2
)

// Wish is the match that a host asks for: the duel if there is one, and otherwise
// rules 1. With neither, it is the default classic match.
type Wish struct {
	Duel    *duel.Wish
	Classic *classic.Wish
	// mazeName is kept for [Wish.Plan], and is not encoded.
	mazeName string
}

// Encode returns the wish as [Game.Deal] takes it.
func (w Wish) Encode() []byte {
	switch {
	case w.Duel != nil:
		return w.Duel.Encode()
	case w.Classic != nil:
		return w.Classic.Encode()
	}
	return nil
}

// DecodeWish undoes [Wish.Encode].
func DecodeWish(data []byte) (w Wish, err error) {
	switch {
	case isDuel(data):
		w.Duel = new(duel.Wish)
		*w.Duel, err = duel.DecodeWish(data)
	case len(data) > 0:
		w.Classic = new(classic.Wish)
		*w.Classic, err = classic.DecodeWish(data)
	}
	return w, err
}

func isDuel(wish []byte) bool { return len(wish) > classicWishSize }

// Deal turns an encoded [Wish] into the set-up that [Game.Start] takes, or says what is wrong with it.
func (g Game) Deal(wish []byte, seed uint64) (setup []byte, err error) {
	if isDuel(wish) {
		return duel.Game{Arenas: g.Arenas}.Deal(wish, seed)
	}
	var game classic.Game
	for _, arena := range g.Arenas {
		game.Arenas = append(game.Arenas, arena.Grid)
	}
	return game.Deal(wish, seed)
}

// Start returns tick 0 of the match that [Game.Deal] set up. It refuses
// anything that Step could not survive.
func (Game) Start(setup []byte) (s State, err error) {
	if s.IsDuel = len(setup) != classicSetupSize; s.IsDuel {
		s.Duel, err = duel.Game{}.Start(setup)
	} else {
		s.Classic, err = classic.Game{}.Start(setup)
	}
	return s, err
}

// Open deals and starts a match in one go, for play with no relay.
func (g Game) Open(wish Wish, seed uint64) (State, error) {
	setup, err := g.Deal(wish.Encode(), seed)
	if err != nil {
		return State{}, err
	}
	return g.Start(setup)
}
