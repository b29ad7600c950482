// Package chromium works the game's page in a real browser, as a player would: by its
// keys, its mouse and its touchscreen. Start it only in a network namespace that leads nowhere.
package chromium

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// patience is how long anything is waited for. It is for a machine that is busy with much else.
const patience = 30 * time.Second

// Options say how to start a browser.
type Options struct {
	// Profile is the folder for all that it stores.
	Profile string
	// Within, if set, is a command that runs the browser, such as ip netns exec NAME.
	Within []string
	// Flags are more of Chromium's, each a name or name=value.
	Flags []string
	// Fatalf is told when anything goes wrong, and must not return.
	Fatalf func(format string, args ...any)
}

// A Browser is one Chromium, with no window.
type Browser struct {
	ctx    context.Context
	fatalf func(format string, args ...any)
	// Close ends the browser, and waits for that.
	Close func()
}

// Start starts a browser. It throttles hidden tabs, as a player's does, and takes a lab's certificates.
func Start(options Options) *Browser {
	flags := []string{
		"headless", "no-first-run", "no-proxy-server", "disable-quic", "disable-background-networking", "disable-component-update",
		"disable-sync", "disable-extensions", "disable-dev-shm-usage", "disable-breakpad", "password-store=basic", "ignore-certificate-errors",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "no-sandbox") // without which it will not start
	}
	settings := []chromedp.ExecAllocatorOption{chromedp.ExecPath("chromium"), chromedp.UserDataDir(options.Profile), chromedp.StartTimeout(patience)}
	for _, flag := range append(flags, options.Flags...) {
		if name, value, hasValue := strings.Cut(flag, "="); hasValue {
			settings = append(settings, chromedp.Flag(name, value))
		} else {
			settings = append(settings, chromedp.Flag(name, true))
		}
	}
	if len(options.Within) > 0 {
		settings = append(settings, chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
			cmd.Args = slices.Concat(options.Within, cmd.Args)
			cmd.Path, cmd.Err = exec.LookPath(cmd.Args[0])
		}))
	}
	allocator, end := chromedp.NewExecAllocator(context.Background(), settings...)
	ctx, _ := chromedp.NewContext(allocator) // which ends with the allocator
	b := &Browser{ctx: ctx, fatalf: options.Fatalf, Close: sync.OnceFunc(func() {
		_ = chromedp.Cancel(ctx) // if it will not close, end kills it
		end()
	})}
	if err := chromedp.Do(ctx); err != nil {
		end()
		b.fatalf("starting Chromium: %v", err)
	}
	return b
}

// A Screen is a device, as a page knows it.
type Screen struct {
	Width, Height int // in CSS pixels
	PixelRatio    float64
	Touch         bool
}

// Some screens.
var (
	Small   = Screen{640, 360, 1, false} // which is quick to paint
	Desktop = Screen{1280, 720, 1, false}
	Phone   = Screen{844, 390, 3, true}
)

// A Tab is one page.
type Tab struct {
	ctx    context.Context
	fatalf func(format string, args ...any)
	screen Screen
	// Close closes the tab.
	Close func()

	mu       sync.Mutex
	unread   []Event
	log      []string
	problems []string
}

// An Event is one of those of `backtrack --json`, which the page writes to its console.
type Event struct {
	Event, Hash, Path, Reason string
	Player, Tick, Ticks       int
	MeanRollback              float64 `json:"mean_rollback"`
	StalledTicks              int     `json:"stalled_ticks"`
	Resyncs                   int
}

// NewTab opens an empty tab, in front of the others. Each script runs before any page's own.
func (b *Browser) NewTab(screen Screen, scripts ...string) *Tab {
	ctx, closeTab := chromedp.NewContext(b.ctx, chromedp.WithNewWindow(false))
	t := &Tab{ctx: ctx, fatalf: b.fatalf, Close: closeTab}
	if err := chromedp.Do(ctx); err != nil {
		t.fatalf("opening a tab: %v", err)
	}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err == nil {
				t.hear(message)
			}
		}
	}()
	t.Call("Page.bringToFront", nil)
	t.Resize(screen)
	for _, script := range scripts {
		t.Call("Page.addScriptToEvaluateOnNewDocument", Params{"source": script})
	}
	return t
}

func (t *Tab) hear(message chromedp.ConsoleMessage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.log = append(t.log, message.Text)
	if event := (Event{}); json.Unmarshal([]byte(message.Text), &event) == nil {
		t.unread = append(t.unread, event)
	} else if message.Type == "error" || message.Type == chromedp.ConsoleException {
		t.problems = append(t.problems, message.Text)
	}
}

// Log returns all that the tab's console has shown, and those of its lines that are errors.
func (t *Tab) Log() (all, problems []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.log), slices.Clone(t.problems)
}

// Params are those of a command.
type Params = map[string]any

// Call runs a command of the DevTools protocol, and returns its result.
func (t *Tab) Call(method string, params Params) Params {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	result, err := chromedp.Call(ctx, cdp.Command[Params, Params]{Method: method}, params)
	if err != nil {
		t.fatalf("%s: %v", method, err)
	}
	return result
}

// Open goes to an address. It does not wait for the page.
func (t *Tab) Open(url string) { t.Call("Page.navigate", Params{"url": url}) }

// Reload returns once the old page has gone.
func (t *Tab) Reload() {
	t.Evaluate("window.old = true")
	t.Call("Page.reload", nil)
	t.Await("the reload", func() bool { return t.Evaluate("'old' in window") == "false" })
}

// Resize puts the tab on another screen.
func (t *Tab) Resize(s Screen) {
	t.screen = s
	t.Call("Emulation.setDeviceMetricsOverride", Params{"width": s.Width, "height": s.Height, "deviceScaleFactor": s.PixelRatio, "mobile": s.Touch})
	t.Call("Emulation.setTouchEmulationEnabled", Params{"enabled": s.Touch, "maxTouchPoints": 5})
}

// Evaluate returns the value of some JavaScript as text or, if it fails, as in the middle of a reload, the error.
func (t *Tab) Evaluate(script string) string {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(value)
}

// Title returns the tab's title, which names the game's screen.
func (t *Tab) Title() string { return t.Evaluate("document.title") }

// Cover returns what the page says in place of the game, if anything.
func (t *Tab) Cover() string {
	return t.Evaluate(`document.querySelector("#cover:not([hidden]) #status")?.textContent ?? ""`)
}

// Await returns once something is true.
func (t *Tab) Await(what string, done func() bool) {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			log, _ := t.Log()
			t.fatalf("waited in vain for %s; the title is %q, the cover %q, and the console has:\n%s", what, t.Title(), t.Cover(), strings.Join(log, "\n"))
		}
	}
}

// AwaitTitle returns once the title starts so.
func (t *Tab) AwaitTitle(start string) {
	t.Await("the title "+start, func() bool { return strings.HasPrefix(t.Title(), start) })
}

// Next passes over events until one has this name. If none has yet, it returns false.
func (t *Tab) Next(name string) (Event, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.unread, func(e Event) bool { return e.Event == name })
	if i < 0 {
		return Event{}, false
	}
	event := t.unread[i]
	t.unread = t.unread[i+1:]
	return event, true
}

// AwaitEvent waits for [Tab.Next].
func (t *Tab) AwaitEvent(name string) (event Event) {
	t.Await("the event "+name, func() (found bool) {
		event, found = t.Next(name)
		return found
	})
	return event
}

// Screenshot returns what the tab shows, as a PNG.
func (t *Tab) Screenshot() []byte {
	picture, err := chromedp.Run(t.ctx, chromedp.CaptureScreenshot())
	if err != nil {
		t.fatalf("taking a screenshot: %v", err)
	}
	return picture
}
