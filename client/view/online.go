package view

import (
	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/client/internal/ui"
	"github.com/backtrack-game/backtrack/client/match"
)

// onlineScreen follows an online match from its invite to its result.
type onlineScreen struct {
	match  *match.Online
	focus  ui.Focus // while connecting, or once stopped
	lobby  lobby
	arena  arena
	pause  pauseCard
	result resultCard
}

// ShowOnline shows a match that is being hosted, joined or watched, and closes
// it when the player leaves.
func (a *App) ShowOnline(m *match.Online) { a.push(&onlineScreen{match: m}) }

func (s *onlineScreen) run(a *App) {
	for range len(s.match.Notices()) {
		a.Notify(sentence(<-s.match.Notices()))
	}
	var leave bool
	switch status := s.match.Status(); {
	case status.Started():
		s.lobby.close(a)
		leave = s.play(a, status)
	case status.Stopped:
		s.lobby.close(a)
		leave = s.explainStop(a, "No match", status)
	case status.Room != nil:
		leave = s.lobby.run(a, s.match, status)
	default:
		leave = s.connect(a, status)
	}
	if leave {
		a.pop()
	}
}

func (s *onlineScreen) connect(a *App, status *match.OnlineStatus) (leave bool) {
	u, body := &a.ui, theme.Body.Aligned(draw.Center)
	a.wants.title = "Connecting"
	u.Controls(&s.focus)
	var card draw.Rect
	if status.Reply == "" {
		card = a.dialog(620, 290)
		u.Text("Connecting", card.CutTop(56).Center(), theme.Title.Aligned(draw.Center))
		u.Spinner(card.CutTop(40).Center(), theme.Accent)
		u.Paragraph(status.Progress, card.CutTop(88).Inset(0, 8), body)
	} else {
		a.wants.title = "Reply code"
		card = a.dialog(720, 450)
		u.Text("One more step", card.CutTop(64).Center(), theme.Title.Aligned(draw.Center))
		u.Paragraph("The host's router will not let you in yet. Send this reply code to your friend, "+
			"and keep this screen open while they paste it into their game.", card.CutTop(76).Inset(0, 6), body)
		u.Paragraph(status.Reply, card.CutTop(104).Inset(0, 4), theme.Figure.Sized(17).In(theme.Gold).Aligned(draw.Center))
		u.Spinner(card.CutTop(40).Center().Add(0, -8), theme.Accent)
		if u.Button(ui.Row(&card), "Copy the reply code", "Ctrl+C") || u.Took(ui.Copy) {
			a.copyText("Reply code", status.Reply)
		}
	}
	a.footer(a.either("cancel", "Esc", "B"))
	return u.Button(ui.Row(&card), "Cancel", "") || u.WentBack()
}

func (s *onlineScreen) play(a *App, status *match.OnlineStatus) (leave bool) {
	s.arena.draw(a, s.result.behind(a, &status.Frame), footerHeight)
	if a.showHUD {
		net := &status.Net
		if status.Watching {
			net = nil
		}
		a.drawHUD(&status.Frame, net)
	}
	switch {
	case status.Over():
		s.pause = pauseCard{}
		rematch, leave := s.result.run(a, &status.Frame, rematchOffer(status))
		if rematch {
			s.match.Rematch()
		}
		return leave
	case status.Stopped:
		return s.explainStop(a, "Match stopped", status)
	case !status.Deadline.IsZero() && !s.pause.open:
		a.drawOutage(status)
	}
	if s.pause.toggle(&a.ui); s.pause.open {
		return s.runMenu(a, status)
	}
	// Steering goes on through an interruption, so that a key held all the
	// while is still held when play resumes.
	a.wants.steering = true
	hints := a.steeringHints(hasMoves(&status.Frame))
	if status.Watching {
		hints = []ui.Hint{{Does: "Watching live", Color: theme.Gold}}
	} else if !status.Steering {
		hints = []ui.Hint{{Does: "A bot is playing for you"}}
	}
	a.footer(append(hints, ui.Press("network", "F3"), a.either("menu", "Esc", "Start"))...)
	return false
}

func rematchOffer(status *match.OnlineStatus) offer {
	switch {
	case status.Watching && status.Stopped:
		return offer{note: "The match is over."}
	case status.Watching:
		return offer{note: "If they play again, you will see it here."}
	case status.Stopped:
		return offer{note: "The other player has gone."}
	case status.RematchAsked:
		return offer{possible: true, note: "waiting for the other player…"}
	case status.RematchOffered:
		return offer{possible: true, note: "the other player is ready!"}
	}
	return offer{possible: true}
}

func (s *onlineScreen) runMenu(a *App, status *match.OnlineStatus) (leave bool) {
	rows := 0
	if !status.Watching {
		rows++
	}
	if status.Room != nil {
		rows++
	}
	return s.pause.run(a, "Menu", "The match goes on behind this.", rows, func(column *draw.Rect) {
		if !status.Watching && a.delayChoice(ui.Row(column)) {
			s.match.SetDelay(a.settings.Delay.Rollback())
		}
		if status.Room != nil && a.ui.Button(ui.Row(column), "Copy the watch code", "for spectators") {
			a.copyText("Watch code", status.Room.Watch)
		}
	})
}

// explainStop says why a match ended without a result, until the player has read it.
func (s *onlineScreen) explainStop(a *App, title string, status *match.OnlineStatus) (leave bool) {
	const width, frame = 680, 210
	u, body, why := &a.ui, theme.Body.In(theme.Ink).Aligned(draw.Center), whyStopped(status)
	a.wants.motion, a.wants.title = false, title
	height := min(8, float64(len(u.Wrap(why, width-64, body))))*body.LineHeight() + 1
	card := a.dialog(width, frame+height)
	u.Text(title, card.CutTop(76).Center().Add(0, -8), theme.Title.Aligned(draw.Center).In(theme.Bad))
	u.Paragraph(why, card.CutTop(height), body)
	a.footer(a.either("back", "Esc", "B"))
	u.Controls(&s.focus)
	return u.Button(card.CutBottom(ui.RowHeight), "Back", "") || u.WentBack()
}

func whyStopped(status *match.OnlineStatus) string {
	if status.Failure == nil {
		return "The connection was closed."
	}
	return sentence(status.Failure.Message)
}

func (s *onlineScreen) close(a *App) {
	s.lobby.close(a)
	a.release(s.match)
	a.saveSettings()
}
