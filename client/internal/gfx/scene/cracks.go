package scene

import (
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// healSeconds is how long a crack takes to fade when a rollback undoes it.
const healSeconds = 0.25

// cracks say how cracked each wall looks, from 0 to 1. A wall cracks as soon as
// its breaking is predicted, and falls only once that is confirmed. So a wall
// that has gone from the screen never comes back.
type cracks [maze.MaxSide][maze.MaxSide]float64

func (c *cracks) update(sure, predicted *model.World, frameSeconds float64) {
	for y := range c {
		for x := range c[y] {
			switch depth := &c[y][x]; {
			case !sure.Maze.Wall(x, y):
				*depth = 0
			case !predicted.Maze.Wall(x, y):
				*depth = 1
			default:
				*depth = max(0, *depth-frameSeconds/healSeconds)
			}
		}
	}
}

func (c *cracks) draw(p painter, grid *maze.Grid) {
	for y := range int(grid.Height) {
		for x, depth := range c[y][:grid.Width] {
			if depth > 0 {
				at := vec{float64(x) + 0.5 - float64(grid.Width)/2, float64(grid.Height)/2 - float64(y) - 0.5}
				p.stamp(draw.Square, at, 0.5, theme.Night.Fade(0.6*depth))
				p.stamp(draw.Crack, at, 0.5, theme.Ink.Fade(0.8*depth))
			}
		}
	}
}
