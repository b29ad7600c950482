package viewtest

import (
	"image"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// A fakeDisplay is a window that only keeps notes.
type fakeDisplay struct {
	Pixels       image.Point
	Refresh      time.Duration
	PresentTakes time.Duration // how long each frame takes to show
	Drag         time.Duration // how long the next call of Events is stuck
	Labels       map[device.Key]string
	Fault        error // what Present returns
	Edits        bool  // it edits text itself, as a browser does

	Frames   int
	Heard    []sound.Clip
	Title    string
	Copied   string
	Opened   string // a folder
	Confined bool
	Field    *device.TextField

	mustPaste bool
}

func (d *fakeDisplay) Size() image.Point          { return d.Pixels }
func (d *fakeDisplay) FramePeriod() time.Duration { return d.Refresh }
func (d *fakeDisplay) Play(cue sound.Cue)         { d.Heard = append(d.Heard, cue.Clip) }
func (d *fakeDisplay) SoundError() error          { return nil }
func (d *fakeDisplay) ConfinePointer(on bool)     { d.Confined = on }
func (d *fakeDisplay) Paste()                     { d.mustPaste = true }
func (d *fakeDisplay) SetTitle(title string)      { d.Title = title }
func (d *fakeDisplay) SetFullscreen(bool) error   { return nil }

func (d *fakeDisplay) SetClipboard(text string) error {
	d.Copied = text
	return nil
}

func (d *fakeDisplay) Present(*draw.List) error {
	d.Frames++
	time.Sleep(d.PresentTakes)
	return d.Fault
}

func (d *fakeDisplay) SetTyping(field *device.TextField) (edits bool) {
	d.Field = field
	return d.Edits
}

func (d *fakeDisplay) Events(wait time.Duration) []device.Event {
	time.Sleep(max(wait, d.Drag))
	d.Drag = 0
	return nil
}

func (d *fakeDisplay) KeyLabel(key device.Key) string {
	if label, ok := d.Labels[key]; ok {
		return label
	}
	return key.String()
}

func (d *fakeDisplay) OpenFolder(dir string) error {
	d.Opened = dir
	return nil
}
