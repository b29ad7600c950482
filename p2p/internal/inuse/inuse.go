// Package inuse lets processes that share a folder tidy it. It must never remove
// a file that some process has open through it, nor any but the very file that
// its caller has examined.
package inuse

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// ErrHeld is how a browser's file system refuses a file that another tab has open.
var ErrHeld error = syscall.EBUSY

var (
	errNotRegular = errors.New("not a regular file")
	errRemoved    = errors.New("removed while it was being opened")
)

// Open is [os.OpenFile] for a regular file, which [RemoveIf] then leaves alone
// until it is closed or its process ends.
func Open(path string, flag int, perm fs.FileMode) (*os.File, error) {
	// To open a FIFO would be to wait for its other end.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && flag&os.O_EXCL == 0 {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	file, err := os.OpenFile(path, flag, perm)
	if err != nil {
		return nil, err
	}
	share(file)
	if !names(os.Stat, path, file) {
		return nil, errors.Join(&fs.PathError{Op: "open", Path: path, Err: errRemoved}, file.Close())
	}
	return file, nil
}

// RemoveIf removes the file at path if it is not in use and unwanted says so of
// it. A link, and a file that is read-only, are always left. It is housekeeping:
// a file that cannot be proved unwanted stays, and there is no error.
func RemoveIf(path string, unwanted func(*os.File, fs.FileInfo) bool) {
	const ownerMayWrite = 0o200
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&ownerMayWrite == 0 {
		return
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }() // nothing was written
	if !lockAlone(file) {
		return
	}
	// Until the lock, another process could still change it.
	if info, err = file.Stat(); err != nil || !unwanted(file, info) {
		return
	}
	if names(os.Lstat, path, file) {
		removeLocked(file)
	}
}

// names reports whether path still leads to file.
func names(stat func(string) (fs.FileInfo, error), path string, file *os.File) bool {
	named, namedErr := stat(path)
	opened, openedErr := file.Stat()
	return namedErr == nil && openedErr == nil && os.SameFile(named, opened)
}
