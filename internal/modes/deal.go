package modes

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
)

// Rules 1 have no byte to spare for saying which they are. Their wishes and
// set-ups are each of one length, though, and the duel's are longer.
var (
	classicWishSize = len(sim.Wish{}.Encode())
	duelWishSize    = len(duel.Wish{}.Encode())
	// classicSetupSize is a wish less its two flags.
	classicSetupSize = classicWishSize - 2
)

// Wish is the match that a host asks for: the duel if there is one, and otherwise
// rules 1. With both, Classic is for a guest who is too old for the duel. With
// neither, it is the default classic match.
type Wish struct {
	Duel    *duel.Wish
	Classic *sim.Wish
	// MazeName is for screens, and is not encoded.
	MazeName string
}

// Encode returns the wish as [Game.Deal] takes it: whichever of the two it has, in order.
func (w Wish) Encode() (wish []byte) {
	if w.Duel != nil {
		wish = w.Duel.Encode()
	}
	if w.Classic != nil {
		wish = append(wish, w.Classic.Encode()...)
	}
	return wish
}

// DecodeWish undoes [Wish.Encode].
func DecodeWish(data []byte) (w Wish, err error) {
	forDuel, forClassic := split(data)
	if len(forDuel) > 0 {
		w.Duel = new(duel.Wish)
		*w.Duel, err = duel.DecodeWish(forDuel)
	}
	if len(forClassic) > 0 && err == nil {
		w.Classic = new(sim.Wish)
		*w.Classic, err = sim.DecodeWish(forClassic)
	}
	return w, err
}

// split returns the two parts of an encoded wish.
func split(wish []byte) (forDuel, forClassic []byte) {
	if len(wish) < duelWishSize {
		return nil, wish
	}
	return wish[:duelWishSize], wish[duelWishSize:]
}

// FallBack implements rollback.Evolver.
func (Game) FallBack(wish []byte, _ uint16) (older []byte, ok bool) {
	_, older = split(wish)
	return older, len(older) > 0
}

// Deal turns an encoded [Wish] into the set-up that [Game.Start] takes, or says what is wrong with it.
func (g Game) Deal(wish []byte, seed uint64) (setup []byte, err error) {
	forDuel, forClassic := split(wish)
	if forDuel != nil {
		return duel.Game{Arenas: g.Arenas}.Deal(forDuel, seed)
	}
	var classic sim.Game
	for _, arena := range g.Arenas {
		classic.Arenas = append(classic.Arenas, arena.Grid)
	}
	return classic.Deal(forClassic, seed)
}

// Start returns tick 0 of the match that [Game.Deal] set up. It refuses
// anything that Step could not survive.
func (Game) Start(setup []byte) (s State, err error) {
	if s.IsDuel = len(setup) != classicSetupSize; s.IsDuel {
		s.Duel, err = duel.Game{}.Start(setup)
	} else {
		s.Classic, err = sim.Game{}.Start(setup)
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
