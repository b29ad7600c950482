//go:build cgo && !nosdl && linux

package window

import (
	"context"
	"net/netip"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/client/internal/view/menu"
	"github.com/backtrack-game/backtrack/client/internal/view/online"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A stopwatch is a window that times each frame, from the last look at the
// events to the end of Present: the screen's work and the renderer's.
type stopwatch struct {
	*Window
	press  []device.Event
	woke   time.Time
	frames []time.Duration
	// The window's thread had used wokeCPU when it woke, and cpu in all its frames.
	wokeCPU, cpu time.Duration
}

// threadCPU leaves out the time for which a busy machine ran something else.
func threadCPU() time.Duration {
	var used unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used); err != nil {
		panic(err)
	}
	return time.Duration(used.Nano())
}

func (s *stopwatch) Events(wait time.Duration) []device.Event {
	s.Window.Events(wait)
	events := s.press
	s.press, s.woke, s.wokeCPU = nil, time.Now(), threadCPU()
	return events
}

func (s *stopwatch) Present(frame *draw.List) error {
	err := s.Window.Present(frame)
	s.frames = append(s.frames, time.Since(s.woke))
	s.cpu += threadCPU() - s.wokeCPU
	return err
}

// BenchmarkFrame draws ten seconds of each screen at 1280 by 720 with no
// GPU. The target is under 4 ms a frame.
func BenchmarkFrame(b *testing.B) {
	for _, c := range []struct {
		name  string
		show  func(*testing.B, *view.App)
		press device.Key
	}{
		{name: "menu", show: func(*testing.B, *view.App) {}},
		{name: "ricochet", show: showRicochet},
		{name: "ricochet+menu", show: showRicochet, press: device.KeyEscape},
		{name: "duel", show: showDuel},
		{name: "duel+HUD", show: showDuel, press: device.KeyF3},
		{name: "duel+menu", show: showDuel, press: device.KeyEscape},
		{name: "demo", show: func(b *testing.B, app *view.App) {
			if err := local.ShowDemo(app, modes.Plan{}, match.DefaultDemoNetwork()); err != nil {
				b.Fatal(err)
			}
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			w := &stopwatch{Window: openInvisible(b)}
			for b.Loop() {
				w.press = []device.Event{device.KeyEvent{Key: c.press, Down: true}}
				app := view.New(w, view.Options{Settings: settings.Default()}, menu.New())
				c.show(b, app)
				ctx, cancel := context.WithTimeout(b.Context(), 10*time.Second)
				app.Run(ctx)
				cancel()
			}
			w.report(b)
		})
	}
}

func (s *stopwatch) report(b *testing.B) {
	var total time.Duration
	for _, frame := range s.frames {
		total += frame
	}
	slices.Sort(s.frames)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*s.cpu.Seconds()/float64(len(s.frames)), "cpu-ms/frame")
	b.ReportMetric(1000*total.Seconds()/float64(len(s.frames)), "ms/frame")
	b.ReportMetric(1000*s.frames[len(s.frames)/2].Seconds(), "median-ms")
	b.ReportMetric(1000*s.frames[len(s.frames)*99/100].Seconds(), "p99-ms")
}

func showRicochet(b *testing.B, app *view.App) {
	wish := modes.Plan{Mode: modes.Ricochet, Seed: new(uint64(1))}.Wish()
	wish.Classic.Rules.CountdownTicks = 1
	showBotsOnline(b, app, wish)
}

// showDuel closes the arena early, so that the frames include it.
func showDuel(b *testing.B, app *view.App) {
	wish := modes.Plan{Seed: new(uint64(1))}.Wish()
	wish.Duel.Rules.CountdownTicks, wish.Duel.Rules.CloseTicks = 1, 4*sim.TicksPerSecond
	showBotsOnline(b, app, wish)
}

// showBotsOnline shows two hard bots in a match over loopback.
func showBotsOnline(b *testing.B, app *view.App, wish modes.Wish) {
	config := match.OnlineConfig{Wish: wish}
	config.Bind = netip.MustParseAddr("127.0.0.1")
	config.Player = match.Player{Pilot: match.Fighter(sim.Hard, 1), Person: true}
	host := match.Host(config)
	await := func(ready func(*match.OnlineStatus) bool) {
		for ; !ready(host.Status()); time.Sleep(time.Millisecond) {
			if host.Status().Stopped {
				b.Fatal(host.Status().Failure)
			}
		}
	}
	await(func(s *match.OnlineStatus) bool { return s.Room != nil })
	config.Player.Pilot = match.Fighter(sim.Hard, 2)
	b.Cleanup(match.Join(host.Status().Room.Invite, config).Close)
	await((*match.OnlineStatus).Started)
	online.Show(app, host)
}
