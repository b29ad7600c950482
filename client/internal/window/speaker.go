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
	// retryEvery is how often a sound card that has gone is looked for, while there is something to play.
	retryEvery = time.Second
)

// A speaker feeds the sound card from its own goroutine, so that a slow frame
// does not crackle. The goroutine sleeps while nothing plays.
type speaker struct {
	device sdl.AudioDeviceID // 0 while there is none
	tried  time.Time         // to open one
	cues   chan sound.Cue
	done   chan struct{}
}

// openSpeaker returns a speaker with its error if there is only no sound card, since one may come.
func openSpeaker() (*speaker, error) {
	if err := sdl.InitSubSystem(sdl.INIT_AUDIO); err != nil {
		return nil, fmt.Errorf("no sound: %w", err)
	}
	s := &speaker{cues: make(chan sound.Cue, maxWaitingCues), done: make(chan struct{})}
	err := s.openDevice()
	go s.run()
	return s, err
}

func (s *speaker) openDevice() (err error) {
	s.tried = time.Now()
	format := sdl.AudioSpec{Freq: sound.Rate, Format: sdl.AUDIO_S16LSB, Channels: 2, Samples: chunkSamples}
	if s.device, err = sdl.OpenAudioDevice("", false, &format, nil, 0); err != nil {
		return fmt.Errorf("no sound: %w", err)
	}
	sdl.PauseAudioDevice(s.device, false)
	return nil
}

// hasDevice replaces a sound card that has gone, if it can.
func (s *speaker) hasDevice() bool {
	if sdl.GetAudioDeviceStatus(s.device) == sdl.AUDIO_PLAYING {
		return true
	}
	sdl.CloseAudioDevice(s.device)
	s.device = 0
	return time.Since(s.tried) >= retryEvery && s.openDevice() == nil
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
		if !s.hasDevice() {
			mixer = sound.Mixer{} // play on in silence
		}
		// Cues of one frame start together, so mixing waits for the last of them.
		for len(s.cues) == 0 && !mixer.Silent() && int(sdl.GetQueuedAudioSize(s.device)) < queuedChunks*len(chunk) {
			mixer.Mix(chunk)
			if sdl.QueueAudio(s.device, chunk) != nil {
				mixer = sound.Mixer{}
			}
		}
	}
}

func (s *speaker) close() {
	close(s.cues)
	<-s.done
	sdl.CloseAudioDevice(s.device)
}
