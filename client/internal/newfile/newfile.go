// Package newfile writes the files that a player keeps, such as replays, clips and
// mazes. It must never replace a file, or remove any but one that it has just failed to write.
package newfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/plain"
)

// maxNamesakes bounds the search for a free name.
const maxNamesakes = 1000

// Create opens a file that did not exist. It fails with [fs.ErrExist] if the name is taken.
func Create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// CreateUnused creates the file wanted, or failing that wanted-2, wanted-3 and so on.
func CreateUnused(wanted string) (*os.File, error) {
	extension, path := filepath.Ext(wanted), wanted
	for n := 2; ; n++ {
		file, err := Create(path)
		if !errors.Is(err, fs.ErrExist) || n > maxNamesakes {
			return file, err
		}
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, extension), n, extension)
	}
}

// maxStemChars leaves room for a number and an extension in the 255 bytes that file systems allow.
const maxStemChars = 56

// Stem returns the name of a file from elsewhere, less its extension, as a new file can have it.
func Stem(name string) string {
	name = filepath.Base(plain.Line(name))
	stem := strings.Trim(strings.TrimSuffix(name, filepath.Ext(name)), `./\ `)
	return cmp.Or(plain.Cut(stem, maxStemChars), "unnamed")
}

// Save writes content under a name that [CreateUnused] finds, in a folder that it makes if need be.
func Save(wanted string, content []byte) (path string, err error) {
	if err := os.MkdirAll(filepath.Dir(wanted), 0o700); err != nil {
		return "", err
	}
	file, err := CreateUnused(wanted)
	if err != nil {
		return "", err
	}
	return file.Name(), Fill(file, content)
}

// Fill writes the whole of a file that has just been created, and closes it. If
// the disk does not take it all, no part of it is left.
func Fill(file *os.File, content []byte) error {
	_, err := file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
