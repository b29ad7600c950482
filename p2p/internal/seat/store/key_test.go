package store

import (
	"crypto/ed25519"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var someRoom = roomkey.RoomID{1}

var choices = struct{ Choices bool }{}

func openGuestKey(t rapid.TB, dir string, room roomkey.RoomID) *Key {
	t.Helper()
	key := Open(Path(dir, room, rollback.Guest), choices)
	if key.Unsaved != nil {
		t.Fatal(key.Unsaved)
	}
	return key
}

// play has the key's player get into a match.
func (k *Key) play() {
	k.Save(true, func() []byte { return []byte("memo") })
	if err := k.Wait(); err != nil {
		panic(err)
	}
}

func onDisk(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Locks belong to an open file, so each Key here is as separate as a process's.
func TestAKeyGoesOnlyAfterTheCopyThatHoldsTheSeatEndsNormally(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dir := t.TempDir()
		path := Path(dir, someRoom, rollback.Guest)
		first := openGuestKey(r, dir, someRoom)
		first.play()
		running, holder, mayGo := []*Key{first}, first, false
		for len(running) > 0 {
			i := rapid.IntRange(0, len(running)-1).Draw(r, "copy")
			switch key := running[i]; rapid.SampledFrom([]string{"start", "play", "quit", "fail", "crash", "other game"}).Draw(r, "step") {
			case "start":
				another := openGuestKey(r, dir, someRoom)
				if !another.Private.Equal(first.Private) {
					r.Fatal("the key has changed")
				}
				running, mayGo = append(running, another), false
			case "play":
				if !key.played {
					holder, mayGo = key, false
				}
				key.play()
			case "other game":
				openGuestKey(r, dir, roomkey.RoomID{2}).Close()
			case "quit":
				mayGo = mayGo || key == holder
				key.Release(Left)
				running = slices.Delete(running, i, i+1)
				key.Close()
			case "fail":
				key.Release(Failed)
				fallthrough
			case "crash":
				running = slices.Delete(running, i, i+1)
				key.Close()
			}
			needed := !mayGo || len(running) > 0
			if needed && !onDisk(path) {
				r.Fatal("the key has gone")
			}
		}
	})
}

func TestTheLastCopyRemovesAKeyThatHasServed(t *testing.T) {
	dir := t.TempDir()
	frozen, second := openGuestKey(t, dir, someRoom), openGuestKey(t, dir, someRoom)
	frozen.play()
	second.play()
	second.Release(Left)
	second.Close()
	frozen.Close()

	mistaken := openGuestKey(t, dir, roomkey.RoomID{2})
	mistaken.Release(TurnedAway)
	mistaken.Close()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestCopiesThatStartAtOnceShareOneKey(t *testing.T) {
	dir := t.TempDir()
	var keys [8]*Key
	var starting sync.WaitGroup
	for i := range keys {
		starting.Go(func() { keys[i] = Open(Path(dir, someRoom, rollback.Guest), choices) })
	}
	starting.Wait()
	for _, key := range keys {
		if !key.Private.Equal(keys[0].Private) {
			t.Errorf("two keys were made; unsaved: %v", key.Unsaved)
		}
		key.Close()
	}
}

func TestOnlyOurOwnStaleKeysArePruned(t *testing.T) {
	dir := t.TempDir()
	playing := openGuestKey(t, dir, someRoom)
	defer playing.Close()
	seed, longAgo := strings.Repeat("k", ed25519.SeedSize), time.Now().Add(-2*staleAge)
	stale, large := Path(dir, roomkey.RoomID{2}, rollback.Host), Path(dir, roomkey.RoomID{3}, rollback.Host)
	renamed := filepath.Join(dir, "final.seat")
	err := errors.Join(os.WriteFile(stale, []byte(seed), 0o600), os.WriteFile(renamed, []byte(seed), 0o600), os.WriteFile(large, []byte(seed+"and then some"), 0o600))
	all := []string{stale, large, renamed, playing.file.Name()}
	for _, path := range all {
		err = errors.Join(err, os.Chtimes(path, longAgo, longAgo))
	}
	if err != nil {
		t.Fatal(err)
	}
	prune(dir)
	for _, path := range all {
		if onDisk(path) == (path == stale) {
			t.Errorf("%s: still there: %v", path, onDisk(path))
		}
	}
}
