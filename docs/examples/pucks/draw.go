//go:build js || (cgo && !nosdl)

package main

import (
	"cmp"
	"image/color"

	"github.com/backtrack-game/backtrack/docs/examples/pucks/rules"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// A disc is all that this game draws.
type disc struct {
	x, y, radius int32
	colour       color.RGBA
}

var (
	floor   = color.RGBA{18, 22, 34, 255}
	colours = [...]color.RGBA{{255, 130, 60, 255}, {70, 170, 255, 255}, {240, 240, 240, 255}}
)

// picture returns the match as it stands between its last two ticks.
func picture(match view) (discs []disc) {
	now, before := match.State(), match.StateAt(match.Tick()-1)
	if now == nil {
		return nil
	}
	between := func(from, to fixed.Num) int32 {
		return int32((float64(from) + float64(to-from)*match.Fraction()) / float64(fixed.One))
	}
	for i, puck := range now.Pucks {
		from := cmp.Or(before, now).Pucks[i].At
		discs = append(discs, disc{between(from.X, puck.At.X), between(from.Y, puck.At.Y), rules.Radius, colours[i/2]})
	}
	// The score comes from a state that no rollback can change.
	for team, goals := range match.StateAt(match.Confirmed()).Goals {
		for goal := range int32(min(goals, 20)) {
			discs = append(discs, disc{rules.Width/2 + int32(2*team-1)*14*(goal+1), 12, 5, colours[team]})
		}
	}
	return discs
}
