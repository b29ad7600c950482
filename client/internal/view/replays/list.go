// Package replays has the screens that list replays and play one. It must never delete a
// replay without asking.
package replays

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
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
)

const replaysPerPage = 8

// listScreen lists the recorded matches. Only those on the page are read.
type listScreen struct {
	paths    []string
	first    int // the index in paths of the page's first entry
	entries  []replayEntry
	focus    ui.Focus
	shown    *model.World // what the preview is of
	preview  arena.Preview
	question *view.Question
	bytes    atomic.Int64 // that the folder takes, once they have been counted
}

// NewList returns the screen that lists the replays.
func NewList(a *view.App) view.Screen {
	paths, err := archive.List(a.Options.Replays.Dir)
	a.Report(err)
	s := &listScreen{paths: paths}
	s.turnTo(0)
	s.measure(a)
	return s
}

// measure counts the folder's bytes in the background, since that takes a call for each file.
func (s *listScreen) measure(a *view.App) {
	a.Go(func() { s.bytes.Store(archive.Size(a.Options.Replays.Dir)) })
}

func (s *listScreen) pager() view.Pager {
	return view.Pager{PerPage: replaysPerPage, Count: len(s.paths)}
}

// turnTo reads the page that has an entry, and chooses that one.
func (s *listScreen) turnTo(index int) {
	first, end := s.pager().Span(index)
	s.first, s.entries, s.focus = first, nil, ui.Focus(index-first)
	for _, path := range s.paths[first:end] {
		s.entries = append(s.entries, describeReplay(path))
	}
}

func (s *listScreen) subtitle(a *view.App) string {
	where := a.Where(a.Options.Replays.Dir)
	if s.bytes.Load() >= archive.FolderLimit {
		return fmt.Sprintf("Recording has stopped at %d GB. Delete some, or move them out of %s", archive.FolderLimit/archive.GB, where)
	}
	return "Every match records itself, in " + where
}

func (s *listScreen) Run(a *view.App) {
	if s.question != nil {
		if s.question.Run(a) {
			s.question = nil
		}
		return
	}
	u := &a.UI
	page := a.Page("Replays", s.subtitle(a))
	if file := a.OpenFile(archive.Extensions...); file != nil {
		s.adopt(a, file)
		return
	}
	if u.WentBack() {
		a.Pop()
	}
	if len(s.entries) == 0 {
		u.Card(page)
		u.Text("Nothing here yet. Play a match, and it will be waiting.", page.Center(), theme.Body.Aligned(draw.Center))
		a.Footer(append(a.OpenFileHint(), a.Either("back", "Esc", "B"))...)
		return
	}
	s.turnPage(u)
	column := page.CutLeft(640)
	page.CutLeft(view.ColumnGap)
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
	s.drawChosen(a, page)
	marks := []ui.Hint{a.Either("star", a.KeyLabel(device.KeyF), "Y"), a.Either("delete", "Delete", "X")}
	if a.UsedTouch() { // which has no way to choose a row but to play it, and each row has both
		marks = nil
	}
	a.MenuFooter("back", slices.Concat(s.pager().Hints(a, s.first), marks, a.OpenFileHint())...)
}

// adopt puts a replay that the player has brought in the list, and plays it.
func (s *listScreen) adopt(a *view.App, file *device.File) {
	path, err := archive.Adopt(a.Options.Replays.Dir, file.Name, file.Content)
	if a.Report(err); err != nil {
		return
	}
	if !slices.Contains(s.paths, path) {
		s.paths = slices.Insert(s.paths, 0, path)
	}
	s.turnTo(slices.Index(s.paths, path))
	play(a, path)
}

func play(a *view.App, path string) {
	recording, err := match.OpenReplay(path)
	if a.Report(err); err == nil {
		Show(a, recording, path)
	}
}

// turnPage also takes left and right, which have no other job here.
func (s *listScreen) turnPage(u *ui.UI) {
	pages := s.pager()
	first := pages.Turn(u, s.first)
	switch {
	case u.Took(ui.Left):
		first = pages.Step(first, -1)
	case u.Took(ui.Right):
		first = pages.Step(first, 1)
	case u.TookKey(device.KeyHome):
		first = 0
	case u.TookKey(device.KeyEnd):
		first = pages.Step(0, -1)
	}
	if first != s.first {
		s.turnTo(first)
	}
}

func (s *listScreen) runRow(a *view.App, index int, row draw.Rect) {
	u, path, inside := &a.UI, s.paths[s.first+index], row
	star, cross := inside.CutLeft(ui.RowHeight), inside.CutRight(ui.RowHeight)
	onStar, onCross := u.Pointing(star), u.Pointing(cross)
	switch pressed := u.Tile(row); {
	case pressed && onStar:
		s.toggleStar(a, index)
	case pressed && onCross:
		s.askToDelete(a, index)
	case pressed:
		play(a, path)
	}
	color := theme.Muted
	if archive.Starred(path) {
		color = theme.Gold
	}
	u.Icon(draw.Star, star.Center(), 14, draw.North, color)
	if color != theme.Gold { // hollow, so that it does not rest on colour alone
		u.Icon(draw.Star, star.Center(), 9, draw.North, theme.Raised)
	}
	u.Text("×", cross.Center().Add(0, -2), theme.Heading.Sized(26).In(theme.Faint).Aligned(draw.Center))
	s.entries[index].draw(u, inside)
}

// toggleStar leaves the entry where it is. Starred replays come first when the list is next opened.
func (s *listScreen) toggleStar(a *view.App, index int) {
	path, err := archive.ToggleStar(s.paths[s.first+index])
	if s.paths[s.first+index] = path; err != nil {
		a.Notify("The star was not changed: " + err.Error())
	}
}

func (s *listScreen) askToDelete(a *view.App, index int) {
	title := "Delete this replay?"
	if archive.Starred(s.paths[s.first+index]) {
		title = "Delete this starred replay?"
	}
	s.question = &view.Question{Title: title, Text: s.entries[index].words() + " It cannot be brought back."}
	s.question.Answers = []view.Answer{{Text: "Delete it", Do: func() { s.remove(a, s.first+index) }}}
}

// remove is the only place where the game deletes a replay.
func (s *listScreen) remove(a *view.App, index int) {
	if err := os.Remove(s.paths[index]); err != nil && !os.IsNotExist(err) {
		a.Notify("The replay was not deleted: " + err.Error())
		return
	}
	s.paths = slices.Delete(s.paths, index, index+1)
	s.turnTo(max(0, min(index, len(s.paths)-1)))
	s.measure(a)
}

func (s *listScreen) drawChosen(a *view.App, area draw.Rect) {
	u, entry := &a.UI, s.entries[s.focus]
	if entry.final == nil {
		u.Paragraph(entry.detail, area, theme.Body.In(theme.Bad))
		return
	}
	if s.shown != entry.final {
		s.shown = entry.final
		s.preview.Show(entry.final)
	}
	s.preview.Draw(u, area.CutTop(360))
	u.Text(entry.kind, area.CutTop(50).Center(), theme.Body.In(theme.Ink).Aligned(draw.Center))
	area.CutTop(u.Paragraph(entry.detail, area, theme.Body.Aligned(draw.Center)) + 8)
	u.Paragraph(a.RecordAgainst(entry.opponent), area, theme.Body.In(theme.Gold).Aligned(draw.Center))
}
