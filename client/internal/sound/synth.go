// Package sound synthesises the game's sounds and mixes them, so that there are
// no asset files. It must never touch a device: a display does that.
package sound

import (
	"math"
	"math/rand/v2"
	"sync"
)

// Rate is samples per second, on each of two channels.
const Rate = 44100

// A Clip names one sound.
type Clip uint8

// The clips.
const (
	Silence Clip = iota
	Shot
	Bounce
	Impact
	Hit
	Knockout
	Count
	Go
	RoundWon
	RoundLost
	Victory
	Defeat
	MenuMove
	MenuPick
	DryFire
	Dash
	Catch
	Backtrack
	Heal
	Burn
	Block
	Reload
	Announce
	Appear
	Power
	Warning
	Closing
	Smash
	clipCount
)

// A note is a wave that slides in pitch and dies away.
type note struct {
	wave         func(phase float64) float64 // nil for noise, which pitch filters
	start, lasts float64                     // seconds
	from, to     float64                     // Hz
	level        float64
}

func sine(phase float64) float64     { return math.Sin(2 * math.Pi * phase) }
func triangle(phase float64) float64 { return 4*math.Abs(phase-math.Round(phase)) - 1 }

// reed is a square wave's first three partials: bright, but without aliasing.
func reed(phase float64) float64 { return sine(phase) + sine(3*phase)/3 + sine(5*phase)/5 }

// tune plays pitches one after another and lets the last ring.
func tune(wave func(float64) float64, step, level float64, pitches ...float64) []note {
	notes := make([]note, len(pitches))
	for i, pitch := range pitches {
		notes[i] = note{wave, float64(i) * step, 2 * step, pitch, pitch, level}
	}
	notes[len(notes)-1].lasts = 5 * step
	return notes
}

var scores = [clipCount][]note{
	Shot:      {{reed, 0, 0.12, 920, 210, 0.22}, {nil, 0, 0.04, 6000, 2000, 0.2}},
	Bounce:    {{triangle, 0, 0.07, 1300, 1900, 0.18}},
	Impact:    {{nil, 0, 0.06, 2500, 500, 0.22}},
	Hit:       {{sine, 0, 0.2, 230, 60, 0.55}, {nil, 0, 0.14, 4000, 600, 0.5}},
	Knockout:  {{sine, 0, 0.7, 130, 30, 0.6}, {nil, 0, 0.9, 3500, 90, 0.9}},
	Count:     {{triangle, 0, 0.16, 440, 440, 0.35}},
	Go:        {{triangle, 0, 0.4, 880, 880, 0.3}, {sine, 0, 0.4, 1319, 1319, 0.14}},
	RoundWon:  tune(triangle, 0.08, 0.3, 523, 659, 784),
	RoundLost: tune(triangle, 0.1, 0.3, 392, 311),
	Victory:   tune(reed, 0.12, 0.2, 523, 659, 784, 1047, 784, 1047),
	Defeat:    tune(triangle, 0.18, 0.3, 392, 349, 311, 262),
	MenuMove:  {{sine, 0, 0.04, 660, 660, 0.14}},
	MenuPick:  tune(sine, 0.035, 0.2, 660, 990),

	DryFire:   {{nil, 0, 0.015, 7000, 5000, 0.25}, {triangle, 0.03, 0.03, 190, 150, 0.22}},
	Dash:      {{nil, 0, 0.2, 500, 6000, 0.55}},
	Catch:     {{sine, 0, 0.08, 700, 1760, 0.3}, {triangle, 0.06, 0.3, 1760, 1760, 0.22}},
	Backtrack: {{reed, 0, 0.12, 180, 700, 0.16}, {reed, 0.08, 0.12, 260, 1050, 0.16}, {reed, 0.16, 0.2, 390, 1570, 0.16}},
	Heal:      tune(sine, 0.09, 0.22, 523, 784, 1047),
	Burn:      {{nil, 0, 0.35, 7000, 3000, 0.3}, {reed, 0, 0.25, 110, 80, 0.3}},
	Block:     {{triangle, 0, 0.3, 1480, 1400, 0.22}, {sine, 0, 0.4, 2217, 2100, 0.16}, {nil, 0, 0.05, 7000, 4000, 0.3}},
	Reload:    {{triangle, 0, 0.03, 520, 520, 0.22}, {triangle, 0.045, 0.05, 780, 780, 0.22}},
	Announce:  {{sine, 0, 0.5, 1175, 1175, 0.13}, {sine, 0.18, 0.4, 1175, 1175, 0.06}},
	Appear:    tune(sine, 0.05, 0.2, 1175, 1568),
	Power:     tune(reed, 0.045, 0.16, 587, 740, 880, 1175),
	Warning:   {{reed, 0, 0.22, 330, 440, 0.2}, {reed, 0.26, 0.22, 330, 440, 0.2}, {nil, 0, 0.8, 400, 80, 0.8}},
	Closing:   {{sine, 0, 0.5, 98, 65, 0.5}, {reed, 0, 0.3, 147, 98, 0.12}},
	Smash:     {{nil, 0, 0.25, 1500, 150, 0.8}, {triangle, 0, 0.1, 160, 70, 0.35}},
}

// tracks holds each clip once it has been asked for.
var tracks [clipCount]struct {
	once    sync.Once
	samples []float32
}

// Samples returns a clip, mono, from -1 to 1. The caller must not change it.
func (c Clip) Samples() []float32 {
	track := &tracks[c]
	track.once.Do(func() {
		for _, n := range scores[c] {
			track.samples = n.addTo(track.samples)
		}
	})
	return track.samples
}

func (n note) addTo(track []float32) []float32 {
	first, count := int(n.start*Rate), int(n.lasts*Rate)
	track = append(track, make([]float32, max(0, first+count-len(track)))...)
	noise := rand.New(rand.NewPCG(1, uint64(count)))
	var phase, value float64
	for i := range count {
		done := float64(i) / float64(count)
		pitch := n.from * math.Pow(n.to/n.from, done)
		if n.wave != nil {
			phase += pitch / Rate
			value = n.wave(phase)
		} else {
			value += (2*noise.Float64() - 1 - value) * min(1, 2*math.Pi*pitch/Rate)
		}
		// Without 2 ms of attack every note would start with a click.
		attack := min(1, float64(i)/(0.002*Rate))
		track[first+i] += float32(value * n.level * attack * (1 - done) * (1 - done))
	}
	return track
}
