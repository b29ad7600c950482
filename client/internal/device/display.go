package device

import (
	"image"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// A Display is a window or a browser's tab, as far as the screens know it.
type Display interface {
	// Size returns the drawable area in pixels.
	Size() image.Point
	// FramePeriod returns the time between two refreshes of the monitor.
	FramePeriod() time.Duration
	// Present shows a frame. It may wait for the monitor. If it fails, only that frame is lost.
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
	// ConfinePointer keeps the mouse within the display, or frees it.
	ConfinePointer(on bool)
	// SetTyping says which field has the focus, or with nil that none has. While one has, an input
	// method may swallow keys. A display that edits the field draws its text too, and sends [EditEvent].
	SetTyping(field *TextField) (edits bool)
	// Paste asks for the clipboard's text, which comes as a [PasteEvent].
	Paste()
	// SetClipboard copies text.
	SetClipboard(text string) error

	// SetTitle names the window.
	SetTitle(title string)
	// SetFullscreen fills the monitor, or goes back to a window.
	SetFullscreen(on bool) error
}

// A Paced display says when to draw, as a browser does.
type Paced interface {
	// Ready reports whether it can take a frame. Events stops waiting when that becomes true.
	Ready() bool
}

// A Desktop is a display whose player can open the game's folders.
type Desktop interface {
	// OpenFolder shows one in the file manager, and makes it if need be. It never waits.
	OpenFolder(dir string) error
}

// A FileTransfer is a display that carries files in and out, because its player cannot open the game's folders.
type FileTransfer interface {
	// SaveFile hands the player a file.
	SaveFile(name string, content []byte)
	// PickFile asks the player for a file with one of some extensions, which comes as a [FileEvent].
	PickFile(extensions ...string)
}

// A TextField is a line that is being typed.
type TextField struct {
	Text, Placeholder string
	// Area is where the text goes and Caret where the next character does, in pixels. A covered field has no Area.
	Area, Caret image.Rectangle
	Size        int // of the type, in pixels
	Color       draw.Color
	// Code says that it takes a code: that has no spelling to correct, and a paste replaces all of it.
	Code bool
}

// Nap returns how much of a wait a display sleeps before it looks for events:
// little between the frames of a match, and more otherwise.
func Nap(wait time.Duration) time.Duration {
	const shortest = 3 * time.Millisecond
	return min(wait, max(shortest, wait/3))
}
