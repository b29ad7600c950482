package p2p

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

	"github.com/backtrack-game/backtrack/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A key file is the key's seed, and then the seat's terms:
//
//	32 bytes   {"Choices":{"Network":{…},…},"InternetCode":"…"}
//
// One file holds both, so that nobody can have the seat without its choices. It
// is rewritten in place, and a reader ignores any old tail.

const (
	// maxKeyFile is a hundred times the usual size.
	maxKeyFile = 64 << 10
	// termsOpening is how every seatTerms begins.
	termsOpening = `{"Choices":`
	// A key that is not whole after keyWritePatience was cut short by a crash.
	keyWritePatience = time.Second
	keyWritePoll     = 10 * time.Millisecond
)

var errShortKey = errors.New("the saved key is cut short")

// writeKeyFile returns once the disk has it, so that a power cut cannot leave a seat in play with no terms.
func writeKeyFile(file *os.File, key ed25519.PrivateKey, terms seatTerms) error {
	text, err := json.Marshal(terms)
	if err != nil {
		return err
	}
	content := slices.Concat(key.Seed(), text)
	if len(content) > maxKeyFile {
		return fmt.Errorf("your choices take over %d KiB", maxKeyFile>>10)
	}
	if _, err := file.WriteAt(content, 0); err != nil {
		return err
	}
	return file.Sync()
}

// readKeyFile waits for a copy of the program that started at the same moment, and may still be writing.
func readKeyFile(file *os.File) (key ed25519.PrivateKey, terms []byte, err error) {
	for range keyWritePatience / keyWritePoll {
		content, err := io.ReadAll(io.NewSectionReader(file, 0, maxKeyFile))
		if err != nil {
			return nil, nil, err
		}
		if len(content) >= ed25519.SeedSize {
			return ed25519.NewKeyFromSeed(content[:ed25519.SeedSize]), content[ed25519.SeedSize:], nil
		}
		time.Sleep(keyWritePoll)
	}
	return nil, nil, errShortKey
}

// isKeyFile reports whether file is one that writeKeyFile wrote, or began to.
func isKeyFile(file *os.File) bool {
	opening, err := io.ReadAll(io.NewSectionReader(file, ed25519.SeedSize, int64(len(termsOpening))))
	return err == nil && bytes.HasPrefix([]byte(termsOpening), opening)
}

// readSeatTerms returns nil if no key is saved. Terms that cannot be read are a
// failure, because to go on without them might show what the player chose to hide.
func readSeatTerms(dir string, room invite.RoomID, player rollback.Player) (*seatTerms, error) {
	path := keyPath(dir, room, player)
	if dir == "" || !isFile(path) {
		return nil, nil
	}
	terms, err := decodeSeatTerms(path)
	switch {
	case err == nil:
		return &terms, nil
	case errors.Is(err, errShortKey), errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case player == rollback.Host:
		return nil, failf(BadConfig, "the choices that this game was hosted with cannot be read from %s (%v); start a new game", path, err)
	}
	return nil, failf(BadConfig, "the choices that you first joined with cannot be read from %s (%v); remove that file to join as a new player", path, err)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func decodeSeatTerms(path string) (terms seatTerms, err error) {
	file, err := inuse.Open(path, os.O_RDONLY, 0)
	if err != nil {
		return terms, err
	}
	defer func() { _ = file.Close() }() // it was only read
	_, text, err := readKeyFile(file)
	if err != nil {
		return terms, err
	}
	if !bytes.HasPrefix(text, []byte(termsOpening)) {
		return terms, errors.New("it holds none")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // a choice that this build does not know is one that it would not keep
	err = decoder.Decode(&terms)
	return terms, err
}
