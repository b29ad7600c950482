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
	ditherPercent int   // of its decisions, that are to do nothing
	alertPercent  int   // of bullets, that it tries to avoid at all
	trickPercent  int   // of those, against which it thinks of a dash or a backtrack

	denied   move // what it has not learnt, or the tournament is measuring the worth of
	keyboard bool // for the tournament too
}

var skills = [...]skill{
	sim.Rookie: {
		reactionTicks: 30, thinkTicks: 30, aimSlip: 9, timingSlip: 10, ditherPercent: 37, alertPercent: 20, trickPercent: 20,
		denied: reading | banking | ambushing | timing,
	},
	sim.Easy: {
		reactionTicks: 21, thinkTicks: 16, aimSlip: 6, timingSlip: 8, ditherPercent: 33, alertPercent: 70, trickPercent: 50,
		denied: reading | banking | ambushing,
	},
	sim.Normal: {reactionTicks: 14, thinkTicks: 7, aimSlip: 2, timingSlip: 5, alertPercent: 92, trickPercent: 85, denied: reading | banking},
	sim.Hard:   {reactionTicks: 12, thinkTicks: 4, aimSlip: 1, timingSlip: 3, alertPercent: 98, trickPercent: 100},
}

// move is a set of the things that a fighter can do beyond walking and shooting.
type move uint16

const (
	dashing move = 1 << iota
	catching
	backtracking
	collecting
	reading   // its enemy's habits
	timing    // its backtrack, where otherwise it presses it after each hit
	ambushing // an enemy who backtracks
	banking
	takingShield
	takingTriple
	takingBreaker
)

func (k *skill) can(m move) bool { return k.denied&m == 0 }
