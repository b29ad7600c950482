package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/pelletier/go-toml/v2"

	"github.com/backtrack-game/backtrack/internal/textfile"
)

const (
	// maxFileBytes is about a hundred times what the game itself writes.
	maxFileBytes = 64 << 10
	// maxLinks bounds the way from the settings' path to their file.
	maxLinks = 16
)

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
	s, _, err := LoadWithNotes(path)
	return s, err
}

// LoadWithNotes is [Load], and also returns a note of the keys that were passed
// over because this version does not know them.
func LoadWithNotes(path string) (s Settings, notes []string, err error) {
	file, err := textfile.Load(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil, nil
	}
	if err != nil {
		return Default(), nil, err
	}
	s, unknown, err := decode(file.Text)
	if err != nil {
		return Default(), nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, key := range unknown[:min(len(unknown), maxNotes)] {
		notes = append(notes, fmt.Sprintf("%s: %v, so it is passed over", path, key))
	}
	return s, notes, nil
}

// maxNotes is as many as the window shows at once.
const maxNotes = 3

// Save writes what differs between before and after to the file at path, in one
// step. All else stays as the file has it: comments, unknown keys, and a value
// that a flag overrode for one run. A file that Load cannot read holds someone's
// unfinished edit, and is left alone.
func Save(path string, before, after Settings) error {
	if err := save(path, before, after); err != nil {
		return fmt.Errorf("settings not saved: %w", err)
	}
	return nil
}

func save(path string, before, after Settings) error {
	path, old, err := locate(path)
	if err != nil {
		return err
	}
	file, err := startingText(path, old != nil)
	if err != nil {
		return err
	}
	if _, _, err := decode(file.Text); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if file.Text, err = edited(file.Text, before, after); err != nil {
		return err
	}
	content, err := file.Bytes()
	if err != nil {
		return err
	}
	if len(content) > maxFileBytes {
		return fmt.Errorf("%s would be over %d KiB", path, maxFileBytes>>10)
	}
	return replaceFile(path, old, content)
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
	written, err := outline(clean(text))
	if err != nil {
		return "", err
	}
	pinned := loaded
	for i, key := range pinned.laterKeys() {
		_, inFile := written.values[laterNames[i]]
		if seen := *after.laterKeys()[i]; !inFile && seen != unbound && !pinned.uses(seen) {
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

// startingText returns the user's file or, for a first save, the defaults with their comments.
func startingText(path string, exists bool) (textfile.File, error) {
	if exists {
		return textfile.Load(path, maxFileBytes)
	}
	// The first release refuses a file with the later keys, so they are written only once they are changed.
	released := releasedDefault()
	released.LowLatency = false // which leaves it out
	text, err := toml.Marshal(released)
	return textfile.File{Text: string(text)}, err
}

// locate finds the file that may be replaced; old is nil if there is none yet.
// People keep their dot-files elsewhere and link to them, and the link must survive.
func locate(path string) (target string, old fs.FileInfo, err error) {
	const ownerMayWrite = 0o200
	for range maxLinks {
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return path, nil, nil
		case err != nil:
			return "", nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			if path, err = follow(path); err != nil {
				return "", nil, err
			}
		case !info.Mode().IsRegular():
			return "", nil, fmt.Errorf("%s is not a regular file", path)
		case info.Mode()&ownerMayWrite == 0:
			return "", nil, fmt.Errorf("%s is read-only", path)
		default:
			return path, info, nil
		}
	}
	return "", nil, fmt.Errorf("%s is behind more than %d links", path, maxLinks)
}

// follow returns where a link points, whether or not anything is there.
func follow(link string) (string, error) {
	target, err := os.Readlink(link)
	if err != nil || filepath.IsAbs(target) {
		return target, err
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(link))
	return filepath.Join(dir, target), err
}

// replaceFile puts content at path, provided that old is still what is there.
func replaceFile(path string, old fs.FileInfo, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".settings-*")
	if err != nil {
		return err
	}
	if old != nil {
		_ = draft.Chmod(old.Mode().Perm()) // a disk with no permissions has none to keep
	}
	_, err = draft.Write(content)
	err = errors.Join(err, draft.Sync(), draft.Close())
	if err == nil && !unchanged(path, old) {
		err = fmt.Errorf("another program has just changed %s", path)
	}
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

func unchanged(path string, old fs.FileInfo) bool {
	now, err := os.Lstat(path)
	if old == nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && os.SameFile(old, now) && now.Size() == old.Size() && now.ModTime().Equal(old.ModTime())
}
