// Package classic is Backtrack's first set of rules, Classic and Ricochet, which
// are frozen. It has a [State], two [Input] values, and [Step], the only way from
// one tick to the next. It keeps every promise of package sim.
package classic

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// BulletsPerPlayer is how many bullets one player can have in flight.
const BulletsPerPlayer = 6

// State is everything that can affect the future of a match. It is flat: save
// it by assignment and compare it with ==.
//
// Its fields, and those of the types within it, are ordered and sized to leave
// no padding, because its memory is its encoding.
type State struct {
	Seed        uint64 // that the maze was dealt from; for show only
	Tick        int32  // steps taken
	Round       uint32 // counted from 1
	Score       [2]uint32
	Timer       int32 // ticks left in this phase
	Phase       sim.Phase
	RoundWinner sim.Outcome // of the round that just ended; Undecided until it has
	Rules       Rules
	Grid        maze.Grid
	Players     [2]Player

	// Bullets keep their slot for life. The first half are player 0's, and a
	// free slot is all zero.
	Bullets [2 * BulletsPerPlayer]Bullet
}

// Player is one of the two duellists: a square that does not turn.
type Player struct {
	Pos, Vel fixed.Vec
	Surplus  int32 // HP left over from earlier rounds, which settles a level score
	HP       int16 // zero or less once knocked out
	Action   Action
	Timer    uint16 // ticks of hitstun left
	Cooldown uint16 // ticks until the next shot; it rises only on firing
	Immunity uint16 // ticks until bullets hurt again
	Aim      sim.Direction
}

// Action is what a player is doing.
type Action uint16

// The actions.
const (
	Idle Action = iota
	Moving
	Stunned
	KnockedOut
)

func (a Action) String() string { return flat.Name(a, "idle", "moving", "stunned", "knocked_out") }

// Bullet is a shot in flight. Owner and Born together identify it within a match.
type Bullet struct {
	Pos, Vel fixed.Vec
	Born     int32  // the tick of the first state that it is in
	Life     uint16 // ticks left
	Owner    uint8  // index in State.Players
	Bounces  uint8  // so far
}

// Live reports whether the slot holds a bullet.
func (b *Bullet) Live() bool { return b.Life > 0 }

// NewState returns tick 0 of a match, or what is wrong with the rules or grid.
func NewState(rules Rules, grid maze.Grid) (State, error) {
	s := State{Rules: rules, Grid: grid}
	if err := s.validateSetup(); err != nil {
		return State{}, err
	}
	s.startRound(rules.CountdownTicks)
	return s, nil
}

// Centre returns the position of the middle of a cell.
func (s *State) Centre(cell maze.Cell) fixed.Vec {
	corner := s.extent()
	return fixed.Vec{
		X: fixed.FromInt(int(cell.X)) + fixed.One/2 - corner.X,
		Y: corner.Y - fixed.FromInt(int(cell.Y)) - fixed.One/2,
	}
}

// CellAt returns the cell that holds a position within the maze.
func (s *State) CellAt(pos fixed.Vec) maze.Cell {
	corner := s.extent()
	return maze.Cell{X: int8((corner.X + pos.X).Floor()), Y: int8((corner.Y - pos.Y).Floor())}
}

// extent is the position of the maze's top right corner.
func (s *State) extent() fixed.Vec {
	return fixed.Vec{X: fixed.Num(s.Grid.Width) * (fixed.One / 2), Y: fixed.Num(s.Grid.Height) * (fixed.One / 2)}
}

// Corrupt takes one HP from Players[1], as a fault in memory might, to try out
// desync repair. The state stays valid. The difference outlasts the round,
// because it is carried into the player's Surplus.
func Corrupt(s *State) { s.Players[1].HP-- }
