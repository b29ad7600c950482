package online

import (
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/client/internal/view/chooser"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// waiting is a host who has no guest yet, with a bot to pass the time.
type waiting struct {
	focus     ui.Focus
	card      inviteCard
	planning  bool // the next match is being chosen
	planFocus ui.Focus
	practice  *match.Offline // nil unless it is being played
	arena     arena.Arena
}

func (s *gameScreen) runWaiting(a *view.App, status *match.OnlineStatus) {
	switch {
	case s.waiting.practice != nil:
		s.waiting.practise(a, status.Room)
	case s.waiting.planning:
		s.planAhead(a, &status.Lobby)
	default:
		s.awaitGuest(a, status)
	}
}

func (s *gameScreen) awaitGuest(a *view.App, status *match.OnlineStatus) {
	u, room, plan := &a.UI, status.Room, s.next.plan(a.UI.Now, &status.Lobby)
	page := a.Page(waitingTitle(status), chooser.Describe(plan))
	a.Wants.Title = "Hosting " + room.ShownCode()
	column, card := view.Columns(page)
	s.waiting.card.draw(u, card, room, status.Stage)

	u.Controls(&s.waiting.focus)
	if u.Button(ui.Row(&column), "Copy the "+strings.ToLower(inviteWord(room)), a.Shortcut("Ctrl+C")) || u.Took(ui.Copy) {
		s.copyInvite(a, room)
	}
	if u.Button(ui.Row(&column), "Practise while you wait", "against a bot") {
		s.waiting.startPractice(a, plan)
	}
	mayServePage := room.Link == "" && room.Reach != p2p.ReachInternet && !status.TakesReplies && !a.Options.InBrowser
	if mayServePage && u.Button(ui.Row(&column), "Make a link", "for a browser or a phone") {
		s.offerLink(a)
	}
	if room.ByAddress != "" && u.Button(ui.Row(&column), "Invite by address", "if the code fails") {
		s.offerAddresses(a, room)
	}
	if status.TakesReplies {
		if u.Button(ui.Row(&column), "Paste a reply code", "if your friend got one") {
			a.Display.Paste()
		}
		if u.Input.Action == ui.Paste {
			s.match.AcceptReply(ui.Pasted(u.Input.Text))
		}
	}
	if mayBeWatched(status) && u.Button(ui.Row(&column), "Copy the watch "+watchWord(room), "for spectators") {
		s.copyWatchCode(a, room)
	}
	if u.Button(ui.Row(&column), "Change the match", "mode, options, maze") {
		s.waiting.planning = true
	}
	if u.Button(ui.Row(&column), "Change the code", "") {
		s.question = &view.Question{Title: "Change the code?", Text: "The code and the watch code that you have given out will stop working."}
		s.question.Answers = []view.Answer{{Text: "Change the code", Do: s.match.ChangeCode}}
	}
	a.MenuFooter("stop hosting")
	if u.Button(ui.Row(&column), "Stop hosting", "") || u.WentBack() {
		s.askToLeave(a, status)
	}
}

func (s *gameScreen) planAhead(a *view.App, lobby *lobby.View) {
	u := &a.UI
	column, picture := view.Columns(a.Page("The next match", "Your code stays the same."))
	u.Controls(&s.waiting.planFocus)
	s.next.run(a, s.match, lobby, &column)
	done := u.Button(ui.Row(&column), "Done", "")
	plan := s.next.plan(u.Now, lobby)
	u.Paragraph(chooser.ModeOf(plan).Note, column.Inset(4, 6), theme.Body)
	s.next.preview.DrawCaptioned(u, plan, picture)
	a.MenuFooter("back", view.ChangeHint)
	if done || u.WentBack() {
		s.waiting.planning = false
	}
}

// waitingTitle calls a game ready only when a friend could get in.
func waitingTitle(status *match.OnlineStatus) string {
	switch problem := status.Room.Problem.Reason; {
	case problem == p2p.NoInternet:
		return "You are offline"
	case problem != "":
		return "Only your own network can join"
	case status.Stage == p2p.Publishing:
		return "Getting your game ready"
	}
	return "Your game is ready"
}

func (w *waiting) startPractice(a *view.App, plan modes.Plan) {
	var err error
	plan.Practice, plan.TickLimit = true, 0
	w.practice, err = match.StartOffline(match.OfflineConfig{Wish: plan.Wish(), Players: a.AgainstBot(sim.Rookie)})
	w.arena = arena.Arena{}
	a.Report(err)
}

func (w *waiting) practise(a *view.App, room *p2p.Hosting) {
	frame := w.practice.Status()
	w.arena.Draw(a, frame, view.FooterHeight)
	a.Wants.Steering, a.Wants.Title = true, "Hosting "+room.ShownCode()+", practising"
	waiting := ui.Hint{Does: "Waiting for your friend: " + room.ShownCode(), Color: theme.Gold}
	a.Footer(append(view.WithoutAim(a.SteeringHints(view.HasMoves(frame))), a.Either("back", "Esc", "Start"), waiting)...)
	if a.UI.Took(ui.Menu) {
		w.close(a)
	}
}

// close ends any practice or planning.
func (w *waiting) close(a *view.App) {
	w.planning = false
	if w.practice != nil {
		a.Release(w.practice)
		w.practice = nil
	}
}
