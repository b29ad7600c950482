package maze

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxTextBytes bounds a maze's text. The largest maze takes 2 KiB in UTF-16.
const maxTextBytes = 64 << 10

// blank is what an editor may leave around a maze without anybody seeing it:
// spaces, tabs, no-break spaces, a stray byte-order mark and DOS's end of file.
const blank = " \t\u00a0\ufeff\x1a"

// String returns the grid as text: # for a wall, a dot for floor, 1 and 2 for
// the spawns, and a newline after each row.
func (g Grid) String() string { return Layout{Grid: g}.String() }

// String is [Grid.String] with + for a breakable wall.
func (l Layout) String() string {
	var text []byte
	for y := range min(int(l.Height), MaxSide) {
		for x := range min(int(l.Width), MaxSide) {
			switch here := (Cell{int8(x), int8(y)}); {
			case l.Breaks(x, y):
				text = append(text, '+')
			case l.Wall(x, y):
				text = append(text, '#')
			case here == l.Spawns[0]:
				text = append(text, '1')
			case here == l.Spawns[1]:
				text = append(text, '2')
			default:
				text = append(text, '.')
			}
		}
		text = append(text, '\n')
	}
	return string(text)
}

// ReadLayout reads and validates a maze written as text, in UTF-8 or in UTF-16 with its
// byte-order mark, and with any line ending. A space is floor too. Blank lines, trailing spaces and an
// indent that all rows share are ignored. It stops reading after 64 KiB.
// The error for a fault in the maze gives its line and column.
func ReadLayout(r io.Reader) (Layout, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxTextBytes+1))
	if err != nil {
		return Layout{}, err
	}
	if len(data) > maxTextBytes {
		return Layout{}, fmt.Errorf("over %d KiB, which is too large to be a maze", maxTextBytes>>10)
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return Layout{}, err
	}
	d := newDrawing(text)
	if len(d.rows) == 0 {
		return Layout{}, errors.New("there is no maze in it: the text is empty")
	}
	layout, err := d.layout()
	if err != nil {
		return Layout{}, d.locate(err)
	}
	return layout, nil
}

// drawing is a maze's text with the blanks around it cut away.
type drawing struct {
	rows   [][]rune
	lines  []int // the line of the text that each row came from
	indent int   // columns cut from the left of every row
}

func newDrawing(text string) drawing {
	d := drawing{indent: len(text)}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimRight(line, blank); line == "" {
			continue
		}
		row := []rune(line)
		d.rows, d.lines = append(d.rows, row), append(d.lines, i+1)
		d.indent = min(d.indent, len(row)-utf8.RuneCountInString(strings.TrimLeft(line, blank)))
	}
	for y, row := range d.rows {
		d.rows[y] = row[d.indent:]
	}
	return d
}

// locate moves a fault from its place in the grid to its place in the text.
func (d *drawing) locate(err error) error {
	if inGrid, ok := errors.AsType[*fault](err); ok {
		return &fault{line: d.lines[inGrid.line-1], column: inGrid.column + d.indent, cause: inGrid.cause}
	}
	return err
}

func (d *drawing) layout() (Layout, error) {
	if err := d.checkCharacters(); err != nil {
		return Layout{}, err
	}
	if err := d.checkShape(); err != nil {
		return Layout{}, err
	}
	l := Layout{Grid: Grid{Width: int16(len(d.rows[0])), Height: int16(len(d.rows))}}
	var found [2]bool
	for y, row := range d.rows {
		for x, char := range row {
			switch char {
			case '#':
				l.Rows[y] |= 1 << x
			case '+':
				l.Rows[y] |= 1 << x
				l.Breakable[y] |= 1 << x
			case '1', '2':
				seat := char - '1'
				if found[seat] {
					return Layout{}, faultAt(x, y, "a second spawn %c; a maze has one 1 and one 2", char)
				}
				found[seat], l.Spawns[seat] = true, Cell{int8(x), int8(y)}
			}
		}
	}
	for seat, ok := range found {
		if !ok {
			return Layout{}, faultAt(int(l.Width)-1, int(l.Height)-1,
				"the maze ends without spawn %d; put a %[1]d on the floor", seat+1)
		}
	}
	return l, l.Validate()
}

func (d *drawing) checkCharacters() error {
	for y, row := range d.rows {
		for x, char := range row {
			switch char {
			case '#', '+', '.', ' ', '\u00a0', '1', '2':
			case utf8.RuneError, 0:
				return faultAt(x, y, "this is not text; save the maze as plain UTF-8")
			default:
				return faultAt(x, y, "unexpected %q; use # for wall, . or space for floor, 1 and 2 for spawns, + for breakable wall", char)
			}
		}
	}
	return nil
}

func (d *drawing) checkShape() error {
	width, height := len(d.rows[0]), len(d.rows)
	if err := checkSize(width, height); err != nil && max(width, height) > MaxSide {
		if width > MaxSide {
			return faultAt(MaxSide, 0, "%v", err)
		}
		return faultAt(0, MaxSide, "%v", err)
	}
	for y, row := range d.rows {
		if len(row) != width {
			return faultAt(min(len(row), width), y, "this row has %d cells but the first has %d", len(row), width)
		}
	}
	if err := checkSize(width, height); err != nil {
		return faultAt(width-1, height-1, "%v", err)
	}
	return nil
}
