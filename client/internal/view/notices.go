package view

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

const (
	maxNotices     = 3
	maxNoticeChars = 300
	// A notice stays for noticeTime, and readingTime more for each character.
	noticeTime  = 2 * time.Second
	readingTime = 45 * time.Millisecond
)

// notices are short messages that lie over any screen for a few seconds.
type notices struct {
	mu      sync.Mutex
	showing []notice
}

type notice struct {
	text  string
	until time.Time
}

func (n *notices) add(text string) {
	text = plain.Line(plain.Cut(text, maxNoticeChars))
	n.mu.Lock()
	defer n.mu.Unlock()
	n.showing = slices.DeleteFunc(n.showing, func(old notice) bool { return old.text == text })
	n.showing = append(n.showing, notice{text, time.Now().Add(noticeTime + time.Duration(plain.Length(text))*readingTime)})
	n.showing = n.showing[max(0, len(n.showing)-maxNotices):]
}

// draw stacks them upward from a height above the bottom.
func (n *notices) draw(u *ui.UI, above float64) {
	n.mu.Lock()
	n.showing = slices.DeleteFunc(n.showing, func(old notice) bool { return u.Now.After(old.until) })
	showing := slices.Clone(n.showing)
	n.mu.Unlock()

	const maxWidth, padding = 760, 18
	style := theme.Small.Sized(16).In(theme.Ink).Aligned(draw.Center)
	bottom := u.Bounds().H - above - 4
	for _, notice := range slices.Backward(showing) {
		width := min(maxWidth, u.Width(notice.text, style)+1)
		height := float64(len(u.Wrap(notice.text, width, style)))*style.LineHeight() + 1
		text := draw.Box((u.Bounds().W-width)/2, bottom-height-8, width, height)
		u.Panel(text.Inset(-padding, -8), 10, 1, theme.Raised, theme.Faint)
		u.Paragraph(notice.text, text, style)
		bottom -= height + 22
	}
}

// Sentence gives an error's message, which starts in lower case, a capital. Only our own
// English gets one: a name in another script, such as Georgian, would be misspelled.
func Sentence(message string) string {
	if message != "" && 'a' <= message[0] && message[0] <= 'z' {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	return plain.Line(message)
}

// Notify shows a message for a few seconds. Any goroutine may call it.
func (a *App) Notify(message string) { a.notices.add(message) }

// Warn is Notify for trouble that the terminal should hear of too.
func (a *App) Warn(message string) {
	a.Notify(Sentence(message))
	if terminal := a.Options.Online.Observer; terminal != nil {
		terminal.Warn(Sentence(message))
	}
}

// Report tells the player of an error, if there is one.
func (a *App) Report(err error) {
	if err != nil {
		a.Notify(Sentence(err.Error()))
	}
}

// Notices returns the messages that are showing, oldest first.
func (a *App) Notices() (texts []string) {
	a.notices.mu.Lock()
	defer a.notices.mu.Unlock()
	for _, notice := range a.notices.showing {
		texts = append(texts, notice.text)
	}
	return texts
}
