package p2p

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

	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var someRoom = invite.RoomID{1}

func openGuestKey(t rapid.TB, dir string, room invite.RoomID) *seatKey {
	t.Helper()
	key, err := openSeatKey(dir, room, rollback.Guest, seatTerms{})
	if err != nil || key.unsaved != nil {
		t.Fatal(err, key.unsaved)
	}
	return key
}

func onDisk(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Locks belong to an open file, so each seatKey here is as separate as a process's.
func TestAKeyGoesOnlyAfterTheCopyThatHoldsTheSeatEndsNormally(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dir := t.TempDir()
		path := keyPath(dir, someRoom, rollback.Guest)
		first := openGuestKey(r, dir, someRoom)
		first.play()
		running, holder, mayGo := []*seatKey{first}, first, false
		for len(running) > 0 {
			i := rapid.IntRange(0, len(running)-1).Draw(r, "copy")
			switch key := running[i]; rapid.SampledFrom([]string{"start", "play", "quit", "fail", "crash", "other game"}).Draw(r, "step") {
			case "start":
				another := openGuestKey(r, dir, someRoom)
				if !another.private.Equal(first.private) {
					r.Fatal("the key has changed")
				}
				running, mayGo = append(running, another), false
			case "play":
				if !key.played {
					holder, mayGo = key, false
				}
				key.play()
			case "other game":
				openGuestKey(r, dir, invite.RoomID{2}).close()
			case "quit":
				mayGo = mayGo || key == holder
				key.retire(nil)
				running = slices.Delete(running, i, i+1)
				key.close()
			case "fail":
				key.retire(failf(Timeout, "lost"))
				fallthrough
			case "crash":
				running = slices.Delete(running, i, i+1)
				key.close()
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
	second.retire(failf(PeerQuit, "gone"))
	second.close()
	frozen.close()

	mistaken := openGuestKey(t, dir, invite.RoomID{2})
	mistaken.retire(failf(UnknownCode, "no such game"))
	mistaken.close()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestCopiesThatStartAtOnceShareOneKey(t *testing.T) {
	dir := t.TempDir()
	var keys [8]*seatKey
	var starting sync.WaitGroup
	for i := range keys {
		starting.Go(func() { keys[i], _ = openSeatKey(dir, someRoom, rollback.Guest, seatTerms{}) })
	}
	starting.Wait()
	for _, key := range keys {
		if !key.private.Equal(keys[0].private) {
			t.Errorf("two keys were made; unsaved: %v", key.unsaved)
		}
		key.close()
	}
}

func TestOnlyOurOwnStaleKeysArePruned(t *testing.T) {
	dir := t.TempDir()
	playing := openGuestKey(t, dir, someRoom)
	defer playing.close()
	seed, longAgo := strings.Repeat("k", ed25519.SeedSize), time.Now().Add(-2*staleKeyAge)
	stale, large := keyPath(dir, invite.RoomID{2}, rollback.Host), keyPath(dir, invite.RoomID{3}, rollback.Host)
	renamed := filepath.Join(dir, "final.seat")
	err := errors.Join(os.WriteFile(stale, []byte(seed), 0o600), os.WriteFile(renamed, []byte(seed), 0o600), os.WriteFile(large, []byte(seed+"!"), 0o600))
	all := []string{stale, large, renamed, playing.file.Name()}
	for _, path := range all {
		err = errors.Join(err, os.Chtimes(path, longAgo, longAgo))
	}
	if err != nil {
		t.Fatal(err)
	}
	pruneSeatKeys(dir)
	for _, path := range all {
		if onDisk(path) == (path == stale) {
			t.Errorf("%s: still there: %v", path, onDisk(path))
		}
	}
}
