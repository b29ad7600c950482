package online

import (
	"cmp"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// joinScreen takes a code or an invite. It stays beneath the match, so that after
// a failure the text is still there to try again.
type joinScreen struct {
	focus   ui.Focus
	text    string
	problem string // what is wrong with the text
	// joinsOnPaste says that the clipboard has been asked for, and its text is to be tried at once.
	joinsOnPaste bool
}

// OpenJoin opens the screen that takes a code.
func OpenJoin(a *view.App) { openNamed(a, &joinScreen{}) }

func (s *joinScreen) Run(a *view.App) {
	u, before := &a.UI, s.text
	column := a.Page("Join a game", "Type or paste what your friend sent you. A watch code works here too.")
	column.CutTop(20)
	field := ui.Field{Placeholder: "XXXXX-XXXXX", Style: theme.Code.Sized(48).Aligned(draw.Left), Limit: ui.MaxPaste, Code: true}
	if u.Width(s.text, field.Style) > column.W-60 {
		field.Style = theme.Figure.Sized(18).In(theme.Gold)
	}
	pasted := u.Input.Action == ui.Paste
	if pasted {
		s.focus = 0
	}

	u.Controls(&s.focus)
	join := u.Field(column.CutTop(100), field, &s.text)
	problem := column.CutTop(76).Inset(4, 12)
	buttons := column.CutLeft(view.ColumnWidth)
	join = u.Button(ui.Row(&buttons), "Join", "") || join
	if u.Button(ui.Row(&buttons), "Paste and join", "from the clipboard") {
		s.joinsOnPaste = true
		a.Display.Paste()
	}
	if pasted {
		s.keepOnlyTheInvite()
		join, s.joinsOnPaste = s.joinsOnPaste, false
	}
	if s.text != before {
		s.problem = ""
	}
	if join {
		s.join(a)
	}
	u.Paragraph(s.problem, problem, theme.Body.In(theme.Bad))
	a.MenuFooter("back", ui.Press("paste", "Ctrl", "V"))
	if u.WentBack() {
		a.Pop()
	}
}

// keepOnlyTheInvite shows what a pasted message was understood to hold.
func (s *joinScreen) keepOnlyTheInvite() {
	if to, err := invite.Parse(s.text); err == nil {
		s.text = cmp.Or(to.URL(), to.String())
	}
}

func (s *joinScreen) join(a *view.App) {
	switch _, err := invite.Parse(s.text); {
	case s.text == "":
		s.problem = "Ask your friend to choose Host a game, and to send you the code or link that it shows."
	case err != nil:
		s.problem = view.Sentence(err.Error())
	default:
		Enter(a, view.Seat{Invite: s.text})
	}
}
