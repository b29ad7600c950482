package duelbot

import (
	"math/bits"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// leaveTicks is how long before a ring turns deadly a bot keeps out of it.
const leaveTicks = 40

// doomed reports whether a position is deadly, or soon will be.
func doomed(s *duel.State, pos fixed.Vec) bool { return s.TicksToDeadly(s.CellAt(pos)) < leaveTicks }

// route knows how far every cell of a maze is from one goal.
type route struct {
	walls [maze.MaxSide + 1]uint32
	goal  maze.Cell

	// steps is 1 at the goal and one more for each cell away. Walls hold 0.
	steps [maze.MaxSide + 1][maze.MaxSide + 1]uint16
}

// lead makes the route end at a position.
func (r *route) lead(s *duel.State, to fixed.Vec) {
	if goal := s.CellAt(to); goal != r.goal || s.Maze.Rows != r.walls {
		r.walls, r.goal = s.Maze.Rows, goal
		r.survey(int(s.Maze.Height))
	}
}

// survey fills in steps, a wave of cells at a time.
func (r *route) survey(height int) {
	clear(r.steps[:])
	closed := r.walls
	var wave [len(closed)]uint32
	wave[r.goal.Y] = 1 << r.goal.X
	for steps, spreading := uint16(1), true; spreading; steps++ {
		spreading = false
		above := uint32(0)
		for y := 1; y < height-1; y++ {
			row := wave[y]
			for rest := row; rest != 0; rest &= rest - 1 {
				r.steps[y][bits.TrailingZeros32(rest)], spreading = steps, true
			}
			closed[y] |= row
			wave[y], above = (row<<1|row>>1|above|wave[y+1])&^closed[y], row
		}
	}
}

func (r *route) at(c maze.Cell) uint16 { return r.steps[c.Y][c.X] }

// toward returns the way to go from one position to reach another, or to get
// out of a doomed ring.
func (r *route) toward(s *duel.State, from, to fixed.Vec) sim.Direction {
	if doomed(s, from) {
		return inward(s, from)
	}
	r.lead(s, to)
	here := s.CellAt(from)
	if here == r.goal {
		return bearing(to.Sub(from))
	}
	// Ties go to the cell that is nearer as the crow flies, which favours no side of the maze.
	best, bestCost := here, r.cost(s, here, to)
	for _, d := range compass {
		next := maze.Cell{X: here.X + d.X, Y: here.Y - d.Y}
		cutsCorner := r.at(maze.Cell{X: next.X, Y: here.Y}) == 0 || r.at(maze.Cell{X: here.X, Y: next.Y}) == 0
		if r.at(next) == 0 || r.at(next) > r.at(best) || cutsCorner || s.TicksToDeadly(next) < leaveTicks {
			continue
		}
		if cost := r.cost(s, next, to); cost < bestCost {
			best, bestCost = next, cost
		}
	}
	if best == here {
		return inward(s, from) // the way is through a doomed ring
	}
	return bearing(s.Centre(best).Sub(from))
}

// cost orders cells by steps, and then as the crow flies.
func (r *route) cost(s *duel.State, c maze.Cell, to fixed.Vec) int64 {
	return int64(r.at(c))<<32 + int64(distance(s.Centre(c), to))
}

// inward returns the way to the neighbouring cell that stays safe for longest.
func inward(s *duel.State, from fixed.Vec) (way sim.Direction) {
	here := s.CellAt(from)
	longest, nearest := s.TicksToDeadly(here), distance(from, fixed.Vec{})
	for _, d := range compass {
		next := maze.Cell{X: here.X + d.X, Y: here.Y - d.Y}
		if s.Maze.Wall(int(next.X), int(next.Y)) {
			continue
		}
		safeFor, fromCentre := s.TicksToDeadly(next), distance(s.Centre(next), fixed.Vec{})
		asSafeButNearer := safeFor == longest && fromCentre < nearest
		if safeFor > longest || asSafeButNearer {
			way, longest, nearest = d, safeFor, fromCentre
		}
	}
	return way
}
