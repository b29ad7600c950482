// Package duel is Backtrack's second set of rules: three hits, three bullets,
// free aim, a dash that catches, a backtrack, pick-ups and an arena that closes.
// It has a [State], two [Input] values, and [Step], the only way from one tick
// to the next.
//
// It keeps every promise of package sim.
//
// A screen needs nothing but states. What lasts is in a field, and what
// happens in an instant leaves its tick behind, in [Moments], [Bullet] and
// [Pickup]. A wall that has broken is one that an earlier state of the same
// round had.
package duel

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
	"github.com/backtrack-game/backtrack/sim/maze"
)

const (
	// GhostTicks is how far back in time a backtrack goes.
	GhostTicks = sim.TicksPerSecond
	// slotsPerSeat is how many of the bullets that one player fired can be
	// about. One more takes the place of the one that has lain longest.
	slotsPerSeat = 8
	// dealtMazes is enough for first to five. Later rounds start on them again.
	dealtMazes = 9
)

// State is everything that can affect the future of a match. It is flat: save
// it by assignment and compare it with ==.
//
// Its fields, and those of the types within it, are ordered and sized to leave
// no padding, because its memory is its encoding.
type State struct {
	Seed        uint64 // that the match was dealt from; it also orders the pick-ups
	Tick        int32  // steps taken
	Round       uint32 // counted from 1
	Score       [2]uint32
	Timer       int32 // ticks left in this phase
	Clock       int32 // ticks that this round's fight has lasted
	Crumbled    int32 // the tick at which the closing arena last gave a warning and took walls down, or zero
	Phase       sim.Phase
	RoundWinner sim.Outcome // of the round that just ended; Undecided until it has
	Rules       Rules
	Players     [2]Player
	Pickup      Pickup

	// Bullets keep their slot for life. The first half are those that player 0
	// fired, and a free slot is all zero.
	Bullets [2 * slotsPerSeat]Bullet

	// Maze is this round's, less the walls that have broken or crumbled.
	Maze maze.Layout
	// Trails hold where each player stood at each of the last ticks. See [State.Ghost].
	Trails [2][GhostTicks]fixed.Vec
	// Mazes are those of all the rounds, as they were dealt.
	Mazes [dealtMazes]maze.Layout
}

// Player is one of the two duellists: a square that does not turn.
type Player struct {
	Pos, Vel fixed.Vec
	// Left is where the player vanished from in this round's backtrack.
	Left    fixed.Vec
	Last    Moments
	Surplus int32 // HP left over from earlier rounds, which settles a level score

	HP     uint8 // hits that the player can still take; zero once knocked out
	Ammo   uint8 // bullets in hand
	Action Action
	Timer  uint8 // ticks left of a wind-up or a dash

	Aim     Aim
	Heading Aim   // of the latest dash, from its wind-up on
	Blow    Aim   // the way that the latest bullet to strike the player was flying
	Grace   uint8 // ticks for which a diagonal aim has outlasted one of its keys

	Trigger      uint8 // ticks for which a press of Fire still counts
	Windup       uint8 // ticks until the shot that is being drawn leaves; zero if there is none
	Cooldown     uint8 // ticks until the next shot can be drawn
	DashCooldown uint8 // ticks until the next dash

	Immunity uint8 // ticks until anything hurts again
	Shield   bool  // the next hit costs this and no HP
	Weapon   Power // Triple, Breaker or NoPower
	Charges  uint8 // shots left of the Weapon

	Regain       uint16 // ticks that the player has had no bullet, out of Rules.RegainTicks
	CanBacktrack bool   // until its wind-up begins
	FreeAim      bool   // the aim came from a mouse or a stick, and gets no assist
}

// Moments are the ticks at which each thing last happened to a player in this
// round: the Tick of the first state that shows it, or zero.
type Moments struct {
	Shot      int32 // a bullet left
	DryFire   int32 // Fire was pressed with no bullet in hand
	Dash      int32 // a dash left its wind-up
	Catch     int32 // a dash caught a bullet
	Backtrack int32 // the player went from Left to the ghost
	Undo      int32 // that backtrack gave back the HP of a recent hit
	Hit       int32 // a bullet took HP
	Burn      int32 // the arena took HP
	Block     int32 // the shield took a hit, and is gone
	Collect   int32 // a dropped bullet was picked up
	Regain    int32 // an empty player was given a bullet
	Power     int32 // the pick-up was taken
}

// Action is what a player's body is doing. Shooting goes on beside it.
type Action uint8

// The actions. A player can still steer, and be hit, during a wind-up.
const (
	Idle Action = iota
	Moving
	DashWindup
	Dashing
	BacktrackWindup
	KnockedOut
)

func (a Action) String() string {
	return flat.Name(a, "idle", "moving", "dash_windup", "dashing", "backtrack_windup", "knocked_out")
}

// Bullet is a shot in flight or on the floor. Its slot and Born together
// identify it within a match.
type Bullet struct {
	Pos, Vel fixed.Vec
	Born     int32 // the tick of the first state that it is in
	Since    int32 // the tick at which it took on its Status, or bounced again
	Life     uint8 // ticks until it drops
	Status   Status
	Owner    uint8 // index in State.Players of who fired it
	// Power is Breaker if it goes through walls, and Triple for the outer two
	// of a triple shot, which vanish where others drop.
	Power Power
}

// Status is how far through its life a bullet is.
type Status uint8

// The statuses, in order.
const (
	// Unused is a free slot.
	Unused Status = iota
	// Flying can hit only the other player.
	Flying
	// Bounced can hit either.
	Bounced
	// Dropped is harmless, and anyone's to pick up.
	Dropped
)

func (s Status) String() string { return flat.Name(s, "unused", "flying", "bounced", "dropped") }

// InFlight reports whether the bullet is moving.
func (b *Bullet) InFlight() bool { return b.Status == Flying || b.Status == Bounced }

// Pickup is the one power that is on offer, or soon will be.
type Pickup struct {
	Pos       fixed.Vec
	Announced int32  // the tick at which its place was made known
	Appeared  int32  // the tick at which it could first be taken, or zero
	Timer     uint16 // ticks until it appears; with NoPower, until the next is announced
	Count     uint16 // how many have been announced in this match
	Power     Power  // NoPower between one being taken and the next announced
	Ready     bool   // it has appeared, and can be taken
	Tilt      int16  // 1 or -1: the side of the maze that gets it, of two places that are as fair
}

// Power is what a pick-up gives.
type Power uint8

// The powers.
const (
	NoPower Power = iota
	// Shield takes one hit.
	Shield
	// Triple fires a fan of three for the price of one bullet.
	Triple
	// Breaker fires fast bullets that cannot be caught, and that break through inner walls.
	Breaker
)

func (p Power) String() string { return flat.Name(p, "none", "shield", "triple", "breaker") }

// Corrupt takes one from the Surplus of Players[1], as a fault in memory might,
// to try out desync repair. The state stays valid, and the difference lasts.
func Corrupt(s *State) { s.Players[1].Surplus-- }
