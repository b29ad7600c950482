// Package referee gives a game to a relay. The relay then deals its matches, runs a
// third copy of each, says who was wrong after a desync, and feeds spectators.
//
//	relay.NewServer(relay.Config{Games: []referee.Game{referee.For(myGame)}})
package referee

import (
	engine "github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Dealer is a [rollback.Game] that wants a third party to choose each match's
// set-up, such as its map. Without it the host's wish is the set-up.
type Dealer interface {
	// Deal turns the host's wish into the set-up that Start takes. The wish
	// comes from the network; the seed is fresh for each match.
	Deal(wish []byte, seed uint64) (setup []byte, err error)
}

// Game is a [rollback.Game] with its types hidden, so that one relay can referee many.
type Game = engine.Game

// For wraps game for a relay, which refuses it if it is nil, or says something of
// itself that cannot be honoured.
func For[S any, I rollback.Input](game rollback.Game[S, I]) Game { return engine.For(game) }
