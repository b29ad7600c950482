package classic

import (
	"fmt"

	"github.com/backtrack-game/backtrack/sim/internal/flat"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// seedMask keeps a dealt seed below 2^53, so that JSON's numbers hold it exactly.
const seedMask = 1<<53 - 1

// Wish is the match that a host asks for.
type Wish struct {
	Rules Rules
	Seed  *uint64    // if not nil, generate the maze from this
	Grid  *maze.Grid // if not nil, play on this, whatever the seed
}

// deal is a match's set-up. It holds the whole grid, so that nobody has to trust
// that a seed gives the same maze at both ends.
type deal struct {
	Rules Rules
	Seed  uint64
	Grid  maze.Grid
}

func (d *deal) start() (State, error) {
	s, err := NewState(d.Rules, d.Grid)
	s.Seed = d.Seed
	return s, err
}

// flatWish is a Wish as it is encoded: a deal with parts left open.
type flatWish struct {
	Deal             deal
	HasSeed, HasGrid bool
}

// Encode returns the wish as [Game.Deal] takes it.
func (w Wish) Encode() []byte {
	asked := flatWish{Deal: deal{Rules: w.Rules}}
	if w.Seed != nil {
		asked.Deal.Seed, asked.HasSeed = *w.Seed, true
	}
	if w.Grid != nil {
		asked.Deal.Grid, asked.HasGrid = *w.Grid, true
	}
	return flat.Encode(asked)
}

// DecodeWish undoes [Wish.Encode]. Whether the wish can be played is for [Game.Deal] to say.
func DecodeWish(data []byte) (Wish, error) {
	asked, err := flat.Decode[flatWish](data)
	w := Wish{Rules: asked.Deal.Rules}
	if asked.HasSeed {
		w.Seed = &asked.Deal.Seed
	}
	if asked.HasGrid {
		w.Grid = &asked.Deal.Grid
	}
	return w, err
}

// Deal turns an encoded [Wish] into the set-up that [Game.Start] takes, or says
// what is wrong with it. An empty wish asks for a default classic match. If the
// wish leaves the maze open, seed picks one of the Arenas or generates one.
func (g Game) Deal(wish []byte, seed uint64) (setup []byte, err error) {
	if len(wish) == 0 {
		wish = Wish{Rules: DefaultRules(Classic)}.Encode()
	}
	asked, err := flat.Decode[flatWish](wish)
	if err != nil {
		return nil, fmt.Errorf("bad wish for a match: %w", err)
	}
	d := asked.Deal
	if !asked.HasSeed {
		d.Seed = seed & seedMask
	}
	if d.Grid, err = g.gridFor(&asked, d.Seed); err != nil {
		return nil, err
	}
	if _, err := d.start(); err != nil {
		return nil, fmt.Errorf("bad wish for a match: %w", err)
	}
	return flat.Encode(d), nil
}

func (g Game) gridFor(asked *flatWish, seed uint64) (maze.Grid, error) {
	if asked.HasGrid {
		return asked.Deal.Grid, nil
	}
	if !asked.HasSeed && len(g.Arenas) > 0 {
		return g.Arenas[seed%uint64(len(g.Arenas))], nil
	}
	return maze.Generate(seed, maze.DefaultWidth, maze.DefaultHeight)
}

// Open deals and starts a match in one go, for play with no relay.
func (g Game) Open(wish Wish, seed uint64) (State, error) {
	setup, err := g.Deal(wish.Encode(), seed)
	if err != nil {
		return State{}, err
	}
	return g.Start(setup)
}
