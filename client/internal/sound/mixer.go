package sound

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Cue starts a sound, or withdraws one.
type Cue struct {
	Clip Clip
	Gain float64 // 0 to 1
	Pan  float64 // -1 is left, 1 is right
	// Tag, if not 0, names the sound. A later cue with the same tag replaces
	// it, so a cue of Silence withdraws it.
	Tag uint64
}

// BytesPerSample is the size of one sample of both channels, as Mix writes it.
const BytesPerSample = 4

// maxVoices is more than a busy fight needs. Beyond it the oldest sound ends.
const maxVoices = 24

// A Mixer adds up the sounds that are playing. Its zero value is silent.
type Mixer struct{ voices []voice }

type voice struct {
	rest        []float32
	left, right float64
	tag         uint64
}

// Play acts on a cue.
func (m *Mixer) Play(cue Cue) {
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool { return cue.Tag != 0 && v.tag == cue.Tag })
	if cue.Clip == Silence || cue.Gain <= 0 {
		return
	}
	if len(m.voices) == maxVoices {
		m.voices = slices.Delete(m.voices, 0, 1)
	}
	right, left := math.Sincos((cue.Pan + 1) * math.Pi / 4)
	m.voices = append(m.voices, voice{cue.Clip.Samples(), left * cue.Gain, right * cue.Gain, cue.Tag})
}

// Silent reports whether there is nothing left to mix.
func (m *Mixer) Silent() bool { return len(m.voices) == 0 }

// Mix fills out with what comes next: 16-bit little-endian, left then right.
func (m *Mixer) Mix(out []byte) {
	count := len(out) / BytesPerSample
	for i := range count {
		var left, right float64
		for _, v := range m.voices {
			if i < len(v.rest) {
				left += float64(v.rest[i]) * v.left
				right += float64(v.rest[i]) * v.right
			}
		}
		binary.LittleEndian.PutUint16(out[i*BytesPerSample:], limit(left))
		binary.LittleEndian.PutUint16(out[i*BytesPerSample+2:], limit(right))
	}
	for i := range m.voices {
		v := &m.voices[i]
		v.rest = v.rest[min(count, len(v.rest)):]
	}
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool { return len(v.rest) == 0 })
}

// limit rounds off loud peaks, which would crackle if they were cut.
func limit(sample float64) uint16 { return uint16(int16(math.Tanh(sample) * math.MaxInt16)) }
