package settings

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
// exist, has its default. The notes name keys that were passed over as unknown. With
// an error, which names the line at fault, Load still returns the defaults to play with.
func Load(path string) (s Settings, notes []string, err error) {
	text, err := ReadText(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil, nil
	}
	if err != nil {
		return Default(), nil, err
	}
	s, unknown, err := decode(text)
	if err != nil {
		return Default(), nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, key := range unknown[:min(len(unknown), maxNotes)] {
		notes = append(notes, fmt.Sprintf("%s: %v, so it is passed over", path, key))
	}
	return s, notes, nil
}

// ReadText reads a file that a player may have edited: in UTF-8, or in UTF-16 with its byte-order mark.
func ReadText(path string, maxBytes int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(maxBytes)+1))
	if len(text) > maxBytes {
		text, err = nil, fmt.Errorf("%s: over %d KiB, which is too large", path, maxBytes>>10)
	}
	return string(text), errors.Join(err, file.Close())
}

// maxNotes is as many as the window shows at once.
const maxNotes = 3

// Save writes what differs between before and after to the file at path, in one
// step and in UTF-8. All else stays as the file has it: comments, unknown keys, and a value
// that a flag overrode for one run. A file that Load cannot read holds someone's
// unfinished edit, and is left alone.
func Save(path string, before, after Settings) error {
	if err := save(path, before, after); err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	return nil
}

func save(path string, before, after Settings) error {
	path, text, err := startingText(path)
	if err != nil {
		return err
	}
	if _, _, err := decode(text); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if text, err = edited(text, before, after); err != nil {
		return err
	}
	if len(text) > maxFileBytes {
		return fmt.Errorf("%s would be over %d KiB", path, maxFileBytes>>10)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}

// startingText returns the file to replace and its text or, for a first save, the defaults with
// their comments. People keep their dot-files elsewhere and link to them, and the link must survive.
func startingText(path string) (target, text string, err error) {
	const ownerMayWrite = 0o200
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		defaults, err := toml.Marshal(Default())
		return path, string(defaults), err
	}
	if target, err = filepath.EvalSymlinks(path); err != nil {
		return "", "", fmt.Errorf("%s is a link to nowhere: %w", path, err)
	}
	switch info, err := os.Stat(target); {
	case err != nil:
		return "", "", err
	case !info.Mode().IsRegular():
		return "", "", fmt.Errorf("%s is not a regular file", target)
	case info.Mode()&ownerMayWrite == 0:
		return "", "", fmt.Errorf("%s is read-only", target)
	}
	text, err = ReadText(target, maxFileBytes)
	return target, text, err
}

// edited returns a file's text with the changes made.
func edited(text string, before, after Settings) (string, error) {
	text, err := applyChanges(text, before, after)
	if err != nil {
		return "", err
	}
	// A file that Load refused could never be saved again.
	loaded, _, err := decode(text)
	if err != nil {
		return "", err
	}
	// A key that the file leaves out is chosen around the others. If those have
	// moved it, it is written down where the player last saw it.
	written, err := outline(text)
	if err != nil {
		return "", err
	}
	pinned := loaded
	for i, key := range pinned.duelKeys() {
		_, inFile := written.values[duelKeyNames[i]]
		if seen := *after.duelKeys()[i]; !inFile && seen != unbound && !pinned.uses(seen) {
			*key = seen
		}
	}
	return applyChanges(text, loaded, pinned)
}

func applyChanges(text string, before, after Settings) (_ string, err error) {
	for _, c := range changes("", reflect.ValueOf(before), reflect.ValueOf(after)) {
		if text, err = c.apply(text); err != nil {
			return "", err
		}
	}
	return text, nil
}
