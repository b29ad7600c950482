// Package textfile reads the small files that people write in an editor, in
// whichever encoding it saved them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// ErrTooLarge is a file over its reader's limit.
var ErrTooLarge = errors.New("too large")

// A File is text, and how it was saved.
type File struct {
	// Text has no byte-order mark. It is UTF-8, unless the file was in no encoding that is known.
	Text     string
	encoding encoding.Encoding // nil for plain UTF-8
	mark     string
}

var (
	littleEndian = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	bigEndian    = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	marked       = []File{{mark: "\xef\xbb\xbf"}, {mark: "\xff\xfe", encoding: littleEndian}, {mark: "\xfe\xff", encoding: bigEndian}}
)

// Load reads the file at path, as [Read] does. Errors name the file.
func Load(path string, maxBytes int) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	text, err := Read(file, maxBytes)
	if errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return text, errors.Join(err, file.Close())
}

// Read reads UTF-8 or UTF-16, with a byte-order mark or without.
func Read(r io.Reader, maxBytes int) (File, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(maxBytes)+1))
	if err != nil {
		return File{}, err
	}
	if len(data) > maxBytes {
		return File{}, fmt.Errorf("over %d KiB, which is %w", maxBytes>>10, ErrTooLarge)
	}
	f := recognise(data)
	data = data[len(f.mark):]
	if f.encoding != nil {
		data, err = f.encoding.NewDecoder().Bytes(data)
	}
	f.Text = string(data)
	return f, err
}

// recognise trusts a byte-order mark. Without one, UTF-16 shows by the zero half
// of its first character.
func recognise(data []byte) File {
	for _, f := range marked {
		if bytes.HasPrefix(data, []byte(f.mark)) {
			return f
		}
	}
	switch bytes.IndexByte(data, 0) {
	case 0:
		return File{encoding: bigEndian}
	case 1:
		return File{encoding: littleEndian}
	}
	return File{}
}

// Bytes returns the text, encoded as it was read.
func (f File) Bytes() ([]byte, error) {
	if f.encoding == nil {
		return []byte(f.mark + f.Text), nil
	}
	text, err := f.encoding.NewEncoder().String(f.Text)
	return []byte(f.mark + text), err
}
