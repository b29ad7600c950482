package store

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/inuse"
)

// A key file is the key's seed, the name of the copy of the program that holds the seat, and the choices:
//
//	| seed (32) | holder (8) | {"Choices":{"Network":{…},…},"InternetCode":"…"} |
//
// One file holds all, so that nobody can have the seat without its choices. It
// is rewritten in place, and a reader ignores any old tail.

// holder is random for each copy of a program.
type holder [8]byte

// released stands there once the key has served.
var released = holder([]byte("released"))

const (
	holderAt, choicesAt = ed25519.SeedSize, ed25519.SeedSize + len(holder{})
	// maxKeyFile is a hundred times the usual size.
	maxKeyFile = 64 << 10
	// choicesOpening is how the choices always begin.
	choicesOpening = `{"Choices":`
	// A key that is not whole after keyWritePatience was cut short by a crash.
	keyWritePatience = time.Second
	keyWritePoll     = 10 * time.Millisecond
)

var errShortKey = errors.New("the saved key is cut short")

// writeKeyFile returns once the disk has it, so that a power cut cannot leave a seat in play with no choices.
func writeKeyFile(file *os.File, key ed25519.PrivateKey, name holder, choices any) error {
	text, err := json.Marshal(choices)
	if err != nil {
		return err
	}
	content := slices.Concat(key.Seed(), name[:], text)
	if len(content) > maxKeyFile {
		return fmt.Errorf("your choices take over %d KiB", maxKeyFile>>10)
	}
	if _, err := file.WriteAt(content, 0); err != nil {
		return err
	}
	return file.Sync()
}

// readKeyFile waits for a copy of the program that started at the same moment, and may still be writing.
func readKeyFile(file *os.File) (key ed25519.PrivateKey, choices []byte, err error) {
	for range keyWritePatience / keyWritePoll {
		content, err := io.ReadAll(io.NewSectionReader(file, 0, maxKeyFile))
		if err != nil {
			return nil, nil, err
		}
		if len(content) >= ed25519.SeedSize {
			return ed25519.NewKeyFromSeed(content[:ed25519.SeedSize]), content[min(choicesAt, len(content)):], nil
		}
		time.Sleep(keyWritePoll)
	}
	return nil, nil, errShortKey
}

func writeHolder(file *os.File, name holder) error {
	_, err := file.WriteAt(name[:], holderAt)
	return err
}

// holderOf returns the zero value if the file does not say.
func holderOf(file *os.File) (name holder) {
	if _, err := file.ReadAt(name[:], holderAt); err != nil {
		return holder{}
	}
	return name
}

// isKeyFile reports whether file is one that writeKeyFile wrote, or began to.
func isKeyFile(file *os.File) bool {
	opening, err := io.ReadAll(io.NewSectionReader(file, int64(choicesAt), int64(len(choicesOpening))))
	return err == nil && bytes.HasPrefix([]byte(choicesOpening), opening)
}

// ReadChoices decodes into choices those that were saved with the key at path, and reports whether there is a key.
func ReadChoices(path string, choices any) (found bool, err error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false, nil
	}
	err = decodeChoices(path, choices)
	if errors.Is(err, errShortKey) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, inuse.ErrHeld) {
		return false, nil
	}
	return true, err
}

func decodeChoices(path string, choices any) error {
	file, err := inuse.Open(path, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	_, text, err := readKeyFile(file)
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(text, []byte(choicesOpening)) {
		return errors.New("it holds none")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // a choice that this build does not know is one that it would not keep
	return decoder.Decode(choices)
}
