// Package online has the screens for play over a network. Host and join lead to one more,
// which follows the game from there: waiting, the lobby, the match, and what a spectator
// sees. They must never show an address that was not asked for.
package online

import (
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// gameScreen follows a game online: from the invite to the lobby, through each match, and back.
type gameScreen struct {
	match *match.Online
	// situation is as the last pass found it.
	situation situation
	// dismissed is the serial of the match whose result the player has left for the lobby.
	dismissed int
	lookup    *seatLookup

	focus      ui.Focus // of whichever card is showing
	lobbyFocus ui.Focus
	waiting    waiting
	next       nextMatch
	connection rating
	arena      arena.Arena
	pause      arena.PauseCard
	result     arena.ResultCard
	chat       chatBar
	question   *view.Question // nil unless one is open
}

// A situation is what must stay the same for an open question to make sense.
type situation struct {
	serial                            int
	together, seatOpen, stopped, over bool
}

func situationOf(status *match.OnlineStatus) situation {
	return situation{status.Serial, status.Lobby.Together, status.SeatOpen, status.Stopped, status.Over()}
}

// Show shows a match that is being hosted, joined or watched, and closes
// it when the player leaves.
func Show(a *view.App, m *match.Online) { a.Push(new(follow(a, m))) }

// Enter goes straight into a game, as for a player who has opened its link or has come back to it.
func Enter(a *view.App, seat view.Seat) {
	if a.Settings.Name == "" {
		a.Settings.Name = randomName()
		a.SaveSettings()
		a.Notify("You are " + a.Settings.Name + ". You can change your name in the room.")
	}
	config := Config(a)
	config.Memory = seat.Memory
	switch to, err := invite.Parse(seat.Invite); {
	case seat.Hosting:
		config.Resume, config.Wish = seat.Invite, modes.Plan{}.Wish() // until it finds what the room had
		config.Relay = to.Relay                                       // and not the one in the settings, which it may have passed over
		Show(a, match.Host(config))
	case seat.Watching, err == nil && to.Code.WatchOnly():
		Show(a, match.Watch(seat.Invite, config))
	default:
		Show(a, match.Join(seat.Invite, config))
	}
}

func follow(a *view.App, m *match.Online) gameScreen {
	lookup := &seatLookup{watchedBy: m.Invitation(), lastJoinedBy: a.LastJoinedBy}
	if !m.Status().Watching {
		a.LastJoinedBy = m.Invitation()
	}
	s := gameScreen{match: m, lookup: lookup, chat: chatBar{heard: time.Now()}}
	s.keepSeat(a, m.Status())
	return s
}

// keepSeat notes the way back here. A host has none to note until its room is open.
func (s *gameScreen) keepSeat(a *view.App, status *match.OnlineStatus) {
	seat := view.Seat{Invite: s.match.Invitation(), Watching: status.Watching, Memory: status.Lobby.Memory}
	if status.Room != nil {
		seat.Invite, seat.Hosting = status.Room.Invite, true
	}
	if seat.Invite != "" {
		a.KeepSeat(seat)
	}
}

func (s *gameScreen) Run(a *view.App) {
	status := s.match.Status()
	s.refresh(a, status)
	switch {
	case s.question != nil:
		if status.InMatch() {
			s.arena.Draw(a, &status.Frame, view.FooterHeight)
		}
		if s.question.Run(a) {
			s.question = nil
		}
	case s.chat.open:
		s.chat.over(a, s.match, &status.Lobby, func() { s.show(a, status) })
	default:
		s.show(a, status)
	}
	arena.ObeyClipKey(a)
}

// refresh tells the player what has happened, and closes whatever that has overtaken.
func (s *gameScreen) refresh(a *view.App, status *match.OnlineStatus) {
	for range len(s.match.Notices()) {
		a.Notify(view.Sentence(<-s.match.Notices()))
	}
	if hasFoundRoom := status.Started() || watchesRoom(status); status.Watching && hasFoundRoom {
		// Any sooner, its memory would add to that of the match's own stretching.
		s.lookup.lookFor(a)
	}
	s.keepSeat(a, status)
	s.chat.chime(a, &status.Lobby)
	s.chat.takeBack(&status.Lobby)
	if status.Stopped || !status.Lobby.Talks || fighting(&status.Frame) {
		s.chat.open = false
	}
	if now := situationOf(status); now != s.situation {
		s.situation, s.question = now, nil
		s.focus, s.lobbyFocus, s.pause = 0, 0, arena.PauseCard{}
		s.waiting.close(a)
		s.connection = rating{}
		s.skipConcededResult(a, status)
	}
}

// skipConcededResult takes both players of a conceded match straight to the lobby.
func (s *gameScreen) skipConcededResult(a *view.App, status *match.OnlineStatus) {
	conceded := status.Over() && status.ConfirmedWorld.Ending == model.Conceded
	if conceded && s.showsMatch(status) && !status.Watching && !status.Stopped {
		s.dismissed = status.Serial
		a.Notify(status.ConfirmedWorld.HowItEnded(status.Names) + ".")
	}
}

// showsMatch reports whether there is a match to see: one being played, or a result that is news.
func (s *gameScreen) showsMatch(status *match.OnlineStatus) bool {
	return status.Started() && status.Serial != s.dismissed && !status.ResultKnown
}

// inLobby reports whether the two are between matches, and each can say that they are ready. A first
// match waits only for two who have gathered, and until the other has spoken there is nothing to agree to.
func inLobby(status *match.OnlineStatus) bool {
	lobby := &status.Lobby
	return lobby.Together && (status.Over() || lobby.Gathered && lobby.Talks)
}

func (s *gameScreen) show(a *view.App, status *match.OnlineStatus) {
	switch {
	case watchesRoom(status):
		s.offerSeat(a, status)
	case foundSeatTaken(status):
		s.offerToWatch(a)
	case s.showsMatch(status):
		s.play(a, status)
	case status.Stopped && status.Lobby.Together:
		s.explainStop(a, "The room has closed", status)
	case status.Stopped:
		s.explainStop(a, "No match", status)
	case inLobby(status):
		s.runLobby(a, status)
	case status.Room != nil && !status.InMatch():
		s.runWaiting(a, status)
	default:
		s.connect(a, status)
	}
}

func (s *gameScreen) connect(a *view.App, status *match.OnlineStatus) {
	u, body := &a.UI, theme.Body.Aligned(draw.Center)
	a.Wants.Title = "Connecting"
	u.Controls(&s.focus)
	var card draw.Rect
	if status.Reply == "" {
		height := max(88, float64(len(u.Wrap(status.Progress, 620-64, body)))*body.LineHeight()+17)
		card = a.Dialog(620, 202+height)
		u.Text("Connecting", card.CutTop(56).Center(), theme.Title.Aligned(draw.Center))
		u.Spinner(card.CutTop(40).Center(), theme.Accent)
		u.Paragraph(status.Progress, card.CutTop(height).Inset(0, 8), body)
	} else {
		a.Wants.Title = "Reply code"
		card = a.Dialog(720, 450)
		u.Text("One more step", card.CutTop(64).Center(), theme.Title.Aligned(draw.Center))
		u.Paragraph("The host's router will not let you in yet. Send this reply code to your friend, "+
			"and keep this screen open while they paste it into their game.", card.CutTop(76).Inset(0, 6), body)
		u.Paragraph(status.Reply, card.CutTop(104).Inset(0, 4), theme.Figure.Sized(17).In(theme.Gold).Aligned(draw.Center))
		u.Spinner(card.CutTop(40).Center().Add(0, -8), theme.Accent)
		if u.Button(ui.Row(&card), "Copy the reply code", a.Shortcut("Ctrl+C")) || u.Took(ui.Copy) {
			a.CopyText("Reply code", status.Reply)
		}
	}
	a.Footer(a.Either("cancel", "Esc", "B"))
	if u.Button(ui.Row(&card), "Cancel", "") || u.WentBack() {
		a.Pop()
	}
}

// explainStop says why there will be no more play, until the player has read it.
func (s *gameScreen) explainStop(a *view.App, title string, status *match.OnlineStatus) {
	const width, frame = 680, 210
	u, body, why := &a.UI, theme.Body.In(theme.Ink).Aligned(draw.Center), arena.WhyStopped(status)
	a.Wants.Motion, a.Wants.Title = false, title
	height := min(8, float64(len(u.Wrap(why, width-64, body))))*body.LineHeight() + 1
	card := a.Dialog(width, frame+height)
	u.Text(title, card.CutTop(76).Center().Add(0, -8), theme.Title.Aligned(draw.Center).In(theme.Bad))
	u.Paragraph(why, card.CutTop(height), body)
	a.Footer(a.Either("back", "Esc", "B"))
	u.Controls(&s.focus)
	if u.Button(card.CutBottom(ui.RowHeight), "Back", "") || u.WentBack() {
		a.Pop()
	}
}

func (s *gameScreen) Close(a *view.App) {
	s.waiting.close(a)
	a.Release(s.match)
	a.KeepSeat(view.Seat{})
	a.SaveSettings()
}
