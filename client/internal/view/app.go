// Package view is the shell of everything that a player sees and hears. An [App] keeps a
// stack of screens, hands the top one each input, and presents what it draws. It also has
// what any screen may use: a page's layout, hints, questions and notices. It is plain Go,
// and draws on any display.
//
// The screens are in the packages beneath it, and the shell knows none of them:
//
//	menu     the first screen, and the settings
//	local    play at this machine: against a bot, two people, the lesson and the demo
//	online   hosting, joining, the lobby, the match and its spectators
//	replays  the list of replays, and playing one
//	arena    no screen, but what any of them uses to show a match
//	chooser  the controls that choose a mode and a maze
//
// A new screen is a file in its group's package, with a type that is a [Screen]. Another
// screen opens it with [App.Push].
//
// Screens read the frames that a match publishes, and must never write to one or
// make a match wait: nothing drawn, heard or shown here reaches a hash.
package view

import (
	"image"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/controls"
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
	// PageFiles is the web page that a host can serve on its LAN, if the build has it.
	PageFiles fs.FS
	// InBrowser says that the game cannot close its display, or use the LAN.
	InBrowser bool
	// KeepSeat, if set, hears of changes to the player's seat in a game online, and with the zero value of their leaving it.
	KeepSeat func(Seat)
}

// A Screen is one page of the game. If it has a method Close(*App), that is called as it leaves.
type Screen interface {
	// Run draws the screen and acts on the input, once.
	Run(a *App)
}

// An App is the game as a player meets it. Its screens read and change its fields, all
// on the window's goroutine.
type App struct {
	Display  device.Display
	Files    device.FileTransfer // nil where the player can open the game's folders
	Options  Options
	Settings settings.Settings // as the player has them now
	Controls controls.Controls
	UI       ui.UI

	Wants Wants     // of this pass
	Maze  draw.Rect // where this pass has drawn one, if it has

	ShowHUD bool
	Hidden  bool // the window cannot be seen

	// These outlast the screens that set them.
	LastJoinedBy string      // the invite of the latest try for a guest's seat
	Clipping     atomic.Bool // a clip is being saved

	screens  []Screen // the last is showing; with none, the game is over
	saved    settings.Settings
	keptSeat keptSeat
	guard    fightGuard
	notices  notices
	records  records
	keyboard screenKeyboard
	touch    touchscreen
	pacer    pacing.Pacer
	lateness time.Duration
	slowWork sync.WaitGroup

	aimedIn   *scene.Scene // what this pass has drawn, if the mouse may aim in it
	steeredIn *match.Frame // that scene's match, if a person here plays in it
	title     string
	presented []draw.Op
	pointer   image.Point // where the mouse last was
	usedMouse bool        // it is aiming
	confined  bool        // and so is kept within the display
	blurred   bool
	undrawn   bool // the last frame failed
}

// Wants are what the screen asked for in its latest pass.
type Wants struct {
	Title    string
	Motion   bool          // every frame that the monitor can show
	Lull     bool          // but nothing is at stake in them, as in a countdown
	Steering bool          // keys, pads and thumbs move a player
	Teaching model.Buttons // those whose place on a touchscreen is to stand out

	Panel   float64      // the height of any bar or keys at the bottom, which notices keep clear of
	Showing *match.Frame // the match that a clip would be of, if any
}

// New returns the game at its first screen, ready to run on a display such as package window or package web opens.
func New(display device.Display, options Options, first Screen) *App {
	// Tidied later, a name from a flag would look like a change, and be saved.
	options.Settings.Name = plain.Name(options.Settings.Name, "")
	options.Settings.BindMissing()
	a := &App{Display: display, Options: options, Settings: options.Settings, saved: options.Settings}
	a.Files, _ = display.(device.FileTransfer)
	a.Controls.Bind(&a.Settings)
	a.screens = []Screen{first}
	a.keptSeat.allowance = rate.NewLimiter(keepsPerSecond, keepBurst)
	a.Report(display.SoundError())
	if a.Settings.Fullscreen {
		a.SetFullscreen(true)
	}
	return a
}

// Handle acts on one event of the display.
func (a *App) Handle(event device.Event) {
	a.Controls.Handle(event)
	a.presented = a.presented[:0] // the window may have been uncovered
	switch e := event.(type) {
	case device.QuitEvent:
		a.Quit()
	case device.FocusEvent:
		a.blurred = !e.Focused
	case device.VisibilityEvent:
		a.Hidden = !e.Visible
	case device.FullscreenEvent:
		a.Settings.Fullscreen = e.On
		a.SaveSettings()
	case device.PointerEvent:
		a.point(e.At)
	case device.ProblemEvent:
		a.Report(e.Err)
	case device.PadEvent:
		if e.Plugged {
			a.Notify("Gamepad connected")
		} else {
			a.Notify("Gamepad disconnected")
		}
	}
	a.noteDevice(event)
	a.obey(a.read(event))
}

// noteDevice keeps the hints to whatever was used last.
func (a *App) noteDevice(event device.Event) {
	switch e := event.(type) {
	case device.ButtonEvent:
		a.UI.Device = ui.Gamepad
	case device.TouchEvent:
		a.UI.Device = ui.Touchscreen
	case device.MouseEvent:
		if e.Down {
			a.UI.Device = ui.Keyboard
		}
	case device.KeyEvent:
		if onAPhonesKeys := a.UsedTouch() && a.UI.Typing != nil; e.Down && !onAPhonesKeys {
			a.UI.Device = ui.Keyboard
		}
	case device.PadEvent:
		if a.UsedPad() && !e.Plugged {
			a.UI.Device = ui.Keyboard
		}
	}
}

// UsedPad reports whether a gamepad is what was used last.
func (a *App) UsedPad() bool { return a.UI.Device == ui.Gamepad }

// UsedTouch reports whether a touchscreen is what was used last.
func (a *App) UsedTouch() bool { return a.UI.Device == ui.Touchscreen }

func (a *App) obey(input ui.Input) {
	// A mouse that aims can report a thousand moves a second, and the next frame sees the last.
	if onlyAims := a.Wants.Steering && input.Pointed; onlyAims {
		return
	}
	switch {
	case input.Key == device.KeyF3:
		a.ShowHUD = !a.ShowHUD
	case input.Key == device.KeyF11:
		a.SetFullscreen(!a.Settings.Fullscreen)
		a.SaveSettings()
	case input != ui.Input{}:
		leavesFight := a.Wants.Steering && input.Action == ui.Menu
		a.Pass(a.keyboard.translate(input, a.UI.Typing != nil, a.UsedPad()))
		// The input may have moved the focus or changed the screen, and the next
		// one must be read in that light.
		a.Pass(ui.Input{})
		if leavesFight { // on purpose, so the hands know
			a.LowerGuard()
		}
	}
}

// Pass runs the screen once, and does what it asked for.
func (a *App) Pass(input ui.Input) { a.passAt(pacing.Now(), input) }

// passAt is [App.Pass] for a given moment.
func (a *App) passAt(now time.Time, input ui.Input) {
	if len(a.screens) == 0 {
		return
	}
	a.Wants, a.Maze, a.aimedIn, a.steeredIn = Wants{}, draw.Rect{}, nil, nil
	a.UI.Pass(a.Display.Size(), now, input, func() {
		a.screens[len(a.screens)-1].Run(a)
		a.touch.draw(a)
		a.keyboard.draw(a)
		a.notices.draw(&a.UI, max(FooterHeight, a.Wants.Panel))
	})
	a.Play(a.UI.Sound)
	a.Controls.Enable(a.Wants.Steering)
	a.guardAfter()
	a.tellDisplay()
}

// tellDisplay passes on what the latest pass wants of the display, but for its picture.
func (a *App) tellDisplay() {
	a.UI.DisplayEdits = a.Display.SetTyping(a.UI.Typing)
	if a.UI.Copied != "" {
		a.Report(a.Display.SetClipboard(a.UI.Copied))
	}
	// A shot past the edge would click on whatever is there.
	if aims := a.Wants.Steering && a.usedMouse; aims != a.confined {
		a.confined = aims
		a.Display.ConfinePointer(aims)
	}
	if a.Wants.Title != a.title {
		a.title = a.Wants.Title
		a.Display.SetTitle(a.title + " - Backtrack")
	}
}

// Push opens a screen over the one that is showing.
func (a *App) Push(s Screen) { a.screens = append(a.screens, s) }

// Screens returns those that are open, from the first to the one that is showing.
func (a *App) Screens() []Screen { return a.screens }

// Pop leaves the screen that is showing.
func (a *App) Pop() {
	last := len(a.screens) - 1
	if c, ok := a.screens[last].(interface{ Close(*App) }); ok {
		c.Close(a)
	}
	a.screens = slices.Delete(a.screens, last, last+1)
}

// Quit leaves every screen, which ends the game.
func (a *App) Quit() {
	for len(a.screens) > 0 {
		a.Pop()
	}
	a.records.stopCounting()
}

// Release closes a match in the background, since a goodbye can take a second.
func (a *App) Release(m interface{ Close() }) { a.Go(m.Close) }

// Go does slow work, such as saving a file, on a goroutine of its own. [App.Run] does not return before it has.
func (a *App) Go(work func()) { a.slowWork.Go(work) }

// Wait returns once the work that was given to [App.Go] is done.
func (a *App) Wait() { a.slowWork.Wait() }

// Play sounds a clip.
func (a *App) Play(clip sound.Clip) {
	if clip != sound.Silence {
		a.Cue(sound.Cue{Clip: clip, Gain: 1})
	}
}

// Cue sounds a cue, at the player's volume.
func (a *App) Cue(cue sound.Cue) {
	// Loudness is heard on a curve, and the square is close enough to it.
	volume := float64(a.Settings.Volume) / float64(settings.MaxVolume)
	cue.Gain *= volume * volume
	a.Display.Play(cue)
}

// CopyText puts text on the clipboard and says so.
func (a *App) CopyText(what, text string) {
	if err := a.Display.SetClipboard(text); err != nil {
		a.Notify("Cannot copy: " + err.Error())
		return
	}
	a.Notify(what + " copied")
}
