package replays

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim"
)

// A replayEntry is what the list of replays says of one.
type replayEntry struct {
	names    [2]string
	opponent string // of whoever recorded it
	date     string
	// kind is what was played and whether it finished, or else the file's name.
	kind   string
	detail string
	final  *model.World // nil if the file cannot be played
}

func describeReplay(path string) replayEntry {
	recording, err := match.OpenReplay(path)
	if err != nil {
		return replayEntry{date: "unreadable", kind: plain.Line(filepath.Base(path)), detail: plain.Line(err.Error())}
	}
	final := recording.At(recording.Last())
	entry := replayEntry{names: recording.Names(), date: shortDate(recording.Header.Started), kind: view.Sentence(final.Rules.Name()), final: final}
	entry.opponent = entry.names[recording.Header.Player.Other()]
	switch {
	case final.Phase != sim.Over:
		entry.kind += ", unfinished"
	case final.CalledOff():
		entry.kind += ", called off"
	case final.Ending == model.Conceded:
		entry.kind += ", conceded"
	case final.Ending == model.Forfeited:
		entry.kind += ", forfeited"
	}
	details := []string{view.Clock(recording.Last() - recording.First())}
	if rounds := final.Rules.RoundsToWin; rounds > 0 {
		details = append(details, fmt.Sprintf("first to %d", rounds))
	}
	if len(recording.Desyncs) > 0 {
		details = append(details, "has a desync")
	}
	if recording.Incomplete != nil {
		details = append(details, "cut short")
	}
	entry.detail = strings.Join(details, "  ·  ")
	return entry
}

// shortDate gives the time of day for this year's, and the year for any other.
func shortDate(t time.Time) string {
	if t = t.Local(); t.Year() != time.Now().Year() {
		return t.Format("2 Jan 2006")
	}
	return t.Format("2 Jan 15:04")
}

func (e *replayEntry) score() string {
	return fmt.Sprintf("%d–%d", e.final.Score[0], e.final.Score[1])
}

// words tell the entry from the others, in a sentence.
func (e *replayEntry) words() string {
	if e.final == nil {
		return e.kind + "."
	}
	return fmt.Sprintf("%s %s %s. %s, %s.", e.names[0], e.score(), e.names[1], e.kind, e.date)
}

// draw keeps the score in one place, so that no name can crowd it out.
func (e *replayEntry) draw(u *ui.UI, area draw.Rect) {
	const dateWidth, scoreWidth = 104, 70
	style, y := theme.Heading.Sized(18), area.Center().Y
	u.Text(e.date, draw.Pt(area.CutRight(dateWidth).Right(), y), theme.Small.Aligned(draw.Right))
	if e.final == nil {
		u.Text(u.Fit(e.kind, area.W, style), draw.Pt(area.X, y), style)
		return
	}
	middle, nameWidth := area.Center().Add(0, -9), (area.W-scoreWidth)/2
	u.Text(e.score(), middle, style.Aligned(draw.Center))
	u.Text(u.Fit(e.names[0], nameWidth, style), middle.Add(-scoreWidth/2, 0), style.In(theme.Players[0]).Aligned(draw.Right))
	u.Text(u.Fit(e.names[1], nameWidth, style), middle.Add(scoreWidth/2, 0), style.In(theme.Players[1]))
	u.Text(e.kind, middle.Add(0, 21), theme.Small.Sized(13).Aligned(draw.Center))
}
