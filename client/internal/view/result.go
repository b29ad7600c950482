package view

import (
	"fmt"
	"strconv"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

// A resultCard is the end of a match: its last kill once more, and then who won and how.
type resultCard struct {
	serial   int // of the match that it is about
	slow     slowMotion
	appeared bool
	focus    ui.Focus
}

// behind returns the frame for the arena to show: the match's own, except while its last kill is replayed.
func (r *resultCard) behind(a *App, frame *match.Frame) *match.Frame {
	if !frame.Over() {
		return frame
	}
	if r.serial != frame.Serial {
		*r = resultCard{serial: frame.Serial}
		r.slow.start(frame, a.ui.Now)
	}
	return r.slow.frame(frame, a.ui.Now)
}

// show draws the end of a match, over an arena that has been given [resultCard.behind].
// Once the card is up, it calls buttons to draw the footer and up to four rows of a
// column. They say what can be done next, and the first has the focus.
func (r *resultCard) show(a *App, frame *match.Frame, buttons func(column *draw.Rect)) {
	u, final := &a.ui, frame.ConfirmedWorld
	if r.slow.playing && !r.slow.skipped(u) {
		r.slow.label(a)
		return
	}
	if !r.appeared {
		r.appeared = true
		a.guard.raise(u.Now)
	}
	a.wants.title = fmt.Sprintf("Result: %s %d-%d %s", frame.Names[0], final.Score[0], final.Score[1], frame.Names[1])
	card := a.dialog(960, 490)
	drawVerdict(u, frame, card.CutTop(84))
	column := card.CutRight(390)
	card.CutRight(36)
	drawScore(u, frame, card.CutTop(140))
	drawStats(u, frame, card)

	u.Controls(&r.focus)
	keepsakes := column.CutBottom(2*ui.RowHeight + ui.RowGap)
	buttons(&column)
	if u.Button(ui.Row(&keepsakes), "Keep this maze", "") {
		a.keepMaze(final.DealtLayout())
	}
	if u.Button(ui.Row(&keepsakes), "Save a clip", "the last 6 seconds") {
		a.saveClip(frame)
	}
}

// A rematchOffer is what the result card can say about playing again.
type rematchOffer struct {
	possible bool
	note     string
}

// run is show with a rematch and a way out, and reports which was chosen.
func (r *resultCard) run(a *App, frame *match.Frame, again rematchOffer) (rematch, leave bool) {
	u := &a.ui
	r.show(a, frame, func(column *draw.Rect) {
		if again.possible {
			rematch = u.Button(ui.Row(column), "Rematch", again.note) || tookAgain(u)
			a.menuFooter("leave", a.either("rematch", a.keyLabel(device.KeyR), "Y"))
		} else {
			u.Paragraph(again.note, column.CutTop(2*(ui.RowHeight+ui.RowGap)).Inset(0, 14), theme.Body.Aligned(draw.Center))
			a.menuFooter("leave")
		}
		leave = u.Button(ui.Row(column), "Leave", "") || u.WentBack()
	})
	return rematch, leave
}

// tookAgain reports whether the input is the one key that asks for the next match.
func tookAgain(u *ui.UI) bool { return u.TookKey(device.KeyR) || u.Took(ui.Again) }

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
		drawTank(u, seat, middle.Add(side, 0), 22)
		u.Squeeze(frame.Names[seat], middle.Add(side, 48), 170, name)
	}
	if _, decided := final.Winner.Seat(); decided && final.Score[0] == final.Score[1] {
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
		if s.needsMoves && !hasMoves(frame) {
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
