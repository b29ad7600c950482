package view

import (
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
)

// This file is who can take a seat at this machine.

// Pilot returns the keyboard, the mouse and the gamepads, for a person who plays alone.
func (a *App) Pilot() model.Pilot { return a.Controls.Alone() }

// Person returns the player of someone who is alone at this machine.
func (a *App) Person() match.Player {
	return match.Player{Name: a.Settings.Name, Pilot: a.Pilot(), Person: true}
}

// AgainstBot returns that person and a bot, by seat.
func (a *App) AgainstBot(strength sim.Strength) [2]match.Player {
	return [2]match.Player{
		a.Person(),
		{Name: BotName(strength), Pilot: match.Fighter(strength, rand.Uint64())},
	}
}

// BotName returns what a bot is called, on the screen and in replays.
func BotName(strength sim.Strength) string { return Sentence(strength.String()) + " bot" }
