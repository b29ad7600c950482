package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
)

// skill holds the human limits that tell one strength from another.
type skill struct {
	reactionTicks int32 // it sees the enemy, and each new bullet, so late
	thinkTicks    int   // mean time from one decision to the next
	aimSlip       int   // its worst error of aim, in 64ths of a turn
	timingSlip    int   // its worst error in timing a catch, in ticks
	alertPercent  int   // of bullets, that it tries to avoid at all
	trickPercent  int   // of those, against which it thinks of a dash or a backtrack

	// denied and keyboard are for the tournament, which measures what each move is worth.
	denied   move
	keyboard bool
}

var skills = [...]skill{
	sim.Easy:   {reactionTicks: 21, thinkTicks: 16, aimSlip: 5, timingSlip: 8, alertPercent: 60, trickPercent: 50},
	sim.Normal: {reactionTicks: 14, thinkTicks: 7, aimSlip: 2, timingSlip: 5, alertPercent: 92, trickPercent: 85},
	sim.Hard:   {reactionTicks: 12, thinkTicks: 4, aimSlip: 1, timingSlip: 3, alertPercent: 98, trickPercent: 100},
}

// move is a set of the things that a fighter can do beyond walking and shooting.
type move uint8

const (
	dashing move = 1 << iota
	catching
	backtracking
	collecting
	takingShield
	takingTriple
	takingBreaker
)

func (k *skill) can(m move) bool { return k.denied&m == 0 }
