package p2p

import (
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	keySuffix = ".seat"
	// staleKeyAge is twice the life of a room on a stock relay. A key that old
	// was left by a crash and never used.
	staleKeyAge = 48 * time.Hour
)

// seatKey is a seat's private key, and the file that lets it outlive a crash.
// The file is the key's 32-byte seed.
type seatKey struct {
	private ed25519.PrivateKey
	path    string
	created bool
	unsaved error
}

// openSeatKey loads the key of this room and seat, or makes and saves one. A
// key that cannot be saved still plays.
func openSeatKey(dir string, room invite.RoomID, player rollback.Player, mustExist bool) (*seatKey, error) {
	key := &seatKey{}
	if dir != "" {
		key.path = filepath.Join(dir, fmt.Sprintf("%s-%d%s", room, player+1, keySuffix))
		key.private = loadSeatKey(key.path)
	}
	if key.private != nil {
		return key, nil
	}
	if mustExist {
		return nil, failf(BadConfig, "this machine has no saved seat for that code; only the user who hosted it, on this machine, can resume it")
	}
	key.private = secure.NewKey(rand.Reader)
	if dir != "" {
		pruneSeatKeys(dir)
		key.unsaved = os.MkdirAll(dir, 0o700)
		if key.unsaved == nil {
			key.unsaved = os.WriteFile(key.path, key.private.Seed(), 0o600)
		}
		key.created = key.unsaved == nil
	}
	return key, nil
}

// loadSeatKey returns nil unless the file holds a whole key.
func loadSeatKey(path string) ed25519.PrivateKey {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	seed, err := io.ReadAll(io.LimitReader(f, ed25519.SeedSize+1))
	if errors.Join(err, f.Close()) != nil || len(seed) != ed25519.SeedSize {
		return nil
	}
	return ed25519.NewKeyFromSeed(seed)
}

// release removes the file of a seat that has left in good order. A key that
// was loaded but never got into its match stays: it may be another running
// program's, or the next try may succeed.
func (k *seatKey) release(played bool) {
	if k.path != "" && (k.created || played) {
		_ = os.Remove(k.path) // one that is left behind is pruned later
	}
}

func pruneSeatKeys(dir string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to prune
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), keySuffix) && time.Since(info.ModTime()) > staleKeyAge {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // it is tried again next time
		}
	}
}
