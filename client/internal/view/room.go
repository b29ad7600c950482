package view

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/p2p"
)

// This file is the room: where two players are between matches.

// The room's layout: three columns, as tall as a host's controls.
const (
	roomRows   = 8
	termsWidth = 380
	chatWidth  = 300
	roomGap    = 24
)

func (s *onlineScreen) runRoom(a *App, status *match.OnlineStatus) {
	u, evening := &a.ui, &status.Evening
	page := a.page("The room", connectionWords(status))
	a.wants.title = roomTitle(evening)
	page = page.CutTop(roomRows*(ui.RowHeight+ui.RowGap) - ui.RowGap)
	column := page.CutLeft(termsWidth)
	page.CutLeft(roomGap)
	chat := page.CutRight(chatWidth)
	page.CutRight(roomGap)
	drawPlayers(u, evening, page.CutTop(150))

	u.Controls(&s.roomFocus)
	s.runReady(u, evening, ui.Row(&column))
	if evening.Plan != nil {
		s.terms.run(a, s.match, evening, &column)
		s.drawPlan(u, evening, page)
	} else {
		u.Paragraph("The host's game does not say what it will play next.", page.Inset(20, 40), theme.Body.Aligned(draw.Center))
	}
	s.runHostsRows(a, status, &column)
	leave := u.Button(ui.Row(&column), "Leave", "")
	s.runChat(a, evening, chat)

	hints := append([]ui.Hint{a.either("ready", a.keyLabel(device.KeyR), "Y")}, s.talk.offer(a, evening)...)
	a.menuFooter("leave", hints...)
	if leave || u.WentBack() {
		s.askToLeave(a, status)
	}
}

// hostsRows returns how many rows runHostsRows takes.
func hostsRows(status *match.OnlineStatus) (rows int) {
	if status.Room != nil {
		rows++
	}
	if status.Stays {
		rows++
	}
	return rows
}

// runHostsRows offers what only a host can do, in the room or in a match.
func (s *onlineScreen) runHostsRows(a *App, status *match.OnlineStatus, column *draw.Rect) {
	u, evening := &a.ui, &status.Evening
	if status.Room != nil && u.Button(ui.Row(column), "Copy the watch code", "") {
		s.copyWatchCode(a, status.Room)
	}
	if status.Stays && u.Button(ui.Row(column), "Send "+evening.Names[evening.Other()]+" away", "") {
		s.askToSendAway(evening)
	}
}

func roomTitle(evening *match.Evening) string {
	wins := evening.Tally.Wins
	title := fmt.Sprintf("Room: %s %d-%d %s", evening.Names[0], wins[0], wins[1], evening.Names[1])
	if evening.Plan != nil {
		title += ". " + describe(*evening.Plan)
	}
	if line, ok := latestLine(evening); ok { // for a player who is waiting in another window
		title += fmt.Sprintf(" (%s: %s)", evening.Names[line.From], line.Text)
	}
	return title
}

func (s *onlineScreen) runReady(u *ui.UI, evening *match.Evening, row draw.Rect) {
	ready, text, note := evening.Ready[evening.Me], "I am ready", ""
	switch {
	case ready && evening.Talks:
		text, note = "Ready!", "press again to wait"
	case ready:
		text, note = "Ready!", "waiting…"
	case evening.Ready[evening.Other()]:
		note = "and play starts"
	}
	if u.Button(row, text, note) || tookAgain(u) {
		s.match.SetReady(!ready)
	}
}

func (s *onlineScreen) drawPlan(u *ui.UI, evening *match.Evening, area draw.Rect) {
	plan, note := s.terms.plan(u.Now, evening), theme.Small.Aligned(draw.Center)
	words := modeOf(plan).note
	switch {
	case evening.GuestPicks && evening.Hosting():
		words = evening.Names[evening.Other()] + " lost, and may pick the maze."
	case evening.GuestPicks:
		words, note.Color = "You lost, so you may pick the maze.", theme.Gold
	}
	u.Squeeze(words, area.CutTop(44).Center(), area.W, note)
	s.terms.preview.drawCaptioned(u, plan, area)
}

func (s *onlineScreen) runChat(a *App, evening *match.Evening, column draw.Rect) {
	u := &a.ui
	buttons := column.CutBottom(2 * (ui.RowHeight + ui.RowGap))
	buttons.CutTop(ui.RowGap)
	u.Card(column)
	column = column.Inset(16, 12)
	u.Text("CHAT", draw.Pt(column.X, column.CutTop(28).Center().Y), theme.Caption)
	if !evening.Talks {
		u.Paragraph("The other player's game has no chat.", column, theme.Small)
		return
	}
	drawChat(u, evening, column)
	if u.Button(ui.Row(&buttons), "Say something", "") {
		s.talk.show(a)
	}
	if u.Button(ui.Row(&buttons), muteLabel(evening), evening.Names[evening.Other()]) {
		s.match.Mute(!evening.Muted)
	}
}

// drawPlayers shows who is here, who is ready, and how the evening stands.
func drawPlayers(u *ui.UI, evening *match.Evening, card draw.Rect) {
	const apart = 108
	u.Card(card)
	middle, tally := card.Center().Add(0, -30), evening.Tally
	small := theme.Small.Aligned(draw.Center)
	u.Text(fmt.Sprintf("%d – %d", tally.Wins[0], tally.Wins[1]), middle, theme.Heading.Sized(36).Aligned(draw.Center))
	if tally.Draws > 0 {
		u.Text(fmt.Sprintf("%d drawn", tally.Draws), middle.Add(0, 74), small)
	}
	for seat, side := range [...]float64{-apart, apart} {
		name := theme.Body.In(theme.Ink).Aligned(draw.Center)
		drawTank(u, seat, middle.Add(side, 0), 20)
		u.Squeeze(evening.Names[seat], middle.Add(side, 46), 160, name)
		if evening.Ready[seat] {
			u.Text("READY", middle.Add(side, 74), theme.Caption.In(theme.Good).Aligned(draw.Center))
		} else {
			u.Text("NOT READY", middle.Add(side, 74), theme.Caption.Aligned(draw.Center))
		}
	}
}

// noticedSilence is longer than the gaps in a quiet room's traffic.
const noticedSilence = 3 * time.Second

// qualities put a connection into words. The first that it is within applies.
var qualities = [...]struct {
	lag   time.Duration // the round trip, with a margin for its jitter
	loss  float64
	words string
}{
	{50 * time.Millisecond, 0.02, "The connection is excellent"},
	{110 * time.Millisecond, 0.05, "The connection is good"},
	{190 * time.Millisecond, 0.12, "The connection is fair: you will see small corrections"},
}

func connectionWords(status *match.OnlineStatus) string {
	net, evening := &status.Net, &status.Evening
	if status.Silence > noticedSilence {
		left := max(0, p2p.OutageLimit-status.Silence)
		return fmt.Sprintf("%s is not answering. Their seat is kept for %.0f more seconds.", evening.Names[evening.Other()], left.Seconds())
	}
	if net.RTT == 0 {
		return "Measuring the connection."
	}
	words := "The connection is poor: play will be jumpy"
	for _, quality := range qualities {
		if net.RTT+2*net.Jitter <= quality.lag && net.RecentLoss <= quality.loss {
			words = quality.words
			break
		}
	}
	way := "direct"
	if net.Path != p2p.Direct {
		way = "through the relay"
	}
	// To the nearest 5 ms, so that the line holds still.
	const step = 5 * time.Millisecond
	return fmt.Sprintf("%s (about %d ms, %s).", words, max(step, net.RTT.Round(step)).Milliseconds(), way)
}

func (s *onlineScreen) askToSendAway(evening *match.Evening) {
	s.question = &question{
		title: "Send " + evening.Names[evening.Other()] + " away?",
		text:  "They can come back by the same code, unless you change it. A new code turns spectators out too.",
		answers: []answer{
			{"Send them away", s.match.SendAway},
			{"Send them away, and change the code", func() {
				s.match.SendAway()
				s.match.ChangeCode()
			}},
		},
	}
}

// askToLeave leaves at once only where nobody else is affected.
func (s *onlineScreen) askToLeave(a *App, status *match.OnlineStatus) {
	switch {
	case status.Stopped, status.Watching:
		a.pop()
	case status.Evening.Hosting():
		s.question = &question{title: "Close the room?", text: "Its code will stop working, for everyone."}
		s.question.answers = []answer{{"Close the room", a.pop}}
	default:
		s.question = &question{title: "Leave the room?", text: "Your seat will be given up, and the evening's tally with it."}
		s.question.answers = []answer{{"Leave", a.pop}}
	}
}
