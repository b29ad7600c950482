package duel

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
	Seed  *uint64      // if not nil, generate the mazes from this
	Maze  *maze.Layout // if not nil, play every round on this, whatever the seed
	// Shuffle lays a variant over Rules, which each deal picks afresh.
	Shuffle bool
}

// flatWish is a Wish as it is encoded.
type flatWish struct {
	Rules            Rules
	Seed             uint64
	Maze             maze.Layout
	HasSeed, HasMaze bool
	Shuffle          bool
}

// deal is a match's set-up. It holds every maze whole, so that nobody has to
// trust that a seed gives the same ones at both ends.
type deal struct {
	Rules Rules
	Seed  uint64
	Mazes [dealtMazes]maze.Layout
}

// Encode returns the wish as [Game.Deal] takes it.
func (w Wish) Encode() []byte {
	asked := flatWish{Rules: w.Rules, HasSeed: w.Seed != nil, HasMaze: w.Maze != nil, Shuffle: w.Shuffle}
	if asked.HasSeed {
		asked.Seed = *w.Seed
	}
	if asked.HasMaze {
		asked.Maze = *w.Maze
	}
	return flat.Encode(asked)
}

// DecodeWish undoes [Wish.Encode]. Whether the wish can be played is for [Game.Deal] to say.
func DecodeWish(data []byte) (Wish, error) {
	asked, err := flat.Decode[flatWish](data)
	w := Wish{Rules: asked.Rules, Shuffle: asked.Shuffle}
	if asked.HasSeed {
		w.Seed = &asked.Seed
	}
	if asked.HasMaze {
		w.Maze = &asked.Maze
	}
	return w, err
}

// Deal turns an encoded [Wish] into the set-up that [Game.Start] takes, or says
// what is wrong with it. An empty wish asks for the default rules. If the wish
// leaves the mazes open, seed picks them from the Arenas or generates them.
func (g Game) Deal(wish []byte, seed uint64) (setup []byte, err error) {
	asked := flatWish{Rules: DefaultRules()}
	if len(wish) > 0 {
		if asked, err = flat.Decode[flatWish](wish); err != nil {
			return nil, fmt.Errorf("bad wish for a duel: %w", err)
		}
	}
	if !asked.HasSeed {
		asked.Seed = seed & seedMask
	}
	if asked.Shuffle {
		Variant(seed % uint64(Shuffle)).Apply(&asked.Rules)
	}
	dealt := deal{Rules: asked.Rules, Seed: asked.Seed}
	for round := range dealt.Mazes {
		dealt.Mazes[round] = g.mazeFor(&asked, uint64(round))
	}
	if _, err := dealt.start(); err != nil {
		return nil, fmt.Errorf("bad wish for a duel: %w", err)
	}
	return flat.Encode(dealt), nil
}

func (g Game) mazeFor(asked *flatWish, round uint64) maze.Layout {
	if asked.HasMaze {
		return asked.Maze
	}
	if !asked.HasSeed && len(g.Arenas) > 0 {
		return g.Arenas[(asked.Seed+round)%uint64(len(g.Arenas))]
	}
	seed := asked.Seed*dealtMazes + round
	return maze.GenerateLayout(seed).Respawned(seed)
}

func (d *deal) start() (State, error) {
	s := State{Rules: d.Rules, Seed: d.Seed, Mazes: d.Mazes}
	if err := s.validateSetup(); err != nil {
		return State{}, err
	}
	s.Pickup.Tilt = 1 - 2*int16(d.Seed%2)
	s.startRound(s.Rules.CountdownTicks)
	return s, nil
}
