package settings

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/backtrack-game/backtrack/internal/plain"
)

// maxFileBytes is about a hundred times what the game itself writes.
const maxFileBytes = 64 << 10

// DefaultPath returns where the settings live in the user's config folder.
func DefaultPath() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("no folder for settings: %w", err)
	}
	return filepath.Join(dir, "backtrack", "settings.toml"), nil
}

// Load reads the file at path. What it leaves out, or all of it if it does not
// exist, has its default. With an error, which names the line at fault, Load
// still returns the defaults to play with.
func Load(path string) (Settings, error) {
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Default(), err
	}
	s, err := decode(text)
	if err != nil {
		line, cause := explain(text, err)
		return Default(), fmt.Errorf("%s: line %d: %s", path, line, cause)
	}
	s.Name = plain.Name(s.Name, "")
	return s, nil
}

func decode(text []byte) (Settings, error) {
	s := Default()
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(s.targets())
	return s, err
}

// asText has the decoder hand over a number as it was written. Left alone, it
// would store volume = 500 or fire = 1 unchecked.
type asText struct{ encoding.TextUnmarshaler }

// targets returns what the decoder fills in: the fields of s, by their names in
// the file.
func (s *Settings) targets() any {
	type keys struct{ Up, Down, Left, Right, Fire, Lock asText }
	keysOf := func(k *Keys) keys {
		return keys{asText{&k.Up}, asText{&k.Down}, asText{&k.Left}, asText{&k.Right}, asText{&k.Fire}, asText{&k.Lock}}
	}
	return &struct {
		Name                 *string
		Shake, Fullscreen    *bool
		Relay, Volume, Delay asText
		Player1, Player2     keys
	}{
		&s.Name, &s.Shake, &s.Fullscreen,
		asText{(*relayText)(&s.Relay)}, asText{&s.Volume}, asText{&s.Delay}, keysOf(&s.Player1), keysOf(&s.Player2),
	}
}

// readText returns a file as UTF-8, whichever way an editor saved it.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	raw, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if len(raw) > maxFileBytes {
		return nil, fmt.Errorf("%s: over %d KiB, which is too large for a settings file", path, maxFileBytes>>10)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save it as UTF-8", path, err)
	}
	return text, nil
}

// explain finds the line at fault when decoding text gave err, and words the cause.
func explain(text []byte, err error) (line int, cause string) {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok && len(unknown.Errors) > 0 {
		first := unknown.Errors[0]
		line, _ = first.Position()
		return line, fmt.Sprintf("there is no setting called %q", strings.Join(first.Key(), "."))
	}
	cause = plain.Line(strings.TrimPrefix(err.Error(), "toml: "))
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = broken.Position()
		return line, cause
	}
	// The decoder gives no place for a number that was refused. It is on the
	// last line of the shortest start of the file that fails in the same way.
	lines := bytes.SplitAfter(text, []byte("\n"))
	return sort.Search(len(lines), func(n int) bool {
		_, again := decode(bytes.Join(lines[:n], nil))
		return again != nil && again.Error() == err.Error()
	}), cause
}

// Save writes what differs between before and after to the file at path, in one
// step. The rest stays as the file has it, so a value that a flag overrode for one
// run is not kept. A file that Load cannot read holds someone's unfinished edit,
// and is left alone.
func Save(path string, before, after Settings) error {
	kept, err := Load(path)
	if err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	target, old, now := reflect.ValueOf(&kept).Elem(), reflect.ValueOf(before), reflect.ValueOf(after)
	for i := range target.NumField() {
		if !old.Field(i).Equal(now.Field(i)) {
			target.Field(i).Set(now.Field(i))
		}
	}
	text, err := toml.Marshal(kept)
	if err == nil { // a file that Load refused could never be saved again
		_, err = decode(text)
	}
	if err == nil {
		err = replaceFile(path, text)
	}
	if err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	return nil
}

func replaceFile(path string, content []byte) error {
	// People keep their dot-files elsewhere and link to them; the link must survive.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".settings-*")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}
