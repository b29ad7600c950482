// Package maze makes, checks, reads and writes the grids that matches are
// played on.
//
// A seed must give the same grid on every CPU and in every release, so the
// package never uses floating point, map order or the standard library's
// random numbers.
package maze

import (
	"fmt"
	"math/bits"
)

// Limits and defaults for a grid's sides, in cells, outer wall included.
const (
	MinSide       = 7
	MaxSide       = 31
	DefaultWidth  = 22
	DefaultHeight = 16
)

// Cell is a place in a grid, counted from 0 at the top left, as in its text.
type Cell struct{ X, Y int8 }

// Grid is a maze. It is a flat value, so it can be part of a match's state.
type Grid struct {
	// Rows holds the walls: bit x of Rows[y] is set if that cell is one. Bits
	// outside the grid are clear. The spare row lets a reader mask an index
	// instead of checking it.
	Rows          [MaxSide + 1]uint32
	Width, Height int16
	Spawns        [2]Cell
}

// Wall reports whether the cell in column x of row y is a wall. Everything
// outside the grid is.
func (g *Grid) Wall(x, y int) bool {
	if x < 0 || y < 0 || x >= int(g.Width) || y >= min(int(g.Height), len(g.Rows)) {
		return true
	}
	return g.Rows[y]>>x&1 != 0
}

// fault is an error at one place in a maze. Lines and columns count from 1.
type fault struct {
	line, column int
	cause        string
}

func (f *fault) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", f.line, f.column, f.cause)
}

func faultAt(x, y int, format string, args ...any) error {
	return &fault{line: y + 1, column: x + 1, cause: fmt.Sprintf(format, args...)}
}

// Validate returns nil if a match can be played on g: its size is within the
// limits, its outer wall is closed, and all of its floor, both spawns included,
// is connected.
func (g *Grid) Validate() error {
	if err := checkSize(int(g.Width), int(g.Height)); err != nil {
		return err
	}
	if err := g.checkOuterWall(); err != nil {
		return err
	}
	for i, spawn := range g.Spawns {
		if g.Wall(int(spawn.X), int(spawn.Y)) {
			return faultAt(int(spawn.X), int(spawn.Y), "spawn %d is not on the floor", i+1)
		}
	}
	if spawn := g.Spawns[0]; spawn == g.Spawns[1] {
		return faultAt(int(spawn.X), int(spawn.Y), "both spawns are in one cell")
	}
	return g.checkConnected()
}

func checkSize(width, height int) error {
	if min(width, height) < MinSide || max(width, height) > MaxSide {
		return fmt.Errorf("the maze is %dx%d; each side must be %d to %d cells", width, height, MinSide, MaxSide)
	}
	return nil
}

// fullRow is a row of nothing but wall.
func (g *Grid) fullRow() uint32 { return 1<<g.Width - 1 }

func (g *Grid) checkOuterWall() error {
	for y, row := range g.Rows {
		allowed, required := g.fullRow(), 1|uint32(1)<<(g.Width-1)
		switch {
		case y >= int(g.Height):
			allowed, required = 0, 0
		case y == 0 || y == int(g.Height)-1:
			required = allowed
		}
		if stray := row &^ allowed; stray != 0 {
			return faultAt(bits.TrailingZeros32(stray), y, "a wall lies outside the maze")
		}
		if gaps := required &^ row; gaps != 0 {
			return faultAt(bits.TrailingZeros32(gaps), y, "the outer wall is open here; close it with #")
		}
	}
	return nil
}

// checkConnected floods the floor from the first spawn, a row of bits at a
// time. The outer wall must be closed.
func (g *Grid) checkConnected() error {
	var reached [len(g.Rows)]uint32
	reached[g.Spawns[0].Y] = 1 << g.Spawns[0].X
	for growing := true; growing; {
		growing = false
		for y := 1; y < int(g.Height)-1; y++ {
			row := reached[y]
			reached[y] = (row | row<<1 | row>>1 | reached[y-1] | reached[y+1]) &^ g.Rows[y]
			growing = growing || reached[y] != row
		}
	}
	if spawn := g.Spawns[1]; reached[spawn.Y]>>spawn.X&1 == 0 {
		return faultAt(int(spawn.X), int(spawn.Y), "spawn 2 cannot be reached from spawn 1; open a way between them")
	}
	for y := range int(g.Height) {
		if cutOff := g.fullRow() &^ g.Rows[y] &^ reached[y]; cutOff != 0 {
			return faultAt(bits.TrailingZeros32(cutOff), y, "this floor cannot be reached; open a way to it or fill it with #")
		}
	}
	return nil
}
