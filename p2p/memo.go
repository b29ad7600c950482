package p2p

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/backtrack-game/backtrack/internal/inuse"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// memoSuffix follows the name of the seat key that a memo belongs to.
	memoSuffix = ".memo"
	// memoMagic opens the file, after a byte of kind that is its version.
	memoMagic = "backtrack memo"
	// maxMemo is a wish, and room for the rest.
	maxMemo = MaxState + protocol.MessageRoom
)

// memo is what a host needs besides its key to go on after a crash. It is
// only a help: without one, the host goes by the relay's word and its Config.
type memo struct {
	// Match and ID are those of the latest match. Match is zero before the first.
	Match protocol.Match
	ID    uint64
	// Before is how many of the matches were with earlier guests.
	Before protocol.Match
	Wish   []byte
	// Guest is the present guest's seat key. Nobody else may take the seat, though a relay has forgotten it.
	Guest secure.PublicKey
}

func (*memo) Kind() wire.Kind { return 1 }

func (m *memo) Fields(c *wire.Codec) {
	magic := []byte(memoMagic)
	c.Array(magic)
	c.Require(string(magic) == memoMagic)
	wire.Uint(c, &m.Match)
	wire.Uint(c, &m.Before)
	wire.Fixed(c, &m.ID, 8)
	c.Array(m.Guest[:])
	c.Bytes(&m.Wish, MaxState)
}

// played reports whether there has been a match with the present guest.
func (m *memo) played() bool { return m.Match > m.Before }

// seated reports whether the seat is kept for one guest.
func (m *memo) seated() bool { return m.Guest != secure.PublicKey{} }

func (m *memo) forgetGuest() { *m = memo{Match: m.Match, Before: m.Match, Wish: m.Wish} }

// readMemo returns nil unless file holds a whole memo.
func readMemo(file io.Reader) *memo {
	var m memo
	data, err := io.ReadAll(io.LimitReader(file, maxMemo))
	if err != nil || !wire.Unmarshal(data, &m) {
		return nil
	}
	return &m
}

// loadMemo returns the key's memo, or nil.
func (k *seatKey) loadMemo() *memo {
	file, err := inuse.Open(k.file.Name()+memoSuffix, os.O_RDONLY, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it was only read
	return readMemo(file)
}

// saveMemo writes m beside a key that is saved.
func (k *seatKey) saveMemo(m memo) error {
	if k.file == nil {
		return nil
	}
	file, err := inuse.Open(k.file.Name()+memoSuffix, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// The file is not emptied first, so that no crash can leave it so. A reader ignores any old tail.
	_, err = file.Write(wire.Marshal(nil, &m))
	return errors.Join(err, file.Close())
}

// pruneMemos is the one place that removes a memo: a whole one, whose key has gone.
func pruneMemos(dir string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to prune
	for _, entry := range entries {
		key, named := strings.CutSuffix(entry.Name(), memoSuffix)
		if !named || !keyName.MatchString(key) {
			continue
		}
		inuse.RemoveIf(filepath.Join(dir, entry.Name()), func(file *os.File, _ fs.FileInfo) bool {
			_, err := os.Lstat(filepath.Join(dir, key))
			return errors.Is(err, fs.ErrNotExist) && readMemo(file) != nil
		})
	}
}
