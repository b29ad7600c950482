package arena

import (
	"fmt"
	"image"
	"iter"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/clip"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/sim"
)

const (
	// MaxClipTicks is the longest that [Clip] makes. A chat would refuse much more.
	MaxClipTicks = 30 * sim.TicksPerSecond

	clipKey   = device.KeyF9
	folderKey = device.KeyF8
)

// clipSize, in pixels, is the shape of the usual maze beneath its scoreboard.
var clipSize = image.Pt(720, 540)

// Clip returns the part of a recording between two ticks as an animated GIF. It needs no display.
func Clip(recording *match.Replay, from, to int32) ([]byte, error) {
	switch {
	case from < recording.First() || from >= recording.Last():
		return nil, fmt.Errorf("a clip cannot start at tick %d: the replay runs from tick %d to %d", from, recording.First(), recording.Last())
	case to <= from:
		return nil, fmt.Errorf("a clip from tick %d must end after that, and not at %d", from, to)
	case to-from > MaxClipTicks:
		return nil, fmt.Errorf("a clip can be at most %d ticks (%d seconds) long, and this one would be %d",
			MaxClipTicks, MaxClipTicks/sim.TicksPerSecond, to-from)
	}
	return clip.Encode(clipSize, clipFrames(recording.Excerpt(from, to), from))
}

// clipFrames draws a frame's recent worlds from a tick to their end, as the window draws a match for an onlooker.
func clipFrames(of *match.Frame, from int32) iter.Seq[*draw.List] {
	const ticksApart = float64(clip.FramePeriod) * sim.TicksPerSecond / float64(time.Second)
	last := float64(of.Highlights.Recent.Newest().Tick)
	var u ui.UI
	u.Typesetter.Patient = true
	return func(yield func(*draw.List) bool) {
		still := scene.Scene{NoShake: true} // a shake changes every pixel, and a GIF pays for each
		for index := 0; float64(from)+float64(index)*ticksApart < last; index++ {
			now := time.Time{}.Add(time.Duration(index) * clip.FramePeriod)
			frame := pastFrame(of, float64(from)+float64(index)*ticksApart, now)
			frame.Local = [2]bool{}
			u.Pass(clipSize, now, ui.Input{}, func() { drawClipFrame(&u, &still, frame) })
			if !yield(u.List()) {
				return
			}
		}
	}
}

func drawClipFrame(u *ui.UI, s *scene.Scene, frame *match.Frame) {
	area := u.Bounds().Inset(16, 8)
	area.CutTop(scoreboardHeight)
	DrawName(u, area.CutBottom(52).Center(), theme.Title.Sized(34).Aligned(draw.Center))
	s.Update(frame, u.Now)
	maze := s.Draw(&u.Canvas, area)
	drawScoreboard(u, frame, draw.Pt(maze.Center().X, maze.Y-scoreboardHeight/2).Around(max(maze.W, 760), scoreboardHeight))
	banner := bannerFor(frame)
	banner.draw(u, maze.Center())
}

// ClipHint is for a screen where nobody steers, since in a fight the pad's button holds the aim.
func ClipHint(a *view.App) ui.Hint { return a.Either("save a clip", clipKey.String(), "X") }

// ObeyClipKey saves a clip, or opens their folder, if the screen shows a match and has left the input for that unused.
// So it comes last in a screen's pass.
func ObeyClipKey(a *view.App) {
	if u := &a.UI; a.Wants.Showing != nil && !u.Input.FromFight {
		if u.TookKey(clipKey) || u.Took(ui.Extra) {
			saveClip(a, a.Wants.Showing)
		}
		if desktop, ok := a.Display.(device.Desktop); ok && a.Options.ClipDir != "" && u.TookKey(folderKey) {
			a.Report(desktop.OpenFolder(a.Options.ClipDir))
		}
	}
}

// saveClip saves the last confirmed seconds of a match, and says where. A frame never
// changes, so another goroutine can do all the work while play goes on.
func saveClip(a *view.App, frame *match.Frame) {
	recent := frame.Highlights.Recent
	switch {
	case a.Options.ClipDir == "":
		a.Notify("There is no data folder to save a clip in.")
	case len(recent) < 2:
		a.Notify("There is nothing to make a clip of yet.")
	case !a.Clipping.CompareAndSwap(false, true):
		a.Notify("The last clip is still being saved.")
	default:
		from := max(recent[0].Tick, recent.Newest().Tick-model.ClipTicks)
		wanted := filepath.Join(a.Options.ClipDir, clipName(frame.Names, a.UI.Now))
		a.Notify("Saving a clip…")
		a.Go(func() {
			defer a.Clipping.Store(false)
			a.Notify(writeClip(a, clipFrames(frame, from), wanted))
		})
	}
}

// notInNames matches all but letters and digits, since the other player chose one of the names.
var notInNames = regexp.MustCompile(`[^\pL\pM\pN]+`)

// clipName sorts by date.
func clipName(names [2]string, now time.Time) string {
	tidy := func(name string) string { return strings.Trim(notInNames.ReplaceAllString(name, "-"), "-") }
	return fmt.Sprintf("backtrack_%s_%s_vs_%s.gif", now.Format("2006-01-02_150405"), tidy(names[0]), tidy(names[1]))
}

// writeClip returns how it went, in words.
func writeClip(a *view.App, frames iter.Seq[*draw.List], wanted string) string {
	var path string
	content, err := clip.Encode(clipSize, frames)
	if err == nil {
		path, err = a.Give(wanted, content)
	}
	if err != nil {
		return "The clip was not saved: " + err.Error()
	}
	if _, ok := a.Display.(device.Desktop); ok {
		return "Clip saved. " + folderKey.String() + " opens its folder." // short, since it may lie over a fight
	}
	return "Clip saved as " + path
}

// DrawName draws the game's name with two echoes behind it: states rolled back from.
func DrawName(u *ui.UI, at draw.Point, style draw.Style) {
	dx, dy := style.Size/17, style.Size/24
	u.Text("BACKTRACK", at.Add(-dx, dy), style.In(theme.Players[0].Fade(0.9)))
	u.Text("BACKTRACK", at.Add(dx, -dy), style.In(theme.Players[1].Fade(0.9)))
	u.Text("BACKTRACK", at, style)
}
