//go:build unix && !aix

package inuse

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// An exclusive lock lasts a moment, unless its process is frozen. Nobody waits for that.
const (
	lockPatience = time.Second
	lockPoll     = 5 * time.Millisecond
)

// share marks a file as in use. On a file system with no locks it cannot, but
// then nobody can lock the file either.
func share(file *os.File) {
	for range lockPatience / lockPoll {
		if unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB) != unix.EWOULDBLOCK {
			return
		}
		time.Sleep(lockPoll)
	}
}

// lockAlone reports whether nobody shares a file, and keeps it so until it is closed.
func lockAlone(file *os.File) bool {
	return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil
}

func removeLocked(file *os.File) { _ = os.Remove(file.Name()) }
