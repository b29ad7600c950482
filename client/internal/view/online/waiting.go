package online

import (
	"cmp"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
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
	drawInvite(u, card, room, status.Stage)

	u.Controls(&s.waiting.focus)
	if u.Button(ui.Row(&column), "Copy the "+strings.ToLower(inviteWord(room)), a.Shortcut("Ctrl+C")) || u.Took(ui.Copy) {
		s.copyInvite(a, room)
	}
	if u.Button(ui.Row(&column), "Practise while you wait", "against a bot") {
		s.waiting.startPractice(a, plan)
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
	if u.Button(ui.Row(&column), "Copy the watch code", "for spectators") {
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

var reachNotes = map[p2p.Reach]string{
	p2p.ReachMachine:  "It works only on this computer.",
	p2p.ReachLAN:      "It works on this computer and on your own network, but not from elsewhere.",
	p2p.ReachInternet: "It works over the internet.",
}

// codeIsEnough reports whether the friend needs nothing but the shown code.
func codeIsEnough(room *p2p.Hosting) bool { return room.Invite == room.ShownCode() }

var waitingFor = map[p2p.Stage]string{
	p2p.Publishing: "Publishing an internet code",
	p2p.Punching:   "Found your friend; connecting",
}

func drawInvite(u *ui.UI, card draw.Rect, room *p2p.Hosting, stage p2p.Stage) {
	u.Card(card)
	card = card.Inset(36, 28)
	caption, body := theme.Caption.Aligned(draw.Center), theme.Body.Aligned(draw.Center)

	doing := cmp.Or(waitingFor[stage], "Waiting for your friend")
	if room.Problem.Reason == p2p.NoInternet {
		doing = "Waiting for the internet"
	}
	waiting := card.CutBottom(36).Center()
	u.Spinner(waiting.Add(-u.Text(doing, waiting.Add(26, 0), body.In(theme.Ink))/2-2, 1), theme.Accent)
	card.CutBottom(14)
	u.Fill(card.CutBottom(1), theme.Edge)
	watch := card.CutBottom(56).Center()
	spectators := "Spectators"
	if watchesOnlyNearby(room) {
		spectators += " on your network"
	}
	if line := spectators + " can watch with " + room.Watch; u.Width(line, theme.Small) <= card.W {
		u.Text(line, watch, theme.Small.Aligned(draw.Center))
	}

	name := "SHORT CODE"
	if codeIsEnough(room) {
		name = "YOUR CODE"
		card.CutTop(64)
	}
	u.Text(name, card.CutTop(30).Center(), caption)
	codeStyle := theme.Code.Sized(72)
	byInternetCode := room.ShownCode() != room.Code
	if byInternetCode {
		codeStyle = theme.Code.Sized(48)
	}
	if room.Problem.Reason != "" {
		codeStyle = theme.Code.Sized(32).In(theme.Body.Color)
	}
	u.Text(room.ShownCode(), card.CutTop(96).Center(), codeStyle)
	note := reachNotes[room.Reach]
	switch {
	case room.Problem.Reason != "":
		note, body = view.Sentence(room.Problem.Message)+" The game keeps trying.", body.In(theme.Gold)
	case room.Invite == room.ByAddress:
		note = "Your friend needs the whole invite, which holds your address. Copy it, and send it privately. " + note
	case !codeIsEnough(room):
		u.Text("SEND YOUR FRIEND ALL OF THIS", card.CutTop(44).Center(), caption.In(theme.Ink))
		style := theme.Figure.Sized(20).In(theme.Gold).Aligned(draw.Center)
		card.CutTop(u.Paragraph(room.Invite, draw.Box(card.X, card.Y, card.W, 3*style.LineHeight()+1), style))
	case byInternetCode && room.InternetCode == "":
		note = "It works on your own network, and from elsewhere once it has been published."
	}
	card.CutTop(14)
	u.Paragraph(note, card, body)
}

func (w *waiting) startPractice(a *view.App, plan modes.Plan) {
	var err error
	plan.Practice, plan.TickLimit = true, 0
	w.practice, err = match.StartOffline(match.OfflineConfig{Wish: plan.Wish(), Players: a.AgainstBot(sim.Easy)})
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
