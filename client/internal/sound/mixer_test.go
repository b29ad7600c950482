package sound

import (
	"encoding/binary"
	"testing"
)

// peaks mixes until the mixer is silent, and returns each channel's loudest sample.
func peaks(m *Mixer) (loudest [2]int16) {
	out := make([]byte, 512*BytesPerSample)
	for !m.Silent() {
		m.Mix(out)
		for i := 0; i < len(out); i += 2 {
			loudest[i/2%2] = max(loudest[i/2%2], int16(binary.LittleEndian.Uint16(out[i:])))
		}
	}
	return loudest
}

func TestEveryClipIsHeardOnItsSideAndEnds(t *testing.T) {
	for clip := Silence + 1; clip < clipCount; clip++ {
		var m Mixer
		m.Play(Cue{Clip: clip, Gain: 1, Pan: -1})
		if got := peaks(&m); got[0] < 2000 || got[1] != 0 {
			t.Errorf("clip %d, panned left, peaks at %v", clip, got)
		}
	}
}

func TestAWithdrawnSoundStopsAndOthersGoOn(t *testing.T) {
	var m Mixer
	m.Play(Cue{Clip: Knockout, Gain: 1, Pan: 1, Tag: 7})
	m.Play(Cue{Clip: Shot, Gain: 1, Pan: -1, Tag: 8})
	m.Play(Cue{Tag: 7})
	if got := peaks(&m); got[0] == 0 || got[1] != 0 {
		t.Errorf("peaks at %v, want only the left", got)
	}
}

func TestVoicesAreBounded(t *testing.T) {
	var m Mixer
	for range 10 * maxVoices {
		m.Play(Cue{Clip: Hit, Gain: 1})
	}
	if len(m.voices) != maxVoices {
		t.Errorf("%d voices", len(m.voices))
	}
}
