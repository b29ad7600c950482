package p2p

import (
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// staleKeyAge is twice the life of a room on a stock relay. A key that old
	// was left by a crash and never used.
	staleKeyAge = 48 * time.Hour
	// coarsestFileTime is FAT's. Two times that far apart differ on any disk.
	coarsestFileTime = 2 * time.Second
)

var (
	// keyName matches what keyPath makes.
	keyName = regexp.MustCompile(`^[0-9a-f]{32}-[12]\.seat$`)
	// retired is the time on a key that has served. It is stale by any clock, and any disk can store it.
	retired = time.Date(1981, time.January, 1, 0, 0, 0, 0, time.UTC)
)

func keyPath(dir string, room invite.RoomID, player rollback.Player) string {
	return filepath.Join(dir, fmt.Sprintf("%s-%d.seat", room, player+1))
}

// seatKey is a seat's private key, and the file that lets it outlive a crash.
//
// Several copies of a program may have one key, as when a player gives up on a
// frozen one. Each keeps the file open, so that none can remove it under another.
// Each gives it a new time on taking the seat, so the copy that finds its own
// time there is the one that holds the seat.
type seatKey struct {
	private ed25519.PrivateKey
	file    *os.File // nil if the key is not saved
	unsaved error
	stamp   time.Time // what this copy last put on the file
	created bool
	played  bool
}

// openSeatKey loads the key of this room and seat, or makes one, and saves it with
// the terms. A key that cannot be saved still plays.
func openSeatKey(dir string, room invite.RoomID, player rollback.Player, terms seatTerms) (*seatKey, error) {
	key := &seatKey{private: secure.NewKey(rand.Reader)}
	if dir != "" {
		key.unsaved = key.keep(keyPath(dir, room, player), terms)
	}
	if loaded := key.file != nil && !key.created; terms.Choices.Network.Resume != "" && !loaded {
		key.close()
		return nil, noSavedSeat()
	}
	if key.file != nil {
		key.claim()
		pruneSeatKeys(dir)
	}
	return key, nil
}

func noSavedSeat() error {
	return failf(BadConfig, "this machine has no saved seat for that code; only the user who hosted it, on this machine, can resume it")
}

// keep takes the key that is at path, if there is one, and leaves key and terms there.
func (k *seatKey) keep(path string, terms seatTerms) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := inuse.Open(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	switch {
	case errors.Is(err, fs.ErrExist):
		err = k.load(path)
	case err == nil:
		k.file, k.created = file, true
	}
	if err != nil {
		return err
	}
	return k.save(terms)
}

func (k *seatKey) load(path string) error {
	file, err := inuse.Open(path, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	switch private, _, err := readKeyFile(file); {
	case errors.Is(err, errShortKey):
		k.created = true // in its place
	case err != nil:
		return errors.Join(err, file.Close())
	default:
		k.private = private
	}
	k.file = file
	return nil
}

// save opens the file anew, so that a key which can only be read still gives its seat.
func (k *seatKey) save(terms seatTerms) error {
	file, err := inuse.Open(k.file.Name(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(writeKeyFile(file, k.private, terms), file.Close())
}

// claim marks the key as this copy's, with a time that no other copy has put on it.
func (k *seatKey) claim() {
	stamp, before := time.Now(), k.fileTime()
	if stamp.Sub(before) < coarsestFileTime {
		stamp = before.Add(coarsestFileTime)
	}
	if os.Chtimes(k.file.Name(), time.Time{}, stamp) == nil {
		k.stamp = k.fileTime() // as the disk has rounded it
	}
}

// fileTime returns the zero time if the file has gone.
func (k *seatKey) fileTime() time.Time {
	info, err := os.Stat(k.file.Name())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// play notes that this copy has got into the match.
func (k *seatKey) play() {
	if !k.played && k.file != nil {
		k.claim()
	}
	k.played = true
}

// turnedAway are the failures after which a new key has no seat to come back to.
var turnedAway = []Reason{BadConfig, RelayUnreachable, RelayRefused, NoRendezvous, UnknownCode, RoomFull, RoomExpired, VersionMismatch}

// retire lets the key be removed, if this copy holds the seat and outcome is a
// normal end. A key that was loaded but never got into its match stays, since the
// next try may succeed.
func (k *seatKey) retire(outcome error) {
	if k.file == nil || k.stamp.IsZero() || !k.stamp.Equal(k.fileTime()) {
		return
	}
	failure, failed := errors.AsType[*Failure](outcome)
	ended := !failed || failure.Reason == PeerQuit
	served := ended
	if !k.played {
		noUseTrying := ended || slices.Contains(turnedAway, failure.Reason)
		served = k.created && noUseTrying
	}
	if served {
		_ = os.Chtimes(k.file.Name(), time.Time{}, retired) // it goes stale by itself otherwise
	}
}

// close lets go of the file. The last copy to do so removes a key that is retired.
func (k *seatKey) close() {
	if k.file != nil {
		_ = k.file.Close() // the key was written long ago
		pruneSeatKeys(filepath.Dir(k.file.Name()))
	}
}

// holdsSeatKeys reports whether dir has a key of any room.
func holdsSeatKeys(dir string) bool {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read gives no seat
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return keyName.MatchString(entry.Name()) })
}

// pruneSeatKeys is the one place that removes a key: one that is stale, and that no program has open.
func pruneSeatKeys(dir string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to prune
	for _, entry := range entries {
		if keyName.MatchString(entry.Name()) {
			inuse.RemoveIf(filepath.Join(dir, entry.Name()), isStaleKey)
		}
	}
	pruneMemos(dir)
}

func isStaleKey(file *os.File, info fs.FileInfo) bool {
	stale := time.Since(info.ModTime()) > staleKeyAge || info.ModTime().Equal(retired)
	return stale && isKeyFile(file)
}
