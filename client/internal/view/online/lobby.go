package online

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/client/internal/view/chooser"
)

// This file is the lobby: where two players are between matches.

// The lobby's layout: three columns, as tall as a host's controls.
const (
	lobbyRows = 8
	planWidth = 380
	chatWidth = 300
	lobbyGap  = 24
)

func (s *gameScreen) runLobby(a *view.App, status *match.OnlineStatus) {
	u, lobby := &a.UI, &status.Lobby
	page := a.Page("The room", s.connection.words(status, u.Now, a.Busy()))
	a.Wants.Title = lobbyTitle(lobby)
	page = page.CutTop(lobbyRows*(ui.RowHeight+ui.RowGap) - ui.RowGap)
	column := page.CutLeft(planWidth)
	page.CutLeft(lobbyGap)
	chat := page.CutRight(chatWidth)
	page.CutRight(lobbyGap)
	drawPlayers(u, lobby, page.CutTop(150))
	if record := a.RecordAgainst(lobby.Names[lobby.Other()]); record != "" {
		u.Squeeze(record, page.CutTop(30).Center().Add(0, 6), page.W, theme.Small.In(theme.Ink).Aligned(draw.Center))
	}
	if audience := lobby.Audience.String(); audience != "" {
		u.Squeeze(audience, page.CutTop(30).Center().Add(0, 6), page.W, theme.Small.In(theme.Gold).Aligned(draw.Center))
	}

	u.Controls(&s.lobbyFocus)
	s.runReady(u, lobby, ui.Row(&column))
	if lobby.Plan != nil {
		s.next.run(a, s.match, lobby, &column)
		s.drawPlan(u, lobby, page)
	} else {
		u.Paragraph("The host's game does not say what it will play next.", page.Inset(20, 40), theme.Body.Aligned(draw.Center))
	}
	s.runHostsRows(a, status, &column)
	leave := !lobby.Hosting() && u.Button(ui.Row(&column), "Leave", "") // a host's column is full, and has Back above it
	s.runChat(a, lobby, chat)

	hints := append([]ui.Hint{a.Either("ready", a.KeyLabel(device.KeyR), "Y")}, s.chat.openIfAsked(a, lobby)...)
	a.MenuFooter("leave", hints...)
	if leave || u.WentBack() {
		s.askToLeave(a, status)
	}
}

// An overLobby is a screen that gives way to whatever happens in the lobby beneath it.
type overLobby struct {
	view.Screen
	match  *match.Online
	opened situation
}

// openOverLobby also takes back that the player is ready, so that no match starts behind the screen.
func openOverLobby(a *view.App, m *match.Online, screen view.Screen) {
	m.SetReady(false)
	a.Push(&overLobby{screen, m, situationOf(m.Status())})
}

func (s *overLobby) Run(a *view.App) {
	if situationOf(s.match.Status()) != s.opened {
		a.Pop()
		a.RaiseGuard()
		return
	}
	s.Screen.Run(a)
}

// hostsRows returns how many rows runHostsRows takes.
func hostsRows(status *match.OnlineStatus) (rows int) {
	if mayBeWatched(status) {
		rows++
	}
	if status.Stays {
		rows++
	}
	return rows
}

// runHostsRows offers what only a host can do, in the lobby or in a match.
func (s *gameScreen) runHostsRows(a *view.App, status *match.OnlineStatus, column *draw.Rect) {
	u, lobby := &a.UI, &status.Lobby
	if mayBeWatched(status) && u.Button(ui.Row(column), "Copy the watch "+watchWord(status.Room), "") {
		s.copyWatchCode(a, status.Room)
	}
	if status.Stays && u.Button(ui.Row(column), "Send "+lobby.Names[lobby.Other()]+" away", "") {
		s.askToSendAway(status)
	}
}

func lobbyTitle(lobby *lobby.View) string {
	wins := lobby.Tally.Wins
	title := fmt.Sprintf("Room: %s %d-%d %s", lobby.Names[0], wins[0], wins[1], lobby.Names[1])
	if lobby.Plan != nil {
		title += ". " + chooser.Describe(*lobby.Plan)
	}
	if line, ok := latestLine(lobby); ok { // for a player who is waiting in another window
		title += fmt.Sprintf(" (%s: %s)", lobby.Names[line.From], line.Text)
	}
	return title
}

func (s *gameScreen) runReady(u *ui.UI, lobby *lobby.View, row draw.Rect) {
	ready, text, note := lobby.Ready[lobby.Me], "I am ready", ""
	switch {
	case ready && lobby.Talks:
		text, note = "Ready!", "press again to wait"
	case ready:
		text, note = "Ready!", "waiting…"
	case lobby.Ready[lobby.Other()]:
		note = "and play starts"
	}
	if u.Button(row, text, note) || arena.TookAgain(u) {
		s.match.SetReady(!ready)
	}
}

func (s *gameScreen) drawPlan(u *ui.UI, lobby *lobby.View, area draw.Rect) {
	plan, note := s.next.plan(u.Now, lobby), theme.Small.Aligned(draw.Center)
	words := chooser.ModeOf(plan).Note
	switch {
	case lobby.GuestPicks && lobby.Hosting():
		words = lobby.Names[lobby.Other()] + " lost, and may pick the maze."
	case lobby.GuestPicks:
		words, note.Color = "You lost, so you may pick the maze.", theme.Gold
	}
	u.Squeeze(words, area.CutTop(44).Center(), area.W, note)
	s.next.preview.DrawCaptioned(u, plan, area)
}

func (s *gameScreen) runChat(a *view.App, lobby *lobby.View, column draw.Rect) {
	u := &a.UI
	buttons := column.CutBottom(3 * (ui.RowHeight + ui.RowGap))
	buttons.CutTop(ui.RowGap)
	u.Card(column)
	column = column.Inset(16, 12)
	u.Text("CHAT", draw.Pt(column.X, column.CutTop(28).Center().Y), theme.Caption)
	if !lobby.Talks {
		u.Paragraph("The other player's game has no chat.", column, theme.Small)
		return
	}
	drawChat(u, lobby, column)
	if u.Button(ui.Row(&buttons), "Say something", "") {
		s.chat.show(a)
	}
	if u.Button(ui.Row(&buttons), muteLabel(lobby), lobby.Names[lobby.Other()]) {
		s.match.Mute(!lobby.Muted)
	}
	if u.Button(ui.Row(&buttons), "Change your name", "") {
		askToRename(a, s.match)
	}
}

// drawPlayers shows who is here, who is ready, and the tally.
func drawPlayers(u *ui.UI, lobby *lobby.View, card draw.Rect) {
	const apart = 108
	u.Card(card)
	middle, tally := card.Center().Add(0, -30), lobby.Tally
	small := theme.Small.Aligned(draw.Center)
	u.Text(fmt.Sprintf("%d – %d", tally.Wins[0], tally.Wins[1]), middle, theme.Heading.Sized(36).Aligned(draw.Center))
	if tally.Draws > 0 {
		u.Text(fmt.Sprintf("%d drawn", tally.Draws), middle.Add(0, 74), small)
	}
	for seat, side := range [...]float64{-apart, apart} {
		name := theme.Body.In(theme.Ink).Aligned(draw.Center)
		arena.DrawTank(u, seat, middle.Add(side, 0), 20)
		u.Squeeze(lobby.Names[seat], middle.Add(side, 46), 160, name)
		if lobby.Ready[seat] {
			u.Text("READY", middle.Add(side, 74), theme.Caption.In(theme.Good).Aligned(draw.Center))
		} else {
			u.Text("NOT READY", middle.Add(side, 74), theme.Caption.Aligned(draw.Center))
		}
	}
}

func (s *gameScreen) askToSendAway(status *match.OnlineStatus) {
	s.question = &view.Question{
		Title: "Send " + status.Lobby.Names[status.Lobby.Other()] + " away?",
		Text:  forfeitWarning(status) + "They can come back by the same code, unless you change it. A new code turns spectators out too.",
		Answers: []view.Answer{
			{Text: "Send them away", Do: s.match.SendAway},
			{Text: "Send them away, and change the code", Do: func() {
				s.match.SendAway()
				s.match.ChangeCode()
			}},
		},
	}
}

func (s *gameScreen) askToConcede(status *match.OnlineStatus) {
	cost := "It counts as a loss."
	if !status.ConfirmedWorld.AtStake() {
		cost = "Until someone has won a round, it counts for nothing."
	}
	s.question = &view.Question{Title: "Concede the match?", Text: "You both go back to the room. " + cost}
	s.question.Answers = []view.Answer{{Text: "Concede", Do: s.match.Concede}}
}

// forfeitWarning starts a question whose answer may end the match, if that would be a loss.
func forfeitWarning(status *match.OnlineStatus) string {
	if interrupted := !status.Deadline.IsZero(); status.InMatch() && !interrupted {
		return "You forfeit this match. "
	}
	return ""
}

// askToLeave leaves at once only where nobody else is affected.
func (s *gameScreen) askToLeave(a *view.App, status *match.OnlineStatus) {
	forfeit := forfeitWarning(status)
	switch {
	case status.Stopped, status.Watching:
		a.Pop()
	case status.Lobby.Hosting():
		s.question = &view.Question{Title: "Close the room?", Text: forfeit + "The room's code will stop working, for everyone."}
		s.question.Answers = []view.Answer{{Text: "Close the room", Do: a.Pop}}
	default:
		s.question = &view.Question{Title: "Leave the room?", Text: forfeit + "Your seat will be given up, and the evening's tally with it."}
		s.question.Answers = []view.Answer{{Text: "Leave", Do: a.Pop}}
	}
}
