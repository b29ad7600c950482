package arena

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/sim"
)

// A banner is an announcement: a count, the start, or who won.
type banner struct {
	id          bannerID
	text, above string
	color       draw.Color
	sound       sound.Clip
	opacity     float64
	bare        bool // it has no card behind it, since play is under way
}

type bannerID struct {
	serial int
	round  uint32
	phase  sim.Phase
	count  int32
}

// bannerFor returns what there is to announce. Results come only from the confirmed
// state, so that no rollback ever takes one back.
func bannerFor(frame *match.Frame) banner {
	const goTicks = 30
	newest, confirmed := frame.Worlds.Newest(), frame.ConfirmedWorld
	b := banner{id: bannerID{frame.Serial, newest.Round, newest.Phase, 0}, color: theme.Ink, opacity: 1}
	sinceStart := newest.Rules.RoundTicks - newest.Timer
	switch {
	case confirmed.Phase == sim.Over:
		return verdict(frame, confirmed.Winner, matchWords)
	case newest.Phase == sim.Countdown:
		b.id.count = (newest.Timer + sim.TicksPerSecond - 1) / sim.TicksPerSecond
		b.text, b.above, b.sound = strconv.Itoa(int(b.id.count)), roundName(newest), sound.Count
		if newest.Round > 1 {
			b.text = "READY"
		}
	case newest.Phase == sim.Fight && sinceStart < goTicks:
		b.text, b.color, b.sound, b.bare = "GO!", theme.Gold, sound.Go, true
		b.opacity = 2 * (1 - float64(sinceStart)/goTicks)
	case confirmed.Phase == sim.RoundOver:
		b = verdict(frame, confirmed.RoundWinner, roundWords)
		if b.above = "KNOCK-OUT"; !confirmed.SomeoneFell() {
			b.above = "TIME IS UP"
		} else if cause, ok := frame.Highlights.CauseOfKnockOut(confirmed); ok {
			b.above += "  ·  " + cause.String()
		}
		// The card waits a moment, so as not to hide the knock-out.
		b.opacity = float64(confirmed.Rules.PauseTicks-confirmed.Timer-15) / 8
	}
	return b
}

func roundName(w *model.World) string {
	name := fmt.Sprintf("ROUND %d", w.Round)
	if w.Round == 1 { // a guest who came by the command line has seen no lobby
		name = strings.ToUpper(w.Rules.Name()) + "  ·  " + name
	}
	if w.MatchPoint() {
		name += "  ·  MATCH POINT"
	}
	return name
}

// verdictWords are how a result is put to its winner, its loser and onlookers.
type verdictWords struct {
	won, lost, named string
	wonClip          sound.Clip
	lostClip         sound.Clip
}

var (
	roundWords = verdictWords{"YOUR ROUND", "ROUND LOST", "%s scores", sound.RoundWon, sound.RoundLost}
	matchWords = verdictWords{"VICTORY", "DEFEAT", "%s wins", sound.Victory, sound.Defeat}
)

func verdict(frame *match.Frame, outcome sim.Outcome, words verdictWords) banner {
	id := bannerID{frame.Serial, frame.ConfirmedWorld.Round, frame.ConfirmedWorld.Phase, 0}
	winner, ok := outcome.Seat()
	b := banner{id: id, color: theme.Players[winner], sound: words.wonClip, opacity: 1}
	switch {
	case outcome == sim.Undecided:
		b.text, b.color, b.sound = "NO RESULT", theme.Ink, sound.Silence
	case !ok:
		b.text, b.color, b.sound = "DRAW", theme.Ink, words.lostClip
	case frame.Local[0] == frame.Local[1]:
		b.text = fmt.Sprintf(words.named, frame.Names[winner]) // as spelled: capitals depend on the language
	case frame.Local[winner]:
		b.text = words.won
	default:
		b.text, b.sound = words.lost, words.lostClip
	}
	return b
}

func (b *banner) draw(u *ui.UI, at draw.Point) {
	if b.text == "" {
		return
	}
	style, caption := theme.Banner.Sized(56).In(b.color.Fade(b.opacity)), theme.Caption.Aligned(draw.Center)
	if b.bare {
		u.Text(b.text, at, style.Sized(96))
		return
	}
	width := max(u.Width(b.text, style), u.Width(b.above, caption)) + 80
	u.Round(at.Around(max(width, 190), 124), 18, theme.Night.Fade(0.88*draw.Clamp(b.opacity)))
	u.Text(b.above, at.Add(0, -35), caption.In(theme.Muted.Fade(b.opacity)))
	u.Text(b.text, at.Add(0, 12), style)
}

// DrawEnding says how a replay ends, in the middle of the screen.
func DrawEnding(u *ui.UI, frame *match.Frame) {
	end := banner{text: "UNFINISHED", above: strings.ToUpper(frame.ConfirmedWorld.Rules.Name()), color: theme.Ink, opacity: 1}
	if frame.Over() {
		end = verdict(frame, frame.ConfirmedWorld.Winner, matchWords)
		end.above = cmp.Or(frame.ConfirmedWorld.HowItEnded(frame.Names), "FINAL RESULT")
	}
	end.draw(u, u.Bounds().Center())
}
