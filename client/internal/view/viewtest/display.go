package viewtest

import (
	"image"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// A Display is a window that only keeps notes.
type Display struct {
	Pixels       image.Point
	Refresh      time.Duration
	PresentTakes time.Duration // how long each frame takes to show
	Drag         time.Duration // how long the next call of Events is stuck
	Labels       map[device.Key]string

	Frames int
	Heard  []sound.Clip
	Title  string
	Copied string
}

// The methods of a [device.Display].

func (d *Display) Size() image.Point          { return d.Pixels }
func (d *Display) FramePeriod() time.Duration { return d.Refresh }
func (d *Display) Play(cue sound.Cue)         { d.Heard = append(d.Heard, cue.Clip) }
func (d *Display) SoundError() error          { return nil }
func (d *Display) SetTyping(bool)             {}
func (d *Display) Clipboard() string          { return d.Copied }
func (d *Display) SetTitle(title string)      { d.Title = title }
func (d *Display) SetFullscreen(bool) error   { return nil }

func (d *Display) SetClipboard(text string) error {
	d.Copied = text
	return nil
}

func (d *Display) Present(*draw.List) error {
	d.Frames++
	time.Sleep(d.PresentTakes)
	return nil
}

func (d *Display) Events(wait time.Duration) []device.Event {
	time.Sleep(max(wait, d.Drag))
	d.Drag = 0
	return nil
}

func (d *Display) KeyLabel(key device.Key) string {
	if label, ok := d.Labels[key]; ok {
		return label
	}
	return key.String()
}
