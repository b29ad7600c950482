package view

import (
	"fmt"
	"path/filepath"

	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/theme"
	"github.com/backtrack-game/backtrack/client/internal/ui"
	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/internal/plain"
)

const replaysPerPage = 8

// replaysScreen lists the recorded matches. Only those on the page are read.
type replaysScreen struct {
	paths   []string
	page    int
	entries []replayEntry
	focus   ui.Focus
	shown   string // the path that the preview is of
	preview preview
}

type replayEntry struct {
	path, title, date, detail string
	final                     *model.World // nil if the file cannot be played
}

func newReplays(a *App) screen {
	paths, err := match.AllReplays(a.options.Recording.Dir)
	a.report(err)
	s := &replaysScreen{paths: paths}
	s.turnTo(0)
	return s
}

func (s *replaysScreen) pages() int { return max(1, (len(s.paths)+replaysPerPage-1)/replaysPerPage) }

func (s *replaysScreen) turnTo(page int) {
	s.page, s.entries, s.focus = page, nil, 0
	for _, path := range s.paths[page*replaysPerPage : min(len(s.paths), (page+1)*replaysPerPage)] {
		s.entries = append(s.entries, describeReplay(path))
	}
}

func describeReplay(path string) replayEntry {
	recording, err := match.OpenReplay(path)
	if err != nil {
		return replayEntry{path: path, title: plain.Line(filepath.Base(path)), date: "unreadable", detail: plain.Line(err.Error())}
	}
	final, names := recording.At(recording.Last()), recording.Header.Names
	entry := replayEntry{
		path:   path,
		title:  fmt.Sprintf("%s  %d–%d  %s", plain.Name(names[0], "Player 1"), final.Score[0], final.Score[1], plain.Name(names[1], "Player 2")),
		date:   recording.Header.Started.Local().Format("2 Jan 15:04"),
		detail: fmt.Sprintf("%s  ·  %s", sentence(final.Rules.Mode), clock(recording.Last()-recording.First())),
		final:  final,
	}
	if len(recording.Desyncs) > 0 {
		entry.detail += "  ·  has a desync"
	}
	if recording.Incomplete != nil {
		entry.detail += "  ·  cut short"
	}
	return entry
}

func (s *replaysScreen) run(a *App) {
	u := &a.ui
	page := a.page("Replays", "Every match records itself, in "+plain.Line(a.options.Recording.Dir))
	if u.WentBack() {
		a.pop()
	}
	if len(s.entries) == 0 {
		u.Card(page)
		u.Text("Nothing here yet. Play a match, and it will be waiting.", page.Center(), theme.Body.Aligned(draw.Center))
		a.footer(a.either("back", "Esc", "B"))
		return
	}
	column := page.CutLeft(520)
	page.CutLeft(columnGap)
	u.Controls(&s.focus)
	for _, entry := range s.entries {
		if u.Button(ui.Row(&column), entry.title, entry.date) {
			recording, err := match.OpenReplay(entry.path)
			if a.report(err); err == nil {
				a.ShowRecorded(recording)
			}
		}
	}
	s.drawChosen(u, page)
	if s.pages() == 1 {
		a.menuFooter("back")
		return
	}
	a.menuFooter("back", ui.Press(fmt.Sprintf("page %d of %d", s.page+1, s.pages()), "Left", "Right"))
	switch {
	case u.Took(ui.Left):
		s.turnTo(ui.Cycle(s.page, -1, s.pages()))
	case u.Took(ui.Right):
		s.turnTo(ui.Cycle(s.page, 1, s.pages()))
	}
}

func (s *replaysScreen) drawChosen(u *ui.UI, area draw.Rect) {
	entry := s.entries[s.focus]
	if entry.final == nil {
		u.Paragraph(entry.detail, area, theme.Body.In(theme.Bad))
		return
	}
	if s.shown != entry.path {
		s.shown = entry.path
		s.preview.show(entry.final)
	}
	s.preview.draw(u, area.CutTop(400))
	u.Text(entry.detail, area.CutTop(50).Center(), theme.Body.Aligned(draw.Center))
}
