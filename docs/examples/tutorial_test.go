// Package examples_test uses the library as its readers would: from another
// module, and as programs on real sockets.
package examples_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// wholeFile matches a block of Go in the guide. Its first line is its name.
var wholeFile = regexp.MustCompile("(?s)```go\n// (\\w+\\.go)\n(.*?)```")

func TestTheGuidesGameBuildsOutsideTheModuleAndPlaysOnline(t *testing.T) {
	t.Parallel()
	root, dir := must(filepath.Abs("../..")), t.TempDir()
	guide := string(must(os.ReadFile("../library.md")))
	blocks := wholeFile.FindAllStringSubmatch(guide, -1)
	if all := strings.Count(guide, "```go\n"); len(blocks) != all || all == 0 {
		t.Fatalf("%d of the guide's %d blocks of Go are whole files", len(blocks), all)
	}
	// With our sums, no checksum database is asked.
	files := map[string]string{"go.sum": string(must(os.ReadFile("../../go.sum")))}
	for _, block := range blocks {
		files[block[1]] = block[2]
	}
	for name, text := range files {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	goCommand(t, dir, "mod", "init", "example.org/paint")
	goCommand(t, dir, "mod", "edit", "-replace", "github.com/backtrack-game/backtrack="+root)
	goCommand(t, dir, "build", "-mod=mod", "-o", "paint.exe")
	goCommand(t, dir, "test")

	paint := filepath.Join(dir, "paint.exe")
	host := start(t, paint, "-bind", "127.0.0.1")
	guest := start(t, paint, "-bind", "127.0.0.1", host.await("joins with: "))
	if a, b := host.await("finished on hash "), guest.await("finished on hash "); a != b {
		t.Errorf("the hashes are %s and %s", a, b)
	}
	host.finish()
	guest.finish()
}
