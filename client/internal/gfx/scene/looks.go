package scene

import (
	"math"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// A look is how one kind of event is shown and heard. Lengths are in cells.
type look struct {
	clip   sound.Clip
	color  draw.Color // if not that of the event's seat
	ticks  float64    // how long it lasts
	sparks int
	spread float64    // radians to each side of the event's angle
	reach  float64    // of the fastest spark
	size   float64    // of the largest
	lump   draw.Shape // of sparks that are solid; left out, they are light
	inward bool       // sparks and wave close in
	flash  float64    // radius of the first light
	ring   float64    // radius that the shock wave reaches
	shake  float64
}

const allRound = math.Pi

var looks = [model.EventKinds]look{
	model.Fired:   {clip: sound.Shot, ticks: 12, sparks: 4, spread: 0.45, reach: 0.9, size: 0.06, flash: 0.8},
	model.Bounced: {clip: sound.Bounce, ticks: 14, sparks: 4, spread: 0.9, reach: 0.6, size: 0.06, flash: 0.55},
	model.Landed:  {clip: sound.Impact, ticks: 20, sparks: 7, spread: 1.2, reach: 0.85, size: 0.07, flash: 0.7},
	model.Hit:     {clip: sound.Hit, ticks: 30, sparks: 16, spread: 1.5, reach: 2.2, size: 0.085, flash: 1.4, ring: 1.1, shake: 0.09},
	model.KnockedOut: {
		clip: sound.Knockout, ticks: longestEffectTicks, sparks: 56, spread: allRound, reach: 3.8, size: 0.16, flash: 2.4, ring: 2.4, shake: 0.22,
	},

	model.DryFired: {clip: sound.DryFire, color: theme.Muted, ticks: 14, sparks: 3, spread: 0.5, reach: 0.35, size: 0.06, lump: draw.Square},
	model.Dashed:   {clip: sound.Dash, ticks: 16, sparks: 6, spread: 0.5, reach: 1.1, size: 0.06},
	model.Caught:   {clip: sound.Catch, color: theme.Ink, ticks: 26, sparks: 12, spread: allRound, reach: 1.4, size: 0.07, inward: true, flash: 1.4},
	model.Vanished: {ticks: 26, sparks: 14, spread: allRound, reach: 1.3, size: 0.07, inward: true, ring: 1.1},
	model.Returned: {clip: sound.Backtrack, ticks: 26, flash: 1.4, ring: 1.1},
	model.Healed:   {clip: sound.Heal, color: theme.Good, ticks: 50, sparks: 1, reach: 2, size: 0.32, lump: draw.Cross},
	model.Burned:   {clip: sound.Burn, color: theme.Bad, ticks: 34, sparks: 18, spread: 0.5, reach: 2, size: 0.1, flash: 1.4, shake: 0.09},
	model.Blocked:  {clip: sound.Block, color: theme.Good, ticks: 28, sparks: 12, spread: allRound, reach: 1.5, size: 0.1, lump: draw.Square, ring: 1.1},
	model.Reloaded: {clip: sound.Reload, color: theme.Gold, ticks: 14, sparks: 5, spread: allRound, reach: 0.8, size: 0.06, inward: true},

	model.Announced: {clip: sound.Announce, color: theme.Ink, ticks: 60, inward: true, ring: 1.1},
	model.Appeared:  {clip: sound.Appear, color: theme.Ink, ticks: 26, sparks: 8, spread: allRound, reach: 1.2, size: 0.06, flash: 1.4},
	model.Empowered: {clip: sound.Power, color: theme.Gold, ticks: 34, sparks: 20, spread: allRound, reach: 1.8, size: 0.085, inward: true, flash: 1.4},

	model.Warned:  {clip: sound.Warning, ticks: 1, shake: 0.06},
	model.Closed:  {clip: sound.Closing, ticks: 1, shake: 0.06},
	model.Smashed: {clip: sound.Smash, color: theme.Sand, ticks: 14, flash: 0.8},
	model.Fell:    {color: theme.Sand, ticks: 36, sparks: 5, spread: allRound, reach: 0.9, size: 0.16, lump: draw.Square},
}
