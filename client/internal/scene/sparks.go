package scene

import (
	"math"
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/client/internal/draw"
	"github.com/backtrack-game/backtrack/client/internal/theme"
)

// A look is how one kind of event is shown. Lengths are in cells.
type look struct {
	ticks  float64 // how long it lasts
	sparks int
	spread float64 // radians to each side of the event's angle
	reach  float64 // of the fastest spark
	size   float64 // of the largest
	flash  float64 // radius of the first light
	ring   float64 // radius that the shock wave reaches
	shake  float64
}

var looks = [...]look{
	shot:     {ticks: 12, sparks: 4, spread: 0.45, reach: 0.9, size: 0.06, flash: 0.8},
	bounce:   {ticks: 14, sparks: 4, spread: 0.9, reach: 0.6, size: 0.06, flash: 0.55},
	impact:   {ticks: 20, sparks: 7, spread: 1.2, reach: 0.85, size: 0.07, flash: 0.7},
	hit:      {ticks: 30, sparks: 16, spread: 1.5, reach: 2.2, size: 0.085, flash: 1.4, ring: 1.1, shake: 0.09},
	knockout: {ticks: longestEffectTicks, sparks: 56, spread: math.Pi, reach: 3.8, size: 0.16, flash: 2.4, ring: 2.4, shake: 0.22},
}

// easeOut starts fast and settles, as anything thrown does.
func easeOut(t float64) float64 { return 1 - (1-t)*(1-t)*(1-t) }

func (e *effect) draw(p painter, moment float64) {
	l := &looks[e.kind]
	age := max(0, moment-e.started) / l.ticks
	if age >= 1 {
		return
	}
	color := theme.Players[e.seat]
	if early := age / 0.45; early < 1 {
		p.shine(draw.Glow, e.at, l.flash, 0, color.Mix(draw.White, 0.25).Fade(1-early))
		if e.kind == shot {
			p.shine(draw.Flare, e.at, 0.6, e.angle, draw.White.Fade(1-early))
		}
		if l.ring > 0 {
			// The wave has few sizes because each takes room in the atlas.
			const sizes = 10
			p.shine(draw.Ring, e.at, l.ring*math.Ceil(easeOut(early)*sizes)/sizes, 0, color.Fade(0.8*(1-early)))
		}
	}
	var dice rand.PCG
	dice.Seed(e.id, e.id)
	roll := func() float64 { return float64(dice.Uint64()>>11) / (1 << 53) }
	for range l.sparks {
		angle, speed, life := e.angle+(2*roll()-1)*l.spread, 0.25+0.75*roll(), 0.5+0.5*roll()
		if t := age / life; t < 1 {
			at := e.at.add(polar(angle, l.reach*speed*easeOut(t)))
			p.shine(shells[e.seat], at, l.size*(1.3-speed/2)*(1-t*t/2), 0, draw.White.Mix(color, 0.45+3*t).Fade(2*(1-t)))
		}
	}
}

// shake returns how far the hits being shown throw the camera.
func (e *effects) shake(moment float64) (total vec) {
	const ticks, radiansPerTick = 18, 1.3
	for i := range e.shown {
		shown := &e.shown[i]
		if age := max(0, moment-shown.started); age < ticks {
			swing := looks[shown.kind].shake * (1 - age/ticks) * math.Cos(age*radiansPerTick)
			total = total.add(polar(shown.angle+age/4, swing))
		}
	}
	return total
}
