// Package model is a match as the client knows it, whichever rules it is played
// by: a [World] for what is on screen, and an [Intent] for what a player wants.
//
// classic.go and duel.go adapt each set of rules to those two, and modes.go
// chooses between them. No screen reads a set of rules' state, and this package
// must never write to one.
package model

import (
	"slices"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// MaxShots is the most shots that any rules have about at once.
const MaxShots = max(classicShots, duelShots)

// A World is one tick of a match. It never changes once [Of] has made it. What
// its rules lack, such as a dash in classic, is zero.
type World struct {
	Tick  int32
	Round uint32 // counted from 1
	Seed  uint64
	Phase sim.Phase
	Timer int32 // ticks left in this phase
	Score [2]uint32
	// RoundWinner is of the round that just ended, and Winner of the match.
	RoundWinner, Winner sim.Outcome
	// Ending is how a match that is over came to be, and Quitter who gave it up, if one did.
	Ending  Ending
	Quitter int
	Rules   Rules

	// Dealt is this round's maze as it began, and Maze is what still stands.
	Dealt  maze.Grid
	Maze   maze.Layout
	Rings  Rings
	Spawns [2]fixed.Vec
	Bodies [2]Body
	Shots  [MaxShots]Shot // each keeps its slot for life
	Pickup Pickup

	source modes.State // a copy of what it was made of
}

// Rules is what a screen needs to know of a match's rules.
type Rules struct {
	Mode    string // as --mode takes it
	Variant duel.Variant
	// Moves says that there is free aim, a dash, a backtrack, and bullets to count.
	Moves bool
	// Sudden says that a knock-out takes so few hits that a guess would often get it wrong.
	Sudden bool

	HP                           [2]int // at the start of a round
	Damage                       int    // of one hit
	HalfWidth, ShotRadius, Speed fixed.Num
	RoundTicks, PauseTicks       int32
	CloseTicks                   int32 // into a fight, the arena starts to close; zero if it never does
	TickLimit                    int32
	RoundsToWin                  uint32 // zero if no score ends the match
}

// Name returns what a player calls the mode.
func (r *Rules) Name() string {
	if r.Variant != duel.Standard {
		return r.Variant.String() + " " + r.Mode
	}
	return r.Mode
}

// OneHit reports whether it is a duel in which the first hit kills.
func (r *Rules) OneHit() bool { return r.Variant == duel.OneHit }

// A Body is one player. Its shares run from 0 to 1.
type Body struct {
	Pos, Vel fixed.Vec
	Aim      float64 // radians
	HP       int     // zero or less once knocked out
	Recoil   float64 // a share, just after a shot
	Flash    float64 // a share, just after a hit
	Drawing  bool    // a shot is winding up

	// These are for the HUD.
	Action                    string
	Timer, Cooldown, Immunity int

	Ammo    int
	Regain  float64 // the share of the wait for a bullet that has passed
	Shield  bool
	Weapon  Power
	Charges int

	Dash      Move
	Catching  bool
	Backtrack Move
	Ghost     fixed.Vec // where a backtrack leads
	CanUndo   bool      // a backtrack begun now would take a hit back
	Exposed   float64   // the share that is left of the time after one, in which any hit kills

	burned bool // by the arena, in this tick
}

// A Move is how far a body is through a dash or a backtrack.
type Move uint8

// The stages of a move. A backtrack takes no time, and so is never UnderWay.
const (
	Spent Move = iota
	Ready
	WindingUp
	UnderWay
)

// A Shot is a bullet, in flight or on the floor.
type Shot struct {
	Status   ShotStatus
	Pos, Vel fixed.Vec
	Born     int32 // with its slot, this tells it from every other
	Owner    int
	Bounces  int // changes with each, and is zero until the first
	Power    Power
}

// ShotStatus is where a shot is.
type ShotStatus uint8

// The statuses.
const (
	NoShot ShotStatus = iota
	Flying
	Dropped
)

// Is reports whether two worlds' copies of a slot hold one and the same shot.
func (s *Shot) Is(other *Shot) bool {
	return s.Status != NoShot && other.Status != NoShot && s.Born == other.Born
}

// A Power is what a pick-up gives.
type Power uint8

// The powers.
const (
	NoPower Power = iota
	Shield
	Triple
	Breaker
)

// A Pickup is a power that is on offer, or soon will be.
type Pickup struct {
	Power Power
	Pos   fixed.Vec
	Ready bool
	Wait  float64 // the share of its announcement that is still to run
}

// Rings say how far the arena has closed, each as the innermost ring that it
// holds for. The outer wall is ring 0.
type Rings struct{ Deadly, Warned int }

// RingOf returns which ring of a grid a cell is in.
func RingOf(grid *maze.Grid, x, y int) int {
	return min(x, y, int(grid.Width)-1-x, int(grid.Height)-1-y)
}

// MatchPoint reports whether this round could decide the match.
func (w *World) MatchPoint() bool { return max(w.Score[0], w.Score[1])+1 == w.Rules.RoundsToWin }

// Fought reports whether the world shows that a shot has been fired, a player hurt or a round played out.
func (w *World) Fought() bool {
	roundEnded := w.Round > 1 || w.Phase == sim.RoundOver || w.Phase == sim.Over && w.Ending == PlayedOut
	shotAbout := slices.ContainsFunc(w.Shots[:], func(s Shot) bool { return s.Status != NoShot })
	fired := slices.ContainsFunc(w.Bodies[:], func(b Body) bool { return b.Recoil > 0 })
	hurt := [2]int{w.Bodies[0].HP, w.Bodies[1].HP} != w.Rules.HP
	return roundEnded || shotAbout || fired || hurt
}

// roundsToWin returns [Rules.RoundsToWin].
func roundsToWin(rounds uint16, endless bool, tickLimit int32) uint32 {
	if endless || tickLimit > 0 {
		return 0
	}
	return uint32(rounds)
}
