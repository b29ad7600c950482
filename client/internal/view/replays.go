package view

import (
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

const replaysPerPage = 8

// replaysScreen lists the recorded matches. Only those on the page are read.
type replaysScreen struct {
	paths    []string
	first    int // the index in paths of the page's first entry
	entries  []replayEntry
	focus    ui.Focus
	shown    *model.World // what the preview is of
	preview  preview
	question *question
	bytes    atomic.Int64 // that the folder takes, once they have been counted
}

func newReplays(a *App) screen {
	paths, err := archive.List(a.options.Replays.Dir)
	a.report(err)
	s := &replaysScreen{paths: paths}
	s.turnTo(0)
	s.measure(a)
	return s
}

// measure counts the folder's bytes in the background, since that takes a call for each file.
func (s *replaysScreen) measure(a *App) {
	a.closing.Go(func() { s.bytes.Store(archive.Size(a.options.Replays.Dir)) })
}

func (s *replaysScreen) pager() pager { return pager{perPage: replaysPerPage, count: len(s.paths)} }

// turnTo reads the page that has an entry, and chooses that one.
func (s *replaysScreen) turnTo(index int) {
	first, end := s.pager().span(index)
	s.first, s.entries, s.focus = first, nil, ui.Focus(index-first)
	for _, path := range s.paths[first:end] {
		s.entries = append(s.entries, describeReplay(path))
	}
}

func (s *replaysScreen) subtitle(dir string) string {
	if s.bytes.Load() >= archive.FolderLimit {
		return fmt.Sprintf("Recording has stopped at %d GB. Delete some, or move them out of %s", archive.FolderLimit/archive.GB, plain.Line(dir))
	}
	return "Every match records itself, in " + plain.Line(dir)
}

func (s *replaysScreen) run(a *App) {
	if s.question != nil {
		if s.question.run(a) {
			s.question = nil
		}
		return
	}
	u := &a.ui
	page := a.page("Replays", s.subtitle(a.options.Replays.Dir))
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
	column := page.CutLeft(640)
	page.CutLeft(columnGap)
	u.Controls(&s.focus)
	for i := range s.entries {
		s.runRow(a, i, ui.Row(&column))
	}
	if u.TookKey(device.KeyF) || u.Took(ui.Again) {
		s.toggleStar(a, int(s.focus))
	}
	if u.TookKey(device.KeyDelete) || u.TookKey(device.KeyBackspace) || u.Took(ui.Extra) {
		s.askToDelete(a, int(s.focus))
	}
	s.drawChosen(u, page)
	a.menuFooter("back", append(s.pager().hints(a, s.first), a.either("star", a.keyLabel(device.KeyF), "Y"), a.either("delete", "Delete", "X"))...)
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
	case u.TookKey(device.KeyHome):
		first = 0
	case u.TookKey(device.KeyEnd):
		first = pages.step(0, -1)
	}
	if first != s.first {
		s.turnTo(first)
	}
}

func (s *replaysScreen) runRow(a *App, index int, row draw.Rect) {
	u, path, inside := &a.ui, s.paths[s.first+index], row
	star, cross := inside.CutLeft(ui.RowHeight), inside.CutRight(ui.RowHeight)
	onStar, onCross := u.Pointing(star), u.Pointing(cross)
	switch pressed := u.Tile(row); {
	case pressed && onStar:
		s.toggleStar(a, index)
	case pressed && onCross:
		s.askToDelete(a, index)
	case pressed:
		recording, err := match.OpenReplay(path)
		if a.report(err); err == nil {
			a.ShowReplay(recording)
		}
	}
	color := theme.Edge
	if archive.Starred(path) {
		color = theme.Gold
	}
	u.Icon(draw.Star, star.Center(), 13, draw.North, color)
	u.Text("×", cross.Center().Add(0, -2), theme.Heading.Sized(26).In(theme.Faint).Aligned(draw.Center))
	s.entries[index].draw(u, inside)
}

// toggleStar leaves the entry where it is. Starred replays come first when the list is next opened.
func (s *replaysScreen) toggleStar(a *App, index int) {
	path, err := archive.ToggleStar(s.paths[s.first+index])
	if s.paths[s.first+index] = path; err != nil {
		a.Notify("The star was not changed: " + err.Error())
	}
}

func (s *replaysScreen) askToDelete(a *App, index int) {
	title := "Delete this replay?"
	if archive.Starred(s.paths[s.first+index]) {
		title = "Delete this starred replay?"
	}
	s.question = &question{title: title, text: s.entries[index].words() + " It cannot be brought back."}
	s.question.answers = []answer{{"Delete it", func() { s.remove(a, s.first+index) }}}
}

// remove is the only place where the game deletes a replay.
func (s *replaysScreen) remove(a *App, index int) {
	if err := os.Remove(s.paths[index]); err != nil && !os.IsNotExist(err) {
		a.Notify("The replay was not deleted: " + err.Error())
		return
	}
	s.paths = slices.Delete(s.paths, index, index+1)
	s.turnTo(max(0, min(index, len(s.paths)-1)))
	s.measure(a)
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
	u.Text(entry.kind, area.CutTop(50).Center(), theme.Body.In(theme.Ink).Aligned(draw.Center))
	u.Paragraph(entry.detail, area, theme.Body.Aligned(draw.Center))
}
