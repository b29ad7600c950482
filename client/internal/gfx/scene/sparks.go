package scene

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

// easeOut starts fast and settles, as anything thrown does.
func easeOut(t float64) float64 { return 1 - (1-t)*(1-t)*(1-t) }

// origin returns where an event is shown: what a gun does, at its muzzle.
func origin(ev model.Event) vec {
	if ev.Kind == model.Fired || ev.Kind == model.DryFired {
		return vecOf(ev.At).add(polar(ev.Angle, muzzleCells))
	}
	return vecOf(ev.At)
}

// spreadAt returns the share of its reach at which something is, a share of the way through its life.
func (l *look) spreadAt(t float64) float64 {
	if l.inward {
		return 1 - easeOut(t)
	}
	return easeOut(t)
}

func (e *effect) draw(p painter, moment float64) {
	l := &looks[e.Kind]
	age := max(0, moment-e.started) / l.ticks
	if age >= 1 {
		return
	}
	color := cmp.Or(l.color, theme.Players[e.Seat])
	if early := age / 0.45; early < 1 {
		e.drawLight(p, l, color, early)
	}
	var dice rand.PCG
	dice.Seed(e.id, e.id)
	roll := func() float64 { return float64(dice.Uint64()>>11) / (1 << 53) }
	for range l.sparks {
		angle, speed, life := e.Angle+(2*roll()-1)*l.spread, 0.25+0.75*roll(), 0.5+0.5*roll()
		t := age / life
		if t >= 1 {
			continue
		}
		at, size := origin(e.Event).add(polar(angle, l.reach*speed*l.spreadAt(t))), l.size*(1.3-speed/2)*(1-t*t/2)
		if l.lump != 0 {
			p.stamp(l.lump, at, size, color.Mix(theme.Night, 0.5*t).Fade(2*(1-t)))
		} else {
			p.shine(shells[e.Seat], at, size, 0, draw.White.Mix(color, 0.45+3*t).Fade(2*(1-t)))
		}
	}
}

// drawLight draws the flash and the wave, a share of the way through their life.
func (e *effect) drawLight(p painter, l *look, color draw.Color, t float64) {
	at := origin(e.Event)
	if l.flash > 0 {
		p.shine(draw.Glow, at, l.flash, 0, color.Mix(draw.White, 0.25).Fade(1-t))
	}
	if e.Kind == model.Fired {
		p.shine(draw.Flare, at, 0.6, e.Angle, draw.White.Fade(1-t))
	}
	if l.ring > 0 {
		// The wave has few sizes because each takes room in the atlas.
		const sizes = 10
		p.shine(draw.Ring, at, l.ring*math.Ceil(l.spreadAt(t)*sizes)/sizes, 0, color.Fade(0.8*(1-t)))
	}
}

// shake returns how far the hits being shown throw the camera.
func (e *effects) shake(moment float64) (total vec) {
	const ticks, radiansPerTick = 18, 1.3
	for i := range e.shown {
		shown := &e.shown[i]
		if age := max(0, moment-shown.started); age < ticks {
			swing := looks[shown.Kind].shake * (1 - age/ticks) * math.Cos(age*radiansPerTick)
			total = total.add(polar(shown.Angle+age/4, swing))
		}
	}
	return total
}
