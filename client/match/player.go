package match

import (
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
)

// A Pilot steers a player under any rules. [Fighter] and [Random] are two, and
// package view has the keyboard's.
type Pilot = model.Pilot

// Bots is a [Pilot] made of one bot for each set of rules, in its fields Classic and Duel.
type Bots = model.Specialists

// Fighter returns the bots that play to win.
func Fighter(strength sim.Strength, seed uint64) Pilot {
	return Bots{Classic: classicbot.NewFighter(strength, seed), Duel: duelbot.NewFighter(strength, seed)}
}

// Random returns the bots that press buttons blindly.
func Random(seed uint64) Pilot {
	return Bots{Classic: classicbot.NewRandom(seed), Duel: duelbot.NewRandom(seed)}
}

// A Player is whoever takes a seat at this machine.
type Player struct {
	Name   string
	Pilot  Pilot
	Person bool // and not a bot
}

// seatName returns a name that is safe to show, whoever chose it.
func seatName(name string, seat int) string {
	return plain.Name(name, [2]string{"Player 1", "Player 2"}[seat])
}
