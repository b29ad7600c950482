// Package view is everything that a player sees and hears: the menus, the match
// and what is laid over it. It is plain Go, and draws on any display.
//
// It reads the frames that a match publishes, and must never write to one or
// make a match wait: nothing drawn, heard or shown here reaches a hash.
package view

import (
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/pacing"
	"github.com/backtrack-game/backtrack/client/internal/gfx/scene"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// Options are what the game needs from the program around it.
type Options struct {
	Settings settings.Settings
	// Save keeps changed settings. If it is nil, they last until the game quits.
	Save func(before, after settings.Settings) error
	// Replays is where the matches started from the menu are recorded, and
	// where the menu looks for replays.
	Replays archive.Place
	// Online is what the online matches started from the menu have in common.
	// The menu and the settings fill in the rest.
	Online match.OnlineConfig
	// MazeDir is the folder of the player's own mazes, and ClipDir is where clips
	// are saved. With none, the game says that it cannot keep them.
	MazeDir, ClipDir string
}

// A screen is one page of the game.
type screen interface {
	// run draws the screen and acts on the input, once.
	run(a *App)
}

// A closer is a screen that holds something, which it lets go of when it leaves.
type closer interface{ close(a *App) }

// An App is the game as a player meets it. It opens on the menu, or on whatever
// one of its Show methods was given.
type App struct {
	display  device.Display
	options  Options
	settings settings.Settings
	saved    settings.Settings
	controls controls
	guard    fightGuard
	ui       ui.UI
	notices  notices
	keyboard screenKeyboard
	pacer    pacing.Pacer

	screens   []screen // the last is showing; with none, the game is over
	wants     wants
	maze      draw.Rect    // where this pass has drawn one, if it has
	aimedIn   *scene.Scene // and what, if the mouse may aim in it
	title     string
	presented []draw.Op
	closing   sync.WaitGroup // matches that are saying goodbye, files that are being saved, and other slow work
	keeping   sync.Mutex     // held while a maze is kept, so that two presses make one file
	clipping  atomic.Bool    // a clip is being saved

	lastJoinedBy string // the invite of the latest try for a guest's seat

	pointer   image.Point // where the mouse last was
	showHUD   bool
	usedPad   bool // more recently than the keyboard
	usedMouse bool // it is aiming
	hidden    bool
	blurred   bool
}

// wants is what the screen asked for in its latest pass.
type wants struct {
	title    string
	motion   bool // every frame that the monitor can show
	lull     bool // but nothing is at stake in them, as in a countdown
	steering bool // keys and pads move a player

	panel   float64      // the height of any bar or keys at the bottom, which notices keep clear of
	showing *match.Frame // the match that a clip would be of, if any
}

// New returns the game, ready to run on a display such as package window opens.
func New(display device.Display, options Options) *App {
	// Tidied later, a name from a flag would look like a change, and be saved.
	options.Settings.Name = plain.Name(options.Settings.Name, "")
	options.Settings.BindMissing()
	a := &App{display: display, options: options, settings: options.Settings, saved: options.Settings}
	a.controls.bind(&a.settings)
	a.screens = []screen{&menuScreen{}}
	if err := display.SoundError(); err != nil {
		a.Notify(sentence(err.Error()))
	}
	if a.settings.Fullscreen {
		a.setFullscreen(true)
	}
	return a
}

// Pilot returns the keyboard, the mouse and the gamepads, for a person who plays alone.
func (a *App) Pilot() model.Pilot { return a.controls.alone() }

// Notify shows a message for a few seconds. Any goroutine may call it.
func (a *App) Notify(message string) { a.notices.add(message) }

// warn is Notify for trouble that the terminal should hear of too.
func (a *App) warn(message string) {
	a.Notify(sentence(message))
	if terminal := a.options.Online.Observer; terminal != nil {
		terminal.Warn(sentence(message))
	}
}

func (a *App) handle(event device.Event) {
	a.controls.handle(event)
	a.presented = a.presented[:0] // the window may have been uncovered
	switch e := event.(type) {
	case device.QuitEvent:
		a.quit()
	case device.FocusEvent:
		a.blurred = !e.Focused
	case device.VisibilityEvent:
		a.hidden = !e.Visible
	case device.ButtonEvent:
		a.usedPad = true
	case device.KeyEvent, device.MouseEvent:
		a.usedPad = false
	case device.PointerEvent:
		a.point(e.At)
	case device.ProblemEvent:
		a.Notify(sentence(e.Err.Error()))
	case device.PadEvent:
		if a.usedPad = a.usedPad && e.Plugged; e.Plugged {
			a.Notify("Gamepad connected")
		} else {
			a.Notify("Gamepad disconnected")
		}
	}
	a.obey(a.read(event))
}

func (a *App) obey(input ui.Input) {
	// A mouse that aims can report a thousand moves a second, and the next frame sees the last.
	if onlyAims := a.wants.steering && input.Pointed; onlyAims {
		return
	}
	switch {
	case input.Key == device.KeyF3:
		a.showHUD = !a.showHUD
	case input.Key == device.KeyF11:
		a.setFullscreen(!a.settings.Fullscreen)
		a.saveSettings()
	case input != ui.Input{}:
		leavesFight := a.wants.steering && input.Action == ui.Menu
		a.pass(a.keyboard.translate(input, a.ui.Typing, a.usedPad))
		// The input may have moved the focus or changed the screen, and the next
		// one must be read in that light.
		a.pass(ui.Input{})
		if leavesFight { // on purpose, so the hands know
			a.guard.lower()
		}
	}
}

// pass runs the screen once, and does what it asked for.
func (a *App) pass(input ui.Input) { a.passAt(time.Now(), input) }

func (a *App) passAt(now time.Time, input ui.Input) {
	if len(a.screens) == 0 {
		return
	}
	a.wants, a.maze, a.aimedIn = wants{}, draw.Rect{}, nil
	a.ui.Pass(a.display.Size(), now, input, func() {
		a.screens[len(a.screens)-1].run(a)
		a.obeyClipKey()
		a.keyboard.draw(a)
		a.notices.draw(&a.ui, max(footerHeight, a.wants.panel))
	})
	a.play(a.ui.Sound)
	a.controls.enable(a.wants.steering)
	a.guardAfter()
	a.display.SetTyping(a.ui.Typing)
	if a.wants.title != a.title {
		a.title = a.wants.title
		a.display.SetTitle(a.title + " - Backtrack")
	}
}

func (a *App) push(s screen) { a.screens = append(a.screens, s) }

// pop leaves the screen that is showing.
func (a *App) pop() {
	last := len(a.screens) - 1
	if c, ok := a.screens[last].(closer); ok {
		c.close(a)
	}
	a.screens = slices.Delete(a.screens, last, last+1)
}

func (a *App) quit() {
	for len(a.screens) > 0 {
		a.pop()
	}
}

// release closes a match in the background, since a goodbye can take a second.
func (a *App) release(m interface{ Close() }) { a.closing.Go(m.Close) }

func (a *App) play(clip sound.Clip) {
	if clip != sound.Silence {
		a.cue(sound.Cue{Clip: clip, Gain: 1})
	}
}

func (a *App) cue(cue sound.Cue) {
	// Loudness is heard on a curve, and the square is close enough to it.
	volume := float64(a.settings.Volume) / float64(settings.MaxVolume)
	cue.Gain *= volume * volume
	a.display.Play(cue)
}

func (a *App) setFullscreen(on bool) {
	if err := a.display.SetFullscreen(on); err != nil {
		a.Notify("Cannot change the window: " + err.Error())
		return
	}
	a.settings.Fullscreen = on
}

func (a *App) saveSettings() {
	if a.options.Save == nil || a.settings == a.saved {
		return
	}
	if err := a.options.Save(a.saved, a.settings); err != nil {
		a.Notify(sentence(err.Error()))
		return
	}
	a.saved = a.settings
}

// copyText puts text on the clipboard and says so.
func (a *App) copyText(what, text string) {
	if err := a.display.SetClipboard(text); err != nil {
		a.Notify("Cannot copy: " + err.Error())
		return
	}
	a.Notify(what + " copied")
}
