package arena

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/mazes"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// A ResultCard is the end of a match: its last kill once more, and then who won and how.
type ResultCard struct {
	serial   int // of the match that it is about
	slow     slowMotion
	appeared bool
	focus    ui.Focus
}

// Behind returns the frame for the arena to show: the match's own, except while its last kill is replayed.
func (r *ResultCard) Behind(a *view.App, frame *match.Frame) *match.Frame {
	if !frame.Over() {
		return frame
	}
	if r.serial != frame.Serial {
		*r = ResultCard{serial: frame.Serial}
		r.slow.start(frame, a.UI.Now)
	}
	return r.slow.frame(frame, a.UI.Now)
}

// Show draws the end of a match, over an arena that has been given [ResultCard.Behind].
// Once the card is up, it calls buttons to draw the footer and up to four rows of a
// column. They say what can be done next, and the first has the focus.
func (r *ResultCard) Show(a *view.App, frame *match.Frame, buttons func(column *draw.Rect)) {
	u, final := &a.UI, frame.ConfirmedWorld
	if r.slow.playing && !r.slow.skipped(u) {
		r.slow.label(a)
		return
	}
	if !r.appeared {
		r.appeared = true
		a.RaiseGuard()
	}
	a.Wants.Title = fmt.Sprintf("Result: %s %d-%d %s", frame.Names[0], final.Score[0], final.Score[1], frame.Names[1])
	card := a.Dialog(960, 490)
	drawVerdict(u, frame, card.CutTop(84))
	column := card.CutRight(390)
	card.CutRight(36)
	drawScore(u, frame, card.CutTop(140))
	drawStats(u, frame, card)

	u.Controls(&r.focus)
	lastRows := column.CutBottom(2*ui.RowHeight + ui.RowGap)
	buttons(&column)
	if u.Button(ui.Row(&lastRows), "Keep this maze", "") {
		keepMaze(a, final.DealtLayout())
	}
	if u.Button(ui.Row(&lastRows), "Save a clip", "the last 6 seconds") {
		saveClip(a, frame)
	}
}

// A RematchOffer is what the result card can say about playing again.
type RematchOffer struct {
	Possible bool
	Note     string
	// Instead, unless it is nil, is another match to go on to.
	Instead *view.Answer
}

// Run is Show with a rematch and a way out, and reports which was chosen.
func (r *ResultCard) Run(a *view.App, frame *match.Frame, again RematchOffer) (rematch, leave bool) {
	u := &a.UI
	r.Show(a, frame, func(column *draw.Rect) {
		if again.Possible {
			rematch = u.Button(ui.Row(column), "Rematch", again.Note) || TookAgain(u)
			if again.Instead != nil && u.Button(ui.Row(column), again.Instead.Text, "") {
				again.Instead.Do()
			}
			a.MenuFooter("leave", a.Either("rematch", a.KeyLabel(device.KeyR), "Y"))
		} else {
			u.Paragraph(again.Note, column.CutTop(2*(ui.RowHeight+ui.RowGap)).Inset(0, 14), theme.Body.Aligned(draw.Center))
			a.MenuFooter("leave")
		}
		leave = u.Button(ui.Row(column), "Leave", "") || u.WentBack()
	})
	return rematch, leave
}

// TookAgain reports whether the input is the one key that asks for the next match.
func TookAgain(u *ui.UI) bool { return u.TookKey(device.KeyR) || u.Took(ui.Again) }

func drawVerdict(u *ui.UI, frame *match.Frame, area draw.Rect) {
	result := verdict(frame, frame.ConfirmedWorld.Winner, matchWords)
	style := theme.Banner.In(result.color)
	if u.Width(result.text, style) > area.W {
		style = style.Sized(36)
	}
	u.Text(u.Fit(result.text, area.W, style), area.Center().Add(0, -8), style)
}

// seatOffset is how far each player's part of the result is from its middle.
const seatOffset = 155

func drawScore(u *ui.UI, frame *match.Frame, area draw.Rect) {
	final, middle := frame.ConfirmedWorld, area.Center().Add(0, -24)
	u.Text(fmt.Sprintf("%d – %d", final.Score[0], final.Score[1]), middle, theme.Heading.Sized(46).Aligned(draw.Center))
	for seat, side := range [...]float64{-seatOffset, seatOffset} {
		name := theme.Body.In(theme.Ink).Aligned(draw.Center)
		DrawTank(u, seat, middle.Add(side, 0), 22)
		u.Squeeze(frame.Names[seat], middle.Add(side, 48), 170, name)
	}
	if final.Ending != model.PlayedOut {
		u.Squeeze(final.HowItEnded(frame.Names), middle.Add(0, 76), area.W, theme.Body.In(theme.Gold).Aligned(draw.Center))
	} else if _, decided := final.Winner.Seat(); decided && final.Score[0] == final.Score[1] {
		u.Text("won on HP kept", middle.Add(0, 48), theme.Small.Aligned(draw.Center))
	}
}

// A statistic is one row of the result.
type statistic struct {
	name       string
	needsMoves bool
	value      func(model.Stats) string
}

// noValue stands for a statistic that cannot be worked out, such as the accuracy of no shots.
const noValue = "–"

var statistics = [...]statistic{
	{name: "Hits", value: func(t model.Stats) string { return fmt.Sprintf("%d of %d", t.Hits, t.Shots) }},
	{name: "Accuracy", value: func(t model.Stats) string {
		if t.Shots == 0 {
			return noValue
		}
		return fmt.Sprintf("%.0f%%", 100*t.Accuracy())
	}},
	{name: "Catches", needsMoves: true, value: func(t model.Stats) string { return strconv.Itoa(t.Catches) }},
	{name: "Longest shot", value: func(t model.Stats) string {
		if t.Hits == 0 {
			return noValue
		}
		return fmt.Sprintf("%.1f cells", t.Longest)
	}},
}

func drawStats(u *ui.UI, frame *match.Frame, area draw.Rect) {
	for _, s := range statistics {
		if s.needsMoves && !view.HasMoves(frame) {
			continue
		}
		u.Fill(area.CutTop(1), theme.Edge)
		middle := area.CutTop(45).Center()
		u.Text(s.name, middle, theme.Body.Aligned(draw.Center))
		for seat, side := range [...]float64{-seatOffset, seatOffset} {
			style := theme.Heading.Sized(20).In(theme.Players[seat]).Aligned(draw.Center)
			u.Text(s.value(frame.Highlights.Stats[seat]), middle.Add(side, 0), style)
		}
	}
	if frame.Highlights.Partial {
		u.Text("Counted only while you were here.", area.CutTop(26).Center(), theme.Small.Aligned(draw.Center))
	}
}

// keepMaze puts a maze among the player's own, and says where. The disk is left to another goroutine.
func keepMaze(a *view.App, layout maze.Layout) {
	now := a.UI.Now
	a.Go(func() {
		switch kept, isNew, err := mazes.Keep(a.Options.MazeDir, layout, now); {
		case err != nil:
			a.Notify("The maze was not kept: " + err.Error())
		case isNew:
			a.Notify("Maze kept as " + a.Named(kept.Path))
		default:
			a.Notify("You have this maze already: " + cmp.Or(a.Named(kept.Path), view.Sentence(kept.Name)))
		}
	})
}
