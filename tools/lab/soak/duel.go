package main

import (
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// drawDuel plays the game that the programs do, with the duel wished for.
func drawDuel(r *run[modes.State, modes.Input], seed uint64) game[modes.State, modes.Input] {
	g := game[modes.State, modes.Input]{
		relay: &relay.Config{Games: []referee.Game{referee.For(modes.Game{})}, MaxState: modes.MaxState},
		seed:  func(s *modes.State) *uint64 { return &s.Duel.Seed }, begin: func() {}, check: func() error { return nil },
		rate: rollback.TickRate, flatBytes: modes.MaxState, watchable: true,
	}
	wish := modes.Wish{Duel: &duel.Wish{Rules: duel.DefaultRules()}}
	g.wishFor = func(ticks int32) []byte {
		wish.Duel.Rules.TickLimit = ticks
		return wish.Encode()
	}
	for seat := range g.players {
		player := pick(r, duelbot.NewRandom(2*seed+uint64(seat)), duelbot.NewFighter(sim.Easy, 2*seed+uint64(seat)))
		g.players[seat] = p2p.Config[modes.State, modes.Input]{
			Game: modes.Game{}, Wish: g.wishFor(int32(r.ticks)),
			Input: func(s *modes.State) modes.Input { return modes.Input(player.Input(&s.Duel, seat)) },
		}
	}
	r.tell("the duel")
	return g
}
