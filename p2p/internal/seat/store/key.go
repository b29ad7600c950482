// Package store keeps on disk what lets a seat outlive a crash: its private key, the
// choices that it was taken with, and its memo. It must never remove a key that a
// player may yet need, nor a file that it did not write.
package store

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/backtrack-game/backtrack/p2p/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p/internal/job"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Path returns where the key of a seat is kept in dir, or "" if dir is empty.
func Path(dir string, room roomkey.RoomID, player rollback.Player) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, fmt.Sprintf("%s-%d.seat", room, player+1))
}

// Key is a seat's private key, and its files.
//
// Several copies of a program may have one key, as when a player gives up on a frozen
// one. Each keeps the file open, so that none can remove it under another. Each writes
// its own name there on taking the seat, and only the copy that finds its own can release it.
type Key struct {
	Private ed25519.PrivateKey
	// Loaded says that the key was already there. Unsaved is why it is not there now, if it is not.
	Loaded  bool
	Unsaved error

	file   *os.File // nil if the key is not saved
	name   holder
	played bool
	// newChoices are those that a loaded key has been opened with, until they replace its old ones.
	newChoices any
	saving     job.Job[error]
}

// Open loads the key at path, or makes one and saves it with the choices. A key that is
// loaded keeps its old ones until [Key.Admitted]. One that cannot be saved, or has no path, still plays.
func Open(path string, choices any) *Key {
	k := &Key{Private: secure.NewKey(rand.Reader)}
	secure.Fill(rand.Reader, k.name[:])
	if path != "" {
		k.Unsaved = k.keep(path, choices)
	}
	if errors.Is(k.Unsaved, inuse.ErrHeld) { // that seat is another tab's, and this one comes as a newcomer
		k.Unsaved = nil
	}
	if k.file != nil {
		prune(filepath.Dir(path))
	}
	return k
}

func (k *Key) keep(path string, choices any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	var err error
	if k.file, err = inuse.Open(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); errors.Is(err, fs.ErrExist) {
		err = k.load(path)
	}
	if err != nil {
		return err
	}
	if k.Loaded {
		k.newChoices = choices
		return k.write(func(file *os.File) error { return writeHolder(file, k.name) })
	}
	return k.writeAll(choices)
}

func (k *Key) writeAll(choices any) error {
	return k.write(func(file *os.File) error { return writeKeyFile(file, k.Private, k.name, choices) })
}

// Admitted saves the choices of a player who has come back, now that they have led to the room.
// So a try with a mistyped relay costs nothing. It is a kind of [Key.Save], if there is anything to write.
func (k *Key) Admitted() {
	if choices := k.newChoices; choices != nil {
		k.newChoices = nil
		k.saving = job.Start(func(context.Context) error { return k.writeAll(choices) })
	}
}

func (k *Key) load(path string) error {
	file, err := inuse.Open(path, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	switch private, _, err := readKeyFile(file); {
	case errors.Is(err, errShortKey): // the new key takes its place
	case err != nil:
		return errors.Join(err, file.Close())
	default:
		k.Private, k.Loaded = private, true
	}
	k.file = file
	return nil
}

// write opens the file anew, so that a key which can only be read still gives its seat.
func (k *Key) write(to func(*os.File) error) error {
	file, err := inuse.Open(k.file.Name(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(to(file), file.Close())
}

// Saving reports whether a [Key.Save] is under way.
func (k *Key) Saving() bool { return k.saving.Busy() }

// Save writes what memo returns. It does both on another goroutine, so that a slow disk costs
// no frame. The first time that inMatch is set, this copy takes the seat back from any other.
func (k *Key) Save(inMatch bool, memo func() []byte) {
	gotIn := inMatch && !k.played
	k.played = k.played || inMatch
	if k.file == nil {
		return
	}
	k.saving = job.Start(func(context.Context) error {
		if gotIn {
			k.setHolder(k.name)
		}
		return writeMemo(k.file.Name(), memo())
	})
}

// Wait returns the error of the last Save, once.
func (k *Key) Wait() error { return k.saving.Await() }

// Memo returns the last that was saved with the key, perhaps with an old tail, or nil.
func (k *Key) Memo() []byte {
	if !k.Loaded {
		return nil
	}
	return readMemo(k.file.Name())
}

func (k *Key) setHolder(name holder) {
	// If this fails, the key only stays until it is stale.
	_ = k.write(func(file *os.File) error { return writeHolder(file, name) })
}

// Ending is how a seat ended, as far as its key is concerned.
type Ending uint8

const (
	// Failed means that the player may want to come back.
	Failed Ending = iota
	// TurnedAway means that the seat was never given.
	TurnedAway
	// Left means that one of the players chose to end it.
	Left
)

// Release lets the key be removed, if it has served and this copy holds the seat. One that
// was loaded but never got into its match stays, since the next try may succeed.
func (k *Key) Release(ending Ending) {
	_ = k.Wait() // nobody is left to tell
	served := ending == Left
	if !k.played {
		served = !k.Loaded && ending != Failed
	}
	if served && k.file != nil && holderOf(k.file) == k.name {
		k.setHolder(released)
	}
}

// Close lets go of the file. The last copy to do so removes a key that has been released.
func (k *Key) Close() {
	_ = k.Wait() // nobody is left to tell
	if k.file != nil {
		_ = k.file.Close() // the key was written long ago
		prune(filepath.Dir(k.file.Name()))
	}
}
