package scene

import (
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

// This file shows where each hit came from.

// pathOf returns the way that a harmful shot came, as far back as the history goes.
func pathOf(ev model.Event, history model.History) (path []vec) {
	if !ev.Seen {
		return nil
	}
	last := &history.At(ev.Tick - 1).Shots[ev.Slot]
	for tick := ev.Tick - 1; history.At(tick) != nil && history.At(tick).Shots[ev.Slot].Is(last); tick-- {
		path = append(path, vecOf(history.At(tick).Shots[ev.Slot].Pos))
	}
	return path
}

// drawCause leaves the shot's path on the floor for a moment, and names any cause but a plain hit.
func (e *effect) drawCause(p painter, moment float64) {
	if e.Kind != model.Hit && e.Kind != model.Blocked && e.Kind != model.Burned && e.Kind != model.KnockedOut {
		return
	}
	age := draw.Clamp((moment - e.started) / longestEffectTicks)
	opacity, color := draw.Clamp(3*(1-age)), theme.Players[1-e.Seat]
	if e.Cause == model.OwnShot {
		color = theme.Players[e.Seat]
	}
	for _, at := range e.path {
		p.stamp(draw.Disc, at, 0.06, color.Mix(draw.White, 0.3).Fade(0.9*(1-age)))
	}
	if len(e.path) > 0 {
		p.stamp(draw.Ring, e.path[len(e.path)-1], 0.25, color.Fade(1-age))
	}
	if e.Cause != model.DirectShot {
		p.tag(e.Cause.String(), vecOf(e.At).add(vec{0, 1.3 + 0.4*easeOut(age)}), theme.Gold.Fade(opacity), theme.Night.Fade(opacity))
	}
}
