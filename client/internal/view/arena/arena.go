// Package arena shows a match: the maze, the scoreboard, banners, the HUD, the pause
// and result cards, and clips. Every screen with a match in it is made of these. It
// has no screen of its own, and must never steer or end a match.
package arena

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/sim"
)

// An Arena shows a match in the whole window: the maze, the scoreboard and the
// banners between rounds. Every screen with a match in it has one.
type Arena struct {
	scene   scene.Scene
	sounded bannerID // the last banner that was sounded
	counted int      // and the last number of a count after an outage
	Ended   bool     // its screen says how the match ended, in place of a banner
}

// Draw shows a frame whose match has started, leaving a strip free at the bottom.
func (r *Arena) Draw(a *view.App, frame *match.Frame, strip float64) {
	u, area := &a.UI, a.UI.Bounds()
	board := area.CutTop(scoreboardHeight)
	area.CutBottom(strip)
	a.Wants.Motion, a.Wants.Title = !frame.Over(), scoreline(frame)
	a.Wants.Lull = inLull(frame)

	maze := r.DrawMaze(a, frame, area.Inset(mazeMargin(a), 0))
	// In a tall window the scoreboard stays with the maze.
	board.Y = max(0, maze.Y-scoreboardHeight)
	drawScoreboard(u, frame, board.Center().Around(max(maze.W, 760), board.H))

	if isRerun(frame) {
		return // its banners have been shown
	}
	banner := bannerFor(frame)
	if banner.id != r.sounded && banner.text != "" {
		r.sounded = banner.id
		a.Play(banner.sound)
	}
	if !frame.Over() && !r.Ended {
		banner.draw(u, maze.Center())
	}
}

// DrawMaze shows and sounds the maze alone, and returns what it covers.
func (r *Arena) DrawMaze(a *view.App, frame *match.Frame, area draw.Rect) draw.Rect {
	r.scene.NoShake = !a.Settings.Shake
	for _, cue := range r.scene.Update(frame, a.UI.Now) {
		a.Cue(cue)
	}
	a.Maze = a.DrawAimed(&r.scene, frame, area)
	a.Wants.Showing = frame
	return a.Maze
}

// inLull reports whether nothing will move for a while yet.
func inLull(frame *match.Frame) bool {
	const noticeTicks = 12 // for the window to get ready
	newest := frame.Worlds.Newest()
	return newest.Phase == sim.Countdown && newest.Timer > noticeTicks
}

// scoreline says how a match stands, for the window's title.
func scoreline(frame *match.Frame) string {
	s := frame.ConfirmedWorld
	return fmt.Sprintf("Round %d: %s %d-%d %s", s.Round, frame.Names[0], s.Score[0], s.Score[1], frame.Names[1])
}
