package match_test

import (
	"image"
	"math/rand/v2"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/sound"
)

// A machine is a monitor, its driver and the computer that draws for them.
type machine struct {
	hertz int
	// queue is how many frames may wait for a flip once Present has returned.
	queue int
	// A frame takes from draw to three times that, but one in 500 takes eight times.
	draw time.Duration
	// deadline is how long before a flip its frame must be in.
	deadline time.Duration
	// variable flips as soon as a frame is in, though no faster than hertz.
	variable bool
	// neverHolds is a compositor that takes the newest frame at each flip.
	neverHolds bool
}

// period is that of a real monitor, whose 60 Hz are 59.94. So its flips meet the ticks at every phase.
func (m machine) period() time.Duration { return time.Second * 1001 / time.Duration(1000*m.hertz) }

// A picture is what one flip showed of the first player.
type picture struct {
	flip        time.Time
	x           int // in pixels
	facingRight bool
}

// A keystroke turns the first player, and sends them that way.
type keystroke struct {
	at    time.Time
	right bool
}

// A monitor is a simulated display, with someone at its keyboard.
type monitor struct {
	machine
	random *rand.Rand
	start  time.Time // of its first flip
	keys   []keystroke

	events   []device.Event
	pictures []picture
	looks    int // at the devices
}

// oversleep is up to 0.3 ms late, as a thread's waking is.
func (m *monitor) oversleep(d time.Duration) {
	time.Sleep(d + time.Duration(m.random.Int64N(int64(300*time.Microsecond))))
}

func (m *monitor) Events(wait time.Duration) []device.Event {
	m.looks++
	if m.events = m.events[:0]; !m.keyIsDue() && wait > 0 {
		m.oversleep(device.Nap(wait))
	}
	for ; m.keyIsDue(); m.keys = m.keys[1:] {
		right := m.keys[0].right
		m.events = append(m.events, device.KeyEvent{Key: device.KeyA, Down: !right}, device.KeyEvent{Key: device.KeyD, Down: right})
	}
	return m.events
}

func (m *monitor) keyIsDue() bool { return len(m.keys) > 0 && !m.keys[0].at.After(time.Now()) }

func (m *monitor) Present(frame *draw.List) error {
	cost := m.draw + time.Duration(m.random.Int64N(int64(2*m.draw)))
	if m.random.IntN(500) == 0 {
		cost = 8 * m.draw
	}
	time.Sleep(cost)
	frame.Painted = time.Now()

	shown := pictureOf(frame)
	shown.flip = m.flipFor(time.Now().Add(m.deadline))
	if last := len(m.pictures) - 1; last >= 0 && m.pictures[last].flip.Equal(shown.flip) {
		m.pictures = m.pictures[:last]
	}
	m.pictures = append(m.pictures, shown)
	if oldest := len(m.pictures) - 1 - m.queue; oldest >= 0 && !m.neverHolds {
		if hold := time.Until(m.pictures[oldest].flip); hold > 0 {
			m.oversleep(hold)
		}
	}
	return nil
}

// flipFor returns when a frame that is in at a given time will show.
func (m *monitor) flipFor(in time.Time) time.Time {
	flip, period := in, m.period()
	if !m.variable {
		flip = m.start.Add((in.Sub(m.start)/period + 1) * period)
	}
	if len(m.pictures) == 0 || m.neverHolds {
		return flip
	}
	if free := m.pictures[len(m.pictures)-1].flip.Add(period); free.After(flip) {
		return free
	}
	return flip
}

// pictureOf finds the glow round the first player, and the first dot of their sight.
func pictureOf(frame *draw.List) (p picture) {
	var found bool
	for _, op := range frame.Ops {
		middle := (op.Dst.Min.X + op.Dst.Max.X) / 2
		if op.Additive && op.Color == theme.Players[0].Fade(0.5) {
			p.x, found = middle, true
		}
		if found && op.Color == theme.Players[0].Fade(0.6) {
			p.facingRight = middle > p.x
			break
		}
	}
	return p
}

func (m *monitor) FramePeriod() time.Duration     { return time.Second / time.Duration(m.hertz) }
func (*monitor) Size() image.Point                { return image.Pt(1280, 720) }
func (*monitor) Play(sound.Cue)                   {}
func (*monitor) SoundError() error                { return nil }
func (*monitor) KeyLabel(key device.Key) string   { return key.String() }
func (*monitor) SetTyping(*device.TextField) bool { return false }
func (*monitor) ConfinePointer(bool)              {}
func (*monitor) Paste()                           {}
func (*monitor) SetClipboard(string) error        { return nil }
func (*monitor) SetTitle(string)                  {}
func (*monitor) SetFullscreen(bool) error         { return nil }
