package online

import (
	"cmp"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/sim"
)

// This file is an online screen while it shows a match or its result.

func (s *gameScreen) play(a *view.App, status *match.OnlineStatus) {
	s.arena.Draw(a, s.result.Behind(a, &status.Frame), view.FooterHeight)
	if a.ShowHUD {
		net := &status.Net
		if status.Watching {
			net = nil
		}
		arena.DrawHUD(a, &status.Frame, net)
	}
	switch {
	case status.Over():
		s.pause = arena.PauseCard{}
		s.runResult(a, status)
		return
	case status.Stopped:
		s.explainStop(a, "Match stopped", status)
		return
	case status.ResumesIn > 0:
		s.arena.CountIn(a, status)
	case !status.Deadline.IsZero() && !s.pause.Open:
		arena.DrawOutage(a, status)
	}
	if s.pause.Toggle(&a.UI); s.pause.Open {
		s.runMenu(a, status)
		return
	}
	// Steering goes on through an interruption, so that a key held all the
	// while is still held when play resumes.
	a.Wants.Steering = true
	hints := s.playHints(a, status)
	if line, fresh := freshLine(&a.UI, &status.Lobby); fresh { // there it covers no play
		hints = []ui.Hint{line}
	}
	a.Footer(append(hints, a.Either("menu", "Esc", "Start"))...)
}

// fighting reports whether hands are needed for the match.
func fighting(frame *match.Frame) bool {
	return frame.Started() && frame.Worlds.Newest().Phase == sim.Fight
}

func (s *gameScreen) playHints(a *view.App, status *match.OnlineStatus) []ui.Hint {
	network := ui.Press("network", "F3")
	network.Clicks = []ui.Input{{Key: device.KeyF3}}
	// A pad's button for talking also holds the aim, which a player may do through the count.
	takingAim := a.UI.Input.FromFight && status.Worlds.Newest().Phase == sim.Countdown
	if mayTalk := !fighting(&status.Frame) && !takingAim; mayTalk && status.Lobby.Talks {
		network = s.chat.openIfAsked(a, &status.Lobby)[0]
	}
	switch {
	case status.Watching:
		return []ui.Hint{{Does: "Watching live", Color: theme.Gold}, network}
	case status.Steered == [2]bool{}:
		return []ui.Hint{{Does: "A bot is playing for you"}, network}
	}
	return append(a.SteeringHints(view.HasMoves(&status.Frame)), network)
}

func (s *gameScreen) runResult(a *view.App, status *match.OnlineStatus) {
	if status.Watching || status.Stopped {
		if _, leave := s.result.Run(a, &status.Frame, arena.RematchOffer{Note: lastWords(status)}); leave {
			a.Pop()
		}
		return
	}
	u, lobby := &a.UI, &status.Lobby
	s.result.Show(a, &status.Frame, func(column *draw.Rect) {
		// Nobody agrees at one key to a plan that they have not seen.
		sameAgain := lobby.Together && !lobby.Changed
		hints := s.chat.openIfAsked(a, lobby)
		if sameAgain {
			hints = append(hints, a.Either("rematch", a.KeyLabel(device.KeyR), "Y"))
			if u.Button(ui.Row(column), "Rematch", rematchNote(status)) || arena.TookAgain(u) {
				s.match.SetReady(true)
			}
		}
		if u.Button(ui.Row(column), "Back to the room", lobbyNote(lobby)) || arena.TookAgain(u) || u.WentBack() {
			s.dismissed = status.Serial
		}
		if u.Button(ui.Row(column), "Leave", "") {
			s.askToLeave(a, status)
		}
		a.MenuFooter("room", hints...)
		if line, fresh := freshLine(u, lobby); fresh {
			above := draw.Pt(u.Bounds().W/2, u.Bounds().H-1.5*view.FooterHeight)
			u.Round(above.Around(u.Width(line.Does, theme.Small)+48, 34), 10, theme.Raised)
			u.Hints(above, draw.Center, line)
		}
	})
}

func lastWords(status *match.OnlineStatus) string {
	switch {
	case !status.Watching:
		return arena.WhyStopped(status)
	case status.Stopped:
		return "The match is over."
	}
	return "If they play again, you will see it here."
}

func rematchNote(status *match.OnlineStatus) string {
	switch {
	case status.RematchAsked():
		return "waiting for the other player…"
	case status.RematchOffered():
		return "the other player is ready!"
	}
	return ""
}

func lobbyNote(lobby *lobby.View) string {
	switch {
	case !lobby.Together:
		return "your guest has gone"
	case lobby.Changed:
		return "new terms"
	case lobby.GuestPicks && !lobby.Hosting():
		return "pick the maze"
	}
	return ""
}

func (s *gameScreen) runMenu(a *view.App, status *match.OnlineStatus) {
	rows := hostsRows(status)
	if !status.Watching {
		rows += 2
	}
	note := cmp.Or(status.Lobby.Audience.String(), "The match goes on behind this.")
	leave := s.pause.Run(a, "Menu", note, rows, func(column *draw.Rect) {
		if !status.Watching && a.DelayChoice(ui.Row(column)) {
			s.match.SetDelay(a.Settings.Delay.Rollback())
		}
		s.runHostsRows(a, status, column)
		if !status.Watching && a.UI.Button(ui.Row(column), "Concede", "and go back to the room") {
			s.askToConcede(status)
		}
	})
	if leave {
		s.askToLeave(a, status)
	}
}
