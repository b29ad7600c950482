//go:build !unix || aix

package inuse

import "os"

// Windows needs no lock: it refuses to remove a file that any process has open.

func share(*os.File) {}

func claim(*os.File) bool { return true }

func removeClaimed(file *os.File) {
	if file.Close() == nil {
		_ = os.Remove(file.Name())
	}
}
