//go:build !unix || aix

package inuse

import "os"

// Windows needs no lock, and nor does a browser: each refuses to remove a file that any process has open.

func share(*os.File) {}

func lockAlone(*os.File) bool { return true }

func removeLocked(file *os.File) {
	if file.Close() == nil {
		_ = os.Remove(file.Name())
	}
}
