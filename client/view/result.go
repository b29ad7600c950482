package view

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/client/internal/ui"
	"github.com/backtrack-game/backtrack/client/match"
)

// guardTime is how long a card that interrupts play ignores its buttons, because
// the key that presses them may be the one that was firing a moment ago.
const guardTime = 700 * time.Millisecond

// A guard swallows presses for guardTime from when it is first used.
type guard struct{ since time.Time }

func (g *guard) apply(u *ui.UI) {
	if g.since.IsZero() {
		g.since = u.Now
	}
	if u.Now.Sub(g.since) < guardTime {
		u.Took(ui.Accept)
	}
}

// A resultCard shows who won, and offers a rematch.
type resultCard struct {
	focus  ui.Focus
	serial int // of the match that it last showed
	guard  guard
}

// An offer is what the result card can say about playing again.
type offer struct {
	possible bool
	note     string
}

// run shows the result of a match that is over, and reports what was chosen.
func (r *resultCard) run(a *App, frame *match.Frame, again offer) (rematch, leave bool) {
	u, final := &a.ui, frame.ConfirmedWorld
	if r.serial != frame.Serial {
		*r = resultCard{serial: frame.Serial}
	}
	r.guard.apply(u)
	card := a.dialog(560, 380)
	result := verdict(frame, final.Winner, matchWords)
	a.wants.title = fmt.Sprintf("Result: %s %d-%d %s", frame.Names[0], final.Score[0], final.Score[1], frame.Names[1])
	style := theme.Banner.In(result.color)
	if u.Width(result.text, style) > card.W {
		style = style.Sized(36)
	}
	u.Text(u.Fit(result.text, card.W, style), card.CutTop(84).Center(), style)

	middle := card.CutTop(130).Center().Add(0, -14)
	u.Text(fmt.Sprintf("%d – %d", final.Score[0], final.Score[1]), middle, theme.Heading.Sized(46).Aligned(draw.Center))
	for seat, side := range [...]float64{-1, 1} {
		name := theme.Body.In(theme.Ink).Aligned(draw.Center)
		drawTank(u, seat, middle.Add(side*160, 0), 22)
		u.Text(u.Fit(frame.Names[seat], 170, name), middle.Add(side*160, 44), name)
	}
	if _, decided := final.Winner.Seat(); decided && final.Score[0] == final.Score[1] {
		u.Text("won on HP kept", middle.Add(0, 44), theme.Small.Aligned(draw.Center))
	}

	u.Controls(&r.focus)
	if again.possible {
		rematch = u.Button(ui.Row(&card), "Rematch", again.note) || u.TookKey(device.KeyR) || u.Took(ui.Again)
		a.menuFooter("leave", a.either("rematch", a.keyLabel(device.KeyR), "Y"))
	} else {
		u.Text(again.note, ui.Row(&card).Center(), theme.Body.Aligned(draw.Center))
		a.menuFooter("leave")
	}
	return rematch, u.Button(ui.Row(&card), "Leave", "") || u.WentBack()
}

// A pauseCard is the menu within a match.
type pauseCard struct {
	open  bool
	focus ui.Focus
}

// toggle opens or closes the card if the input asks.
func (p *pauseCard) toggle(u *ui.UI) {
	if u.Took(ui.Menu) || p.open && u.Took(ui.Back) {
		*p = pauseCard{open: !p.open}
	}
}

// run shows the open card. More draws that many further controls into a column.
// It reports whether the player chose to leave.
func (p *pauseCard) run(a *App, title, note string, rows int, more func(column *draw.Rect)) (leave bool) {
	u := &a.ui
	card := a.dialog(500, 150+float64(rows+3)*(ui.RowHeight+ui.RowGap))
	u.Text(title, card.CutTop(50).Center(), theme.Title.Aligned(draw.Center))
	u.Text(note, card.CutTop(54).Center().Add(0, -6), theme.Body.Aligned(draw.Center))
	u.Controls(&p.focus)
	if u.Button(ui.Row(&card), "Resume", "") {
		p.open = false
	}
	more(&card)
	a.volumeChoice(ui.Row(&card))
	a.menuFooter("resume", changeHint)
	return u.Button(ui.Row(&card), "Leave the match", "")
}
