package device

import (
	"image"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// A Display is a window, as far as the screens know it.
type Display interface {
	// Size returns the drawable area in pixels.
	Size() image.Point
	// FramePeriod returns the time between two refreshes of the monitor.
	FramePeriod() time.Duration
	// Present shows a frame. It may wait for the monitor.
	Present(frame *draw.List) error
	// Events returns what has happened, waiting at most this long for something
	// to. The slice is valid until the next call.
	Events(wait time.Duration) []Event

	// Play starts or withdraws a sound. It never waits.
	Play(cue sound.Cue)
	// SoundError says why Play is silent, or returns nil.
	SoundError() error

	// KeyLabel returns what is printed on a key in the current layout.
	KeyLabel(key Key) string
	// SetTyping turns text input on or off. While it is on, an input method may
	// swallow keys.
	SetTyping(on bool)
	// Clipboard returns the text that was last copied, if any.
	Clipboard() string
	// SetClipboard copies text.
	SetClipboard(text string) error

	// SetTitle names the window.
	SetTitle(title string)
	// SetFullscreen fills the monitor, or goes back to a window.
	SetFullscreen(on bool) error
}

// Nap returns how much of a wait a display sleeps before it looks for events:
// little between the frames of a match, and more otherwise.
func Nap(wait time.Duration) time.Duration {
	const shortest = 3 * time.Millisecond
	return min(wait, max(shortest, wait/3))
}
