package p2p

import (
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// staleKeyAge is twice the life of a room on a stock relay. A key that old
	// was left by a crash and never used.
	staleKeyAge = 48 * time.Hour
	// coarsestFileTime is FAT's. Two times that far apart differ on any disk.
	coarsestFileTime = 2 * time.Second
	// A key that is not whole after keyWritePatience was cut short by a crash.
	keyWritePatience = time.Second
	keyWritePoll     = 10 * time.Millisecond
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
// The file is the key's 32-byte seed.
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

// openSeatKey loads the key of this room and seat, or makes and saves one. A
// key that cannot be saved still plays.
func openSeatKey(dir string, room invite.RoomID, player rollback.Player, mustExist bool) (*seatKey, error) {
	key := &seatKey{private: secure.NewKey(rand.Reader)}
	path := keyPath(dir, room, player)
	switch {
	case mustExist:
		if dir == "" || key.load(path) != nil {
			return nil, failf(BadConfig, "this machine has no saved seat for that code; only the user who hosted it, on this machine, can resume it")
		}
	case dir != "":
		key.unsaved = key.createOrLoad(path)
	}
	if key.file != nil {
		key.claim()
		pruneSeatKeys(dir)
	}
	return key, nil
}

func (k *seatKey) createOrLoad(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	err := k.save(path, os.O_CREATE|os.O_EXCL)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	// A copy that started at the same moment may still be writing it.
	for range keyWritePatience / keyWritePoll {
		if err = k.load(path); !errors.Is(err, errShortKey) {
			return err
		}
		time.Sleep(keyWritePoll)
	}
	return k.save(path, 0)
}

var errShortKey = errors.New("the saved key is cut short")

func (k *seatKey) load(path string) error {
	file, err := inuse.Open(path, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	seed, err := readSeed(file, path)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	k.private, k.file = ed25519.NewKeyFromSeed(seed), file
	return nil
}

func readSeed(file io.Reader, path string) ([]byte, error) {
	seed, err := io.ReadAll(io.LimitReader(file, ed25519.SeedSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(seed) < ed25519.SeedSize:
		return nil, errShortKey
	case len(seed) > ed25519.SeedSize:
		return nil, fmt.Errorf("%s is not a seat key", path)
	}
	return seed, nil
}

func (k *seatKey) save(path string, flag int) error {
	file, err := inuse.Open(path, os.O_WRONLY|flag, 0o600)
	if err != nil {
		return err
	}
	if _, err := file.Write(k.private.Seed()); err != nil {
		return errors.Join(err, file.Close())
	}
	k.file, k.created = file, true
	return nil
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

func isStaleKey(_ *os.File, info fs.FileInfo) bool {
	stale := time.Since(info.ModTime()) > staleKeyAge || info.ModTime().Equal(retired)
	return stale && info.Size() <= ed25519.SeedSize
}
