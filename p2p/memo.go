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
	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// memoSuffix follows the name of the seat key that a memo belongs to.
	memoSuffix = ".memo"
	// memoMagic opens the file, after a byte of kind that is its version.
	memoMagic = "backtrack memo"
	// maxMemo is a wish, the most inputs that are saved, and room for the rest.
	maxMemo = MaxState + 2*rollback.MaxHandoverInputs*6 + protocol.MessageRoom
)

// memo is what a player needs besides their key to go on after a crash.
type memo struct {
	// Saved is what the player knows of the latest match, or nil. The rest is for a host.
	Saved *rejoin.Saved
	// Match is the latest match, and zero before the first. Before is how many were with earlier guests.
	Match, Before protocol.Match
	Wish          []byte
	// Guest is the present guest's seat key. Nobody else may take the seat, though a relay has forgotten it.
	Guest secure.PublicKey
}

func (*memo) Kind() wire.Kind { return 2 }

func (m *memo) Fields(c *wire.Codec) {
	magic := []byte(memoMagic)
	c.Array(magic)
	c.Require(string(magic) == memoMagic)
	wire.Uint(c, &m.Match)
	wire.Uint(c, &m.Before)
	c.Array(m.Guest[:])
	c.Bytes(&m.Wish, MaxState)

	// With a length, so that any old tail of the file is ignored.
	var saved []byte
	if m.Saved != nil {
		saved = wire.Marshal(nil, m.Saved)
	}
	if c.Bytes(&saved, maxMemo); m.Saved == nil && len(saved) > 0 {
		m.Saved = new(rejoin.Saved)
		c.Require(wire.Unmarshal(saved, m.Saved))
	}
}

// Memo returns what must outlive a crash besides the seat's key, for [Route.Memo].
func (s *Seat[S, I]) Memo() []byte { return wire.Marshal(nil, &s.memo) }

// restore takes up a memo from before a crash, if it is whole.
func (m *memo) restore(data []byte, player rollback.Player) {
	var earlier memo
	switch {
	case !wire.Unmarshal(data, &earlier):
	case player == rollback.Host:
		*m = earlier
	default:
		m.Saved = earlier.Saved
	}
}

// played reports whether there has been a match with the present guest.
func (m *memo) played() bool { return m.Match > m.Before }

// seated reports whether the seat is kept for one guest.
func (m *memo) seated() bool { return m.Guest != secure.PublicKey{} }

func (m *memo) forgetGuest() { *m = memo{Match: m.Match, Before: m.Match, Wish: m.Wish} }

// readMemo returns nil unless file holds a whole memo.
func readMemo(file io.Reader) []byte {
	data, err := io.ReadAll(io.LimitReader(file, maxMemo))
	if err != nil || !wire.Unmarshal(data, &memo{}) {
		return nil
	}
	return data
}

// loadMemo returns the key's memo, or nil.
func (k *seatKey) loadMemo() []byte {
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
