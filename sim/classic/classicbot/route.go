package classicbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// route knows how far every cell of a maze is from one goal.
type route struct {
	grid maze.Grid
	goal maze.Cell

	// steps is 1 at the goal and one more for each cell away. Walls hold 0.
	steps [maze.MaxSide][maze.MaxSide]uint16
}

// toward returns the way to go from one position to reach another.
func (r *route) toward(s *classic.State, from, to fixed.Vec) sim.Direction {
	if goal := s.CellAt(to); goal != r.goal || s.Grid != r.grid {
		r.grid, r.goal = s.Grid, goal
		r.survey()
	}
	here := s.CellAt(from)
	if here == r.goal {
		return bearing(to.Sub(from))
	}
	// Ties go to the cell that is nearer as the crow flies, which favours no
	// side of the maze.
	crowFlies := func(c maze.Cell) fixed.Num {
		gap := to.Sub(s.Centre(c))
		return gap.X.Mul(gap.X) + gap.Y.Mul(gap.Y)
	}
	best := here
	for _, d := range compass {
		next := neighbour(here, d)
		cutsCorner := r.at(maze.Cell{X: next.X, Y: here.Y}) == 0 || r.at(maze.Cell{X: here.X, Y: next.Y}) == 0
		if r.at(next) == 0 || cutsCorner {
			continue
		}
		shorter := r.at(next) < r.at(best)
		straighter := r.at(next) == r.at(best) && crowFlies(next) < crowFlies(best)
		if shorter || straighter {
			best = next
		}
	}
	return bearing(s.Centre(best).Sub(from))
}

func (r *route) at(c maze.Cell) uint16 { return r.steps[c.Y][c.X] }

// neighbour returns the next cell in direction d. Rows count downward.
func neighbour(c maze.Cell, d sim.Direction) maze.Cell { return maze.Cell{X: c.X + d.X, Y: c.Y - d.Y} }

// survey fills in steps, breadth-first from the goal.
func (r *route) survey() {
	clear(r.steps[:])
	r.steps[r.goal.Y][r.goal.X] = 1
	queue := append(make([]maze.Cell, 0, maze.MaxSide*maze.MaxSide), r.goal)
	for i := 0; i < len(queue); i++ {
		for _, d := range [...]sim.Direction{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			if next := neighbour(queue[i], d); !r.grid.Wall(int(next.X), int(next.Y)) && r.at(next) == 0 {
				r.steps[next.Y][next.X] = r.at(queue[i]) + 1
				queue = append(queue, next)
			}
		}
	}
}
