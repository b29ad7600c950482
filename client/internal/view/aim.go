package view

import (
	"image"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/match"
)

// DrawAimed draws a scene that the people at this machine aim in, and marks
// where the mouse does. It returns what the maze covers.
func (a *App) DrawAimed(s *scene.Scene, frame *match.Frame, area draw.Rect) draw.Rect {
	s.Intents = a.Controls.Peek(frame.Steered)
	maze := s.Draw(&a.UI.Canvas, area)
	if a.aimedIn = s; frame.Steered != [2]bool{} {
		a.steeredIn = frame
	}
	aims := a.point(a.pointer)
	if a.usedMouse = aims && HasMoves(frame) && a.steeredIn != nil; a.usedMouse {
		a.UI.Icon(draw.Hoop, a.UI.Point(a.pointer), 9, draw.East, theme.Ink.Fade(0.8))
	}
	return maze
}

// point notes where the mouse is, and reports whether it is aiming. The next
// tick has its place in the world, whether or not a frame comes first.
func (a *App) point(at image.Point) (aims bool) {
	a.pointer = at
	return a.aimedIn != nil && a.Controls.PointAt(a.aimedIn.Place(at))
}
