// Package bots sets up a Classic match between two random bots, as the labs play it.
package bots

import (
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
)

type (
	// Setup is a table's, for this game.
	Setup = p2ptest.Setup[classic.State, classic.Input]
	// Table is two players of this game on a simulated network.
	Table = p2ptest.Table[classic.State, classic.Input]
	// Player is one of them.
	Player = p2ptest.Player[classic.State, classic.Input]
	// Config is a seat's, for this game.
	Config = p2p.Config[classic.State, classic.Input]
	// Seat is one of this game.
	Seat = p2p.Seat[classic.State, classic.Input]
)

// Relay returns a relay that referees the game.
func Relay() *relay.Config {
	return &relay.Config{Games: []referee.Game{referee.For(classic.Game{})}, MaxState: classic.StateSize}
}

// Players returns two random bots with an input delay of 2. The match lasts
// ticks ticks, or with 0 for ever.
func Players(seed uint64, mode classic.Mode, ticks int32) (players [2]Config) {
	wish := classic.Wish{Rules: classic.DefaultRules(mode)}
	wish.Rules.Endless, wish.Rules.TickLimit = true, ticks
	for seat := range players {
		player := classicbot.NewRandom(2*seed + uint64(seat))
		players[seat] = Config{
			Game: classic.Game{}, Wish: wish.Encode(), Options: rollback.Options{Delay: rollback.FixedDelay(2)},
			Input: func(s *classic.State) classic.Input { return player.Input(s, seat) },
		}
	}
	return players
}

// Online returns an endless match between two homes, through a separate relay.
func Online(seed uint64, profile netsim.Profile) Setup {
	return Setup{
		Seed: seed, Profile: profile, Players: Players(seed, classic.Classic, 0), Relay: Relay(),
		NATs: []netsim.NAT{netsim.PortRestricted, netsim.PortRestricted},
	}
}
