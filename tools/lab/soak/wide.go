package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/sim/classic"
)

// wideInput is as large as an input may be. The maze takes no notice of the sticks, but the audit does.
type wideInput struct {
	Buttons classic.Input
	Sticks  [31]byte
}

// wideMaze is the maze, played with those.
type wideMaze struct{ classic.Game }

func (g wideMaze) Step(s *classic.State, inputs [2]wideInput) {
	g.Game.Step(s, [2]classic.Input{inputs[0].Buttons, inputs[1].Buttons})
}

func drawWideMaze(r *run[classic.State, wideInput], seed uint64) game[classic.State, wideInput] {
	maze := mazeOf(seed, classic.Classic, r.ticks)
	g := game[classic.State, wideInput]{
		relay: maze.relay, seed: maze.seed, rate: maze.rate, watchable: true, wishFor: maze.wishFor, begin: maze.begin, check: maze.check,
		// A session and a referee each keep a few thousand inputs.
		inputBytes: 256 << 10,
	}
	g.relay.Games = []referee.Game{referee.For(wideMaze{})}
	for i, player := range maze.players {
		random, moving := rand.New(rand.NewPCG(seed, uint64(i))), pick(r, 1, 4, 100)
		var input wideInput
		g.players[i] = p2p.Config[classic.State, wideInput]{Game: wideMaze{}, Wish: player.Wish, Input: func(s *classic.State) wideInput {
			input.Buttons = player.Input(s)
			for range moving {
				input.Sticks[random.IntN(len(input.Sticks))]++
			}
			return input
		}}
		r.tell(fmt.Sprintf("player %d has a wide input, with %d changes a tick", i+1, moving))
	}
	return g
}
