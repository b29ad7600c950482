package ui

import (
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/typeset"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// An editor is the caret and the selection of the field that has the focus.
type editor struct {
	area draw.Rect // which tells one field from another
	text string
	// The selection runs from anchor to caret. Both are in bytes, between whole characters.
	caret, anchor int
	composing     string // by an input method, at the caret
}

// follow puts the caret at the end of another field, or of a text that its screen has changed.
func (e *editor) follow(area draw.Rect, text string) {
	if area != e.area || text != e.text {
		*e = editor{area: area, text: text, caret: len(text), anchor: len(text)}
	}
}

func (e *editor) selection() (start, end int) { return min(e.caret, e.anchor), max(e.caret, e.anchor) }

func (e *editor) selected() string {
	start, end := e.selection()
	return e.text[start:end]
}

func (e *editor) selectAll() { e.anchor, e.caret = 0, len(e.text) }

// replace puts as much of some text as there is room for in place of the selection.
func (e *editor) replace(with string, limit int) {
	start, end := e.selection()
	before, after := e.text[:start], e.text[end:]
	// An accent for which there is no room must not take its letter with it.
	if longer := plain.Cut(before+with, limit-plain.Length(after)); len(longer) > len(before) {
		before = longer
	}
	e.text, e.caret, e.anchor, e.composing = before+after, len(before), len(before), ""
}

// previous returns the start of the character or word before the caret.
func (e *editor) previous(byWord bool) int {
	before := e.text[:e.caret]
	if byWord {
		return strings.LastIndexByte(strings.TrimRight(before, " "), ' ') + 1
	}
	return len(plain.WithoutLast(before))
}

// next returns the end of the character or word after the caret.
func (e *editor) next(byWord bool) int {
	after := e.text[e.caret:]
	if byWord {
		rest := strings.TrimLeft(after, " ")
		word, _, _ := strings.Cut(rest, " ")
		return len(e.text) - len(rest) + len(word)
	}
	return e.caret + len(plain.First(after))
}

// moveTo moves the caret, and drops the selection unless that is being extended.
func (e *editor) moveTo(at int, selecting bool) {
	if e.caret = at; !selecting {
		e.anchor = at
	}
}

// step moves the caret one place through the text, or from a selection to that end of it.
func (e *editor) step(forward, byWord, selecting bool) {
	start, end := e.selection()
	if start == end || selecting {
		start, end = e.previous(byWord), e.next(byWord)
	}
	if forward {
		e.moveTo(end, selecting)
	} else {
		e.moveTo(start, selecting)
	}
}

// deleteTo deletes the selection or, with none, what lies between the caret and a place.
func (e *editor) deleteTo(at, limit int) {
	if e.caret == e.anchor {
		e.anchor = at
	}
	e.replace("", limit)
}

// edit does to the editor's text whatever the input asks.
func (u *UI) edit(f Field) {
	e, input := &u.editor, u.Input
	switch input.Action {
	case Compose:
		e.composing = plain.Line(plain.Cut(input.Text, f.Limit))
	case Edit:
		e.follow(e.area, plain.Cut(plain.Line(input.Text), f.Limit))
	case SelectAll:
		e.selectAll()
	case Copy:
		u.Copied = e.selected()
	case Cut:
		u.Copied = e.selected()
		e.replace("", f.Limit)
	case Paste:
		if f.Code {
			e.selectAll()
			e.replace(Pasted(input.Text), f.Limit)
		} else {
			e.replace(plain.Line(strings.Trim(plain.Cut(input.Text, MaxPaste), "\r\n")), f.Limit)
		}
	default:
		u.editByKey(f.Limit)
	}
}

func (u *UI) editByKey(limit int) {
	e, down := &u.editor, &u.keysDown
	selecting := down[device.KeyLeftShift] || down[device.KeyRightShift]
	byWord := down[device.KeyLeftCtrl] || down[device.KeyRightCtrl] || down[device.KeyLeftAlt] // Alt is a Mac's
	switch {
	case u.Input.Text != "":
		e.replace(plain.Line(u.Input.Text), limit)
	case u.Took(Left):
		e.step(typeset.RightToLeft(e.text), byWord, selecting)
	case u.Took(Right):
		e.step(!typeset.RightToLeft(e.text), byWord, selecting)
	case u.TookKey(device.KeyHome):
		e.moveTo(0, selecting)
	case u.TookKey(device.KeyEnd):
		e.moveTo(len(e.text), selecting)
	case u.TookKey(device.KeyBackspace):
		e.deleteTo(e.previous(byWord), limit)
	case u.TookKey(device.KeyDelete):
		e.deleteTo(e.next(byWord), limit)
	}
}

// MaxPaste is the most characters taken from the clipboard. It is more than an
// invite may be pasted among, so a text that is cut is refused whole.
const MaxPaste = 4096

// Pasted returns a clipboard's text, bounded. Its line breaks and invisible marks
// stay, since whoever reads it must see what a terminal would be given.
func Pasted(clipboard string) string { return strings.TrimSpace(plain.Cut(clipboard, MaxPaste)) }
