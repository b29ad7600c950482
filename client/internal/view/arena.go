package view

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/sim"
)

// An arena shows a match in the whole window: the maze, the scoreboard and the
// banners between rounds. Every screen with a match in it has one.
type arena struct {
	scene   scene.Scene
	sounded bannerID // the last banner that was sounded
	counted int      // and the last number of a count after an outage
	ended   bool     // its screen says how the match ended, in place of a banner
}

// draw shows a frame whose match has started, leaving a strip free at the bottom.
func (r *arena) draw(a *App, frame *match.Frame, strip float64) {
	u, area := &a.ui, a.ui.Bounds()
	board := area.CutTop(scoreboardHeight)
	area.CutBottom(strip)
	a.wants.motion, a.wants.title = !frame.Over(), scoreline(frame)
	a.wants.lull = inLull(frame)

	maze := r.drawMaze(a, frame, area.Inset(a.mazeMargin(), 0))
	// In a tall window the scoreboard stays with the maze.
	board.Y = max(0, maze.Y-scoreboardHeight)
	drawScoreboard(u, frame, board.Center().Around(max(maze.W, 760), board.H))

	if isRerun(frame) {
		return // its banners have been shown
	}
	news := bannerFor(frame)
	if news.id != r.sounded && news.text != "" {
		r.sounded = news.id
		a.play(news.sound)
	}
	if !frame.Over() && !r.ended {
		news.draw(u, maze.Center())
	}
}

// drawMaze shows and sounds the maze alone, and returns what it covers.
func (r *arena) drawMaze(a *App, frame *match.Frame, area draw.Rect) draw.Rect {
	r.scene.NoShake = !a.settings.Shake
	for _, cue := range r.scene.Update(frame, a.ui.Now) {
		a.cue(cue)
	}
	a.maze = a.drawAimed(&r.scene, frame, area)
	a.wants.showing = frame
	return a.maze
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

// A banner is an announcement: a count, the start, or who won.
type banner struct {
	id          bannerID
	text, above string
	color       draw.Color
	sound       sound.Clip
	opacity     float64
	bare        bool // it has no card behind it, since play is under way
}

type bannerID struct {
	serial int
	round  uint32
	phase  sim.Phase
	count  int32
}

// bannerFor returns what there is to announce. Results come only from the confirmed
// state, so that no rollback ever takes one back.
func bannerFor(frame *match.Frame) banner {
	const goTicks = 30
	newest, confirmed := frame.Worlds.Newest(), frame.ConfirmedWorld
	c := banner{id: bannerID{frame.Serial, newest.Round, newest.Phase, 0}, color: theme.Ink, opacity: 1}
	sinceStart := newest.Rules.RoundTicks - newest.Timer
	switch {
	case confirmed.Phase == sim.Over:
		return verdict(frame, confirmed.Winner, matchWords)
	case newest.Phase == sim.Countdown:
		c.id.count = (newest.Timer + sim.TicksPerSecond - 1) / sim.TicksPerSecond
		c.text, c.above, c.sound = strconv.Itoa(int(c.id.count)), roundName(newest), sound.Count
		if newest.Round > 1 {
			c.text = "READY"
		}
	case newest.Phase == sim.Fight && sinceStart < goTicks:
		c.text, c.color, c.sound, c.bare = "GO!", theme.Gold, sound.Go, true
		c.opacity = 2 * (1 - float64(sinceStart)/goTicks)
	case confirmed.Phase == sim.RoundOver:
		c = verdict(frame, confirmed.RoundWinner, roundWords)
		if c.above = "KNOCK-OUT"; !confirmed.SomeoneFell() {
			c.above = "TIME IS UP"
		}
		// The card waits a moment, so as not to hide the knock-out.
		c.opacity = float64(confirmed.Rules.PauseTicks-confirmed.Timer-15) / 8
	}
	return c
}

func roundName(w *model.World) string {
	name := fmt.Sprintf("ROUND %d", w.Round)
	if w.Round == 1 { // a guest who came by the command line has seen no lobby
		name = strings.ToUpper(w.Rules.Name()) + "  ·  " + name
	}
	if w.MatchPoint() {
		name += "  ·  MATCH POINT"
	}
	return name
}

// verdictWords are how a result is put to its winner, its loser and onlookers.
type verdictWords struct {
	won, lost, named string
	wonClip          sound.Clip
	lostClip         sound.Clip
}

var (
	roundWords = verdictWords{"YOUR ROUND", "ROUND LOST", "%s scores", sound.RoundWon, sound.RoundLost}
	matchWords = verdictWords{"VICTORY", "DEFEAT", "%s wins", sound.Victory, sound.Defeat}
)

func verdict(frame *match.Frame, outcome sim.Outcome, words verdictWords) banner {
	id := bannerID{frame.Serial, frame.ConfirmedWorld.Round, frame.ConfirmedWorld.Phase, 0}
	winner, ok := outcome.Seat()
	c := banner{id: id, color: theme.Players[winner], sound: words.wonClip, opacity: 1}
	switch {
	case !ok:
		c.text, c.color, c.sound = "DRAW", theme.Ink, words.lostClip
	case frame.Local[0] == frame.Local[1]:
		c.text = fmt.Sprintf(words.named, frame.Names[winner]) // as spelled: capitals depend on the language
	case frame.Local[winner]:
		c.text = words.won
	default:
		c.text, c.sound = words.lost, words.lostClip
	}
	return c
}

func (c *banner) draw(u *ui.UI, at draw.Point) {
	if c.text == "" {
		return
	}
	style, caption := theme.Banner.Sized(56).In(c.color.Fade(c.opacity)), theme.Caption.Aligned(draw.Center)
	if c.bare {
		u.Text(c.text, at, style.Sized(96))
		return
	}
	width := max(u.Width(c.text, style), u.Width(c.above, caption)) + 80
	u.Round(at.Around(max(width, 190), 124), 18, theme.Night.Fade(0.88*draw.Clamp(c.opacity)))
	u.Text(c.above, at.Add(0, -35), caption.In(theme.Muted.Fade(c.opacity)))
	u.Text(c.text, at.Add(0, 12), style)
}
