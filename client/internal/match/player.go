package match

import (
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
)

// Fighter returns the bots that play to win.
func Fighter(strength sim.Strength, seed uint64) model.Pilot {
	return model.Bots{Classic: classicbot.NewFighter(strength, seed), Duel: duelbot.NewFighter(strength, seed)}
}

// Random returns the bots that press buttons blindly.
func Random(seed uint64) model.Pilot {
	return model.Bots{Classic: classicbot.NewRandom(seed), Duel: duelbot.NewRandom(seed)}
}

// A Player is whoever takes a seat at this machine.
type Player struct {
	Name   string
	Pilot  model.Pilot
	Person bool // and not a bot
}

// seatName returns a name that is safe to show, whoever chose it.
func seatName(name string, seat int) string {
	return plain.Name(name, [2]string{"Player 1", "Player 2"}[seat])
}
