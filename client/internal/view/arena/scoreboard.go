package arena

import (
	"cmp"
	"fmt"
	"math"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/sim"
)

const scoreboardHeight = 68

// drawScoreboard shows names, HP, the score and the clock. HP follows the newest
// state, as the arena does; the score waits until it is confirmed.
func drawScoreboard(u *ui.UI, frame *match.Frame, area draw.Rect) {
	const middleWidth = 240
	middle, confirmed := area.Center(), frame.ConfirmedWorld
	for seat, side := range [...]float64{-1, 1} {
		drawPlayerCard(u, frame, seat, side, middle.Add(side*area.W/2, 0), (area.W-middleWidth)/2)
		score := theme.Heading.Sized(38).Aligned(draw.Center).In(theme.Players[seat])
		u.Text(fmt.Sprint(confirmed.Score[seat]), middle.Add(side*88, 0), score)
	}

	target := fmt.Sprintf("FIRST TO %d", confirmed.Rules.RoundsToWin)
	if confirmed.Rules.RoundsToWin == 0 {
		target = fmt.Sprintf("ROUND %d", confirmed.Round)
	}
	u.Text(target, middle.Add(0, -13), theme.Caption.In(theme.Muted).Aligned(draw.Center))
	words, color := clockWords(confirmed)
	u.Text(words, middle.Add(0, 10), theme.Heading.Sized(18).In(color).Aligned(draw.Center))
}

// clockWords count down to the closing of the arena or, where it never closes, to the end of the fight.
func clockWords(w *model.World) (words string, color draw.Color) {
	const hurryTicks = 5 * sim.TicksPerSecond
	left, color := cmp.Or(w.Rules.CloseTicks, w.Rules.RoundTicks), theme.Faint
	switch w.Phase {
	case sim.Countdown:
	case sim.Fight:
		if left, color = left-(w.Rules.RoundTicks-w.Timer), theme.Ink; left < hurryTicks {
			color = theme.Gold
		}
	default:
		return "–", color
	}
	switch {
	case w.Rules.CloseTicks == 0:
		return view.Clock(left + sim.TicksPerSecond - 1), color
	case left <= 0:
		return "closing!", theme.Bad
	}
	return fmt.Sprint("closes in ", (left+sim.TicksPerSecond-1)/sim.TicksPerSecond), color
}

// drawPlayerCard draws from the scoreboard's edge inward; side is -1 on the left.
func drawPlayerCard(u *ui.UI, frame *match.Frame, seat int, side float64, edge draw.Point, width float64) {
	const portrait = 54
	DrawTank(u, seat, edge.Add(-side*18, 0), 16)
	start := edge.Add(-side*portrait, 0)
	width -= portrait

	style := theme.Heading.Sized(19).Aligned(draw.Align(1 + side))
	used := u.Squeeze(frame.Names[seat], start.Add(0, -11), width-60, style)
	if frame.Local[seat] && !frame.Local[1-seat] {
		tag := start.Add(-side*(used+32), -11)
		u.Round(tag.Around(44, 19), 6, theme.Ink)
		u.Text("YOU", tag, theme.Caption.Sized(12).In(theme.Night).Aligned(draw.Center))
	}

	// One block for each hit that can be taken; a block just lost flashes.
	const maxBlocks, gap, flashTicks = 10, 4, 20
	newest := frame.Worlds.Newest()
	earlier := frame.Worlds[max(0, len(frame.Worlds)-flashTicks)]
	if confirmed := frame.ConfirmedWorld; newest.Rules.Sudden && confirmed.Tick < earlier.Tick {
		earlier = confirmed // the last block must not go out on a guess
	}
	perBlock := max(float64(newest.Rules.Damage), float64(newest.Rules.HP[seat])/maxBlocks)
	blocks := math.Ceil(float64(newest.Rules.HP[seat]) / perBlock)
	size := (width + gap) / blocks
	for block := 0.0; block < blocks; block++ {
		color := theme.Raised
		switch {
		case float64(newest.Bodies[seat].HP) > block*perBlock:
			color = theme.Players[seat]
		case float64(earlier.Bodies[seat].HP) > block*perBlock:
			color = theme.Ink
		}
		u.Round(start.Add(-side*(block*size+(size-gap)/2), 13).Around(size-gap, 11), 4, color)
	}
}

// DrawTank draws a seat's tank as a portrait, facing the other's.
func DrawTank(u *ui.UI, seat int, at draw.Point, radius float64) {
	scene.Tank{Seat: seat, Radius: u.Pixel(draw.Pt(radius, 0)).X, Aim: float64(seat) * math.Pi}.Draw(&u.Canvas, u.Pixel(at))
}
