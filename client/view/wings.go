package view

import (
	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/client/internal/ui"
	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// This file is for someone who waits in the wings: they watch a room until its seat is free.

// foundSeatTaken reports whether a guest was turned away because there is one already.
func foundSeatTaken(status *match.OnlineStatus) bool {
	refused := status.Failure != nil && status.Failure.Reason == p2p.RoomFull
	return refused && !status.Watching && !status.Evening.Hosting()
}

func (s *onlineScreen) offerToWatch(a *App) {
	s.wait(a, "The seat is taken", "This game already has its two players.", &answer{
		"Watch until the seat is free", func() { s.comeBack(a, match.Watch) },
	})
}

// watchesRoom reports whether a spectator knows who is in the room, but has no match of theirs to see.
func watchesRoom(status *match.OnlineStatus) bool {
	if !status.Watching || status.Stopped {
		return false
	}
	beforeTheirFirst := status.Evening.Together && !status.Started()
	return status.SeatOpen || status.Vacant || beforeTheirFirst
}

// offerSeat is what a spectator sees until there is a match.
func (s *onlineScreen) offerSeat(a *App, status *match.OnlineStatus) {
	host, guest := status.Evening.Names[0], status.Evening.Names[1]
	to, err := invite.Parse(s.match.Invitation())
	hasJoinCode := err == nil && !to.Code.WatchOnly()
	switch {
	case !status.SeatOpen:
		s.wait(a, "In the room", host+" and "+guest+" are here. You will see their next match.", nil)
	case hasJoinCode:
		s.wait(a, "The seat is open", host+" is waiting for someone to play.", &answer{
			"Take the seat", func() { s.comeBack(a, match.Join) },
		})
	default:
		s.wait(a, "The seat is open", "To take it, ask "+host+" for the join code.", nil)
	}
}

// wait shows a card with a way out and, unless offered is nil, a way on.
func (s *onlineScreen) wait(a *App, title, text string, offered *answer) {
	height := 240.0
	if offered != nil {
		height += ui.RowHeight + ui.RowGap
	}
	u, card := &a.ui, a.dialog(620, height)
	a.wants.title = title
	u.Text(title, card.CutTop(56).Center(), theme.Title.Aligned(draw.Center))
	u.Paragraph(text, card.CutTop(76).Inset(0, 10), theme.Body.Aligned(draw.Center))
	a.menuFooter("leave")

	u.Controls(&s.focus)
	if offered != nil && u.Button(ui.Row(&card), offered.text, "") {
		offered.do()
	}
	if u.Button(ui.Row(&card), "Leave", "") || u.WentBack() {
		a.pop()
	}
}

// comeBack enters the same room again, in another role.
func (s *onlineScreen) comeBack(a *App, enter func(string, match.OnlineConfig) *match.Online) {
	a.release(s.match)
	*s = onlineScreen{match: enter(s.match.Invitation(), a.onlineConfig())}
}
