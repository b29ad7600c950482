package store

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/backtrack-game/backtrack/p2p/internal/inuse"
)

const (
	// memoSuffix follows the name of the key that a memo belongs to, and memoMagic opens it.
	memoSuffix = ".memo"
	memoMagic  = "backtrack memo"
	// maxMemo holds the largest wish and the most inputs that are saved, with room to spare.
	maxMemo = 256 << 10
)

// writeMemo does not empty the file first, so that no crash can leave it so. It waits
// for the disk, since after a power cut an old memo would refuse a true handover.
func writeMemo(keyPath string, memo []byte) error {
	file, err := inuse.Open(keyPath+memoSuffix, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append([]byte(memoMagic), memo...))
	return errors.Join(err, file.Sync(), file.Close())
}

func readMemo(keyPath string) []byte {
	file, err := inuse.Open(keyPath+memoSuffix, os.O_RDONLY, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it was only read
	return memoIn(file)
}

// memoIn returns nil unless file is a memo.
func memoIn(file io.Reader) []byte {
	content, err := io.ReadAll(io.LimitReader(file, maxMemo))
	if memo, ours := bytes.CutPrefix(content, []byte(memoMagic)); ours && err == nil {
		return memo
	}
	return nil
}
