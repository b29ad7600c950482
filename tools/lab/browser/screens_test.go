//go:build browser

package browser

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

// A tour goes through the screens by one device, and leaves a picture of each in .cache/browser/screens.
type tour struct {
	*chromium.Tab
	t      *testing.T
	byKeys bool
	taken  int
}

// eachDevice runs a tour at the size of a desktop and of a phone, by each way of working those.
func eachDevice(t *testing.T, url func(*testing.T) string, visit func(*tour)) {
	if testing.Short() {
		t.Skip("it takes minutes")
	}
	for name, screen := range map[string]chromium.Screen{
		"keyboard": chromium.Desktop,
		"mouse":    {Width: 1100, Height: 800, PixelRatio: 1.25},
		"phone":    {Width: 844, Height: 390, PixelRatio: 2, Touch: true},
		"upright":  {Width: 360, Height: 660, PixelRatio: 2, Touch: true},
	} {
		t.Run(name, func(t *testing.T) {
			visit(&tour{Tab: newFriend(t, noGPU).open(url(t), screen), t: t, byKeys: name == "keyboard"})
		})
	}
}

// see waits for a screen, and takes its picture once hands may be off the last one's controls.
func (v *tour) see(title string) {
	v.AwaitTitle(title)
	time.Sleep(800 * time.Millisecond)
	v.taken++
	shoot(v.t, v.Tab, fmt.Sprintf("%02d-%s", v.taken, strings.Trim(strings.Fields(title)[0], ":,")))
}

// do presses some keys, or clicks or taps a place.
func (v *tour) do(keys string, at chromium.Point) {
	if v.byKeys {
		v.Press(strings.Fields(keys)...)
	} else {
		v.Click(at)
	}
}

// back leaves a page.
func (v *tour) back() { v.do("Escape", chromium.Point{X: 110, Y: 23}) }

// escape works the hint for that key, which is at one place beside its key and at another on a touchscreen.
// A mouse that is aiming must dwell on it.
func (v *tour) escape(byMouse, byTouch float64) {
	at := chromium.Point{X: byTouch, Y: v.Bottom() - 22}
	if !v.byKeys && !v.Screen().Touch {
		at.X = byMouse
		v.MoveMouse(at)
		time.Sleep(400 * time.Millisecond)
	}
	v.do("Escape", at)
}

// next opens a row of the menu. The last to be opened was some rows above it.
func (v *tour) next(row, rowsDown int, title string) {
	v.AwaitTitle("Menu")
	v.do(strings.Repeat("ArrowDown ", rowsDown)+"Enter", menuRow(row))
	v.see(title)
}

func TestScreensOffline(t *testing.T) {
	eachDevice(t, func(t *testing.T) string { return staticHost(t, os.DirFS(site)) }, func(v *tour) {
		v.see("Lesson: Move")
		v.escape(960, 640)
		v.see("Menu")

		v.next(rowBot, 0, "Play a bot")
		v.do("ArrowUp Enter", pageRow(6))
		v.see("Choose a maze")
		v.do("ArrowRight Enter", chromium.Point{X: 500, Y: 260})
		v.do("ArrowDown Enter", pageRow(0))
		v.AwaitTitle("Round 1")
		v.Await("a fight worth keeping", func() bool { return strings.HasPrefix(v.Title(), "Round 2") })
		v.see("Round 2")
		v.escape(960, 640)
		v.see("Round")
		v.do("ArrowUp Enter", chromium.Point{X: 640, Y: 502})
		v.AwaitTitle("Play a bot")
		v.back()

		v.next(rowTwo, 1, "Two at one")
		v.back()
		v.next(rowJoin, 2, "Your name")
		v.do("", chromium.Point{X: 240, Y: 196})
		v.Type("Nguyễn שלום 12")
		v.see("Your name")
		v.do("Enter", chromium.Point{X: 240, Y: 281})
		v.see("Join a game")
		v.back()

		v.next(rowReplays, 1, "Replays")
		v.do("Enter", pageRow(0))
		v.see("Replay, ")
		v.escape(1100, 1130)
		v.AwaitTitle("Replays")
		v.back()

		v.next(rowDemo, 1, "Netcode demo")
		v.escape(1090, 850)
		v.next(rowSettings, 2, "Settings")
		v.do("ArrowUp Enter", pageRow(7))
		v.see("Keys")
	})
}

func TestScreensOnline(t *testing.T) {
	eachDevice(t, relayPage, func(v *tour) {
		skipLesson(v.Tab)
		time.Sleep(time.Second)
		v.next(rowHost, 2, "Your name")
		v.do("Enter", chromium.Point{X: 240, Y: 281})
		v.see("Host a game")
		v.do("Enter", pageRow(0))
		v.see("Hosting")

		code := strings.Fields(v.Title())[1]
		guest := newFriend(v.t, noGPU).open(v.Evaluate("location.href")+"#"+code, chromium.Small)
		guest.AwaitTitle("Room")
		v.see("Room")
		guest.Press("KeyR")
		v.do("Enter", pageRow(0))
		v.AwaitTitle("Round 1")
		time.Sleep(3 * time.Second)
		v.see("Round 1")
		guest.Close()
		v.see("Reconnecting")
		v.Close() // before the relay goes
	})
}
