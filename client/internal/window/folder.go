//go:build cgo && !nosdl

package window

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

var _ device.Desktop = (*Window)(nil)

// OpenFolder implements [device.Desktop].
func (*Window) OpenFolder(dir string) error {
	opener := cmp.Or(map[string]string{"windows": "explorer", "darwin": "open"}[runtime.GOOS], "xdg-open")
	manager := exec.Command(opener, dir)
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = manager.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot open %s: %w", dir, err)
	}
	go func() { _ = manager.Wait() }() // Explorer reports a failure even when it has done it
	return nil
}
