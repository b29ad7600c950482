package view

import (
	"fmt"
	"path/filepath"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/device"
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
	first   int // the index in paths of the page's first entry
	entries []replayEntry
	focus   ui.Focus
	shown   *model.World // what the preview is of
	preview preview
}

type replayEntry struct {
	names        [2]string
	date, detail string
	final        *model.World // nil if the file cannot be played
}

func newReplays(a *App) screen {
	paths, err := archive.List(a.options.Recording.Dir)
	a.report(err)
	s := &replaysScreen{paths: paths}
	s.turnTo(0)
	return s
}

func (s *replaysScreen) pager() pager { return pager{perPage: replaysPerPage, count: len(s.paths)} }

func (s *replaysScreen) turnTo(index int) {
	first, end := s.pager().span(index)
	s.first, s.entries, s.focus = first, nil, 0
	for _, path := range s.paths[first:end] {
		s.entries = append(s.entries, describeReplay(path))
	}
}

func describeReplay(path string) replayEntry {
	recording, err := match.OpenReplay(path)
	if err != nil {
		return replayEntry{date: "unreadable", detail: plain.Line(err.Error())}
	}
	final := recording.At(recording.Last())
	entry := replayEntry{
		names:  recording.Names(),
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
	s.turnPage(u)
	column := page.CutLeft(600)
	page.CutLeft(columnGap)
	u.Controls(&s.focus)
	for i := range s.entries {
		s.runRow(a, i, ui.Row(&column))
	}
	if u.TookKey(device.KeyF) || u.Took(ui.Again) {
		s.toggleStar(a, int(s.focus))
	}
	s.drawChosen(u, page)
	a.menuFooter("back", append(s.pager().hints(a, s.first), a.either("star, to keep it", a.keyLabel(device.KeyF), "Y"))...)
}

// turnPage also takes left and right, which have no other job here.
func (s *replaysScreen) turnPage(u *ui.UI) {
	pages := s.pager()
	first := pages.turn(u, s.first)
	switch {
	case u.Took(ui.Left):
		first = pages.step(first, -1)
	case u.Took(ui.Right):
		first = pages.step(first, 1)
	}
	if first != s.first {
		s.turnTo(first)
	}
}

func (s *replaysScreen) runRow(a *App, index int, row draw.Rect) {
	u, path, inside := &a.ui, s.paths[s.first+index], row
	star := inside.CutLeft(ui.RowHeight)
	onStar := u.Pointing(star)
	switch pressed := u.Tile(row); {
	case pressed && onStar:
		s.toggleStar(a, index)
	case pressed:
		recording, err := match.OpenReplay(path)
		if a.report(err); err == nil {
			a.ShowRecorded(recording)
		}
	}
	color := theme.Edge
	if archive.Starred(path) {
		color = theme.Gold
	}
	u.Icon(draw.Star, star.Center(), 13, draw.North, color)
	s.entries[index].draw(u, path, inside)
}

// draw keeps the score in one place, so that no name can crowd it out.
func (e *replayEntry) draw(u *ui.UI, path string, area draw.Rect) {
	const dateWidth, scoreWidth = 124, 76
	style, y := theme.Heading.Sized(19), area.Center().Y
	u.Text(e.date, draw.Pt(area.CutRight(dateWidth).Right()-16, y), theme.Small.Aligned(draw.Right))
	if e.final == nil {
		u.Text(u.Fit(plain.Line(filepath.Base(path)), area.W, style), draw.Pt(area.X, y), style)
		return
	}
	middle, nameWidth := area.Center(), (area.W-scoreWidth)/2
	u.Text(fmt.Sprintf("%d–%d", e.final.Score[0], e.final.Score[1]), middle, style.Aligned(draw.Center))
	u.Text(u.Fit(e.names[0], nameWidth, style), middle.Add(-scoreWidth/2, 0), style.In(theme.Players[0]).Aligned(draw.Right))
	u.Text(u.Fit(e.names[1], nameWidth, style), middle.Add(scoreWidth/2, 0), style.In(theme.Players[1]))
}

// toggleStar leaves the entry where it is. Starred replays come first when the list is next opened.
func (s *replaysScreen) toggleStar(a *App, index int) {
	path, err := archive.ToggleStar(s.paths[s.first+index])
	if s.paths[s.first+index] = path; err != nil {
		a.Notify("The star was not changed: " + err.Error())
	}
}

func (s *replaysScreen) drawChosen(u *ui.UI, area draw.Rect) {
	entry := s.entries[s.focus]
	if entry.final == nil {
		u.Paragraph(entry.detail, area, theme.Body.In(theme.Bad))
		return
	}
	if s.shown != entry.final {
		s.shown = entry.final
		s.preview.show(entry.final)
	}
	s.preview.draw(u, area.CutTop(360))
	u.Text(entry.detail, area.CutTop(50).Center(), theme.Body.Aligned(draw.Center))
	if archive.Starred(s.paths[s.first+int(s.focus)]) {
		u.Text("Starred, so it is never removed.", area.CutTop(20).Center(), theme.Body.In(theme.Gold).Aligned(draw.Center))
	}
}
