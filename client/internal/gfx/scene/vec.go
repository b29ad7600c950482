package scene

import (
	"cmp"
	"math"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// A vec is a place or a step in the world: cells from the centre, y up.
type vec struct{ x, y float64 }

func cells(n fixed.Num) float64 { return float64(n) / float64(fixed.One) }

func vecOf(v fixed.Vec) vec { return vec{cells(v.X), cells(v.Y)} }

func (v vec) fixed() fixed.Vec {
	return fixed.Vec{X: fixed.Num(v.x * float64(fixed.One)), Y: fixed.Num(v.y * float64(fixed.One))}
}

func polar(angle, length float64) vec {
	sin, cos := math.Sincos(angle)
	return vec{cos * length, sin * length}
}

func (v vec) add(w vec) vec               { return vec{v.x + w.x, v.y + w.y} }
func (v vec) sub(w vec) vec               { return vec{v.x - w.x, v.y - w.y} }
func (v vec) times(k float64) vec         { return vec{v.x * k, v.y * k} }
func (v vec) toward(w vec, k float64) vec { return v.add(w.sub(v).times(k)) }
func (v vec) length() float64             { return math.Hypot(v.x, v.y) }
func (v vec) angle() float64              { return math.Atan2(v.y, v.x) }

// edge returns the corner, or the middle of the side, of a square of some half-width that v leads to.
func (v vec) edge(half float64) vec {
	return vec{half * float64(cmp.Compare(v.x, 0)), half * float64(cmp.Compare(v.y, 0))}
}

// cell returns the column and row that the point is in.
func (v vec) cell(w *model.World) (x, y int) {
	return int(math.Floor(v.x + float64(w.Maze.Width)/2)), int(math.Floor(float64(w.Maze.Height)/2 - v.y))
}

// inWall reports whether the point is within a wall, or outside the maze.
func (v vec) inWall(w *model.World) bool { return w.Maze.Wall(v.cell(w)) }

func (v vec) inBricks(w *model.World) bool { return w.Maze.Breaks(v.cell(w)) }
