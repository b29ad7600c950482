//go:build cgo && !nosdl

package window

import (
	"fmt"
	"time"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/backtrack-game/backtrack/client/internal/sound"
)

const (
	// chunkSamples is 12 ms of sound, and queuedChunks of them are kept ready:
	// enough to ride out a late wake-up, too few to hear as lag.
	chunkSamples = 512
	queuedChunks = 3
	// topUpEvery is under half a chunk, so the queue never runs dry.
	topUpEvery = 5 * time.Millisecond
	// maxWaitingCues is more than one frame makes. Further cues are dropped.
	maxWaitingCues = 64
)

// A speaker feeds the sound card from its own goroutine, so that a slow frame
// does not crackle. The goroutine sleeps while nothing plays.
type speaker struct {
	device sdl.AudioDeviceID
	cues   chan sound.Cue
	done   chan struct{}
}

func openSpeaker() (*speaker, error) {
	if err := sdl.InitSubSystem(sdl.INIT_AUDIO); err != nil {
		return nil, fmt.Errorf("no sound: %w", err)
	}
	format := sdl.AudioSpec{Freq: sound.Rate, Format: sdl.AUDIO_S16LSB, Channels: 2, Samples: chunkSamples}
	id, err := sdl.OpenAudioDevice("", false, &format, nil, 0)
	if err != nil {
		return nil, fmt.Errorf("no sound: %w", err)
	}
	sdl.PauseAudioDevice(id, false)
	s := &speaker{device: id, cues: make(chan sound.Cue, maxWaitingCues), done: make(chan struct{})}
	go s.run()
	return s, nil
}

func (s *speaker) play(cue sound.Cue) {
	select {
	case s.cues <- cue:
	default:
	}
}

func (s *speaker) run() {
	defer close(s.done)
	var mixer sound.Mixer
	chunk := make([]byte, chunkSamples*sound.BytesPerSample)
	for {
		var topUp <-chan time.Time
		if !mixer.Silent() {
			topUp = time.After(topUpEvery)
		}
		select {
		case cue, open := <-s.cues:
			if !open {
				return
			}
			mixer.Play(cue)
		case <-topUp:
		}
		// Cues of one frame start together, so mixing waits for the last of them.
		for len(s.cues) == 0 && !mixer.Silent() && int(sdl.GetQueuedAudioSize(s.device)) < queuedChunks*len(chunk) {
			mixer.Mix(chunk)
			if sdl.QueueAudio(s.device, chunk) != nil {
				mixer = sound.Mixer{} // the device has gone; play on in silence
			}
		}
	}
}

func (s *speaker) close() {
	close(s.cues)
	<-s.done
	sdl.CloseAudioDevice(s.device)
}
