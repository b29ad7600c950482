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

// manuals are today's README and guide, and each release's, whose readers' programs
// must keep working. Those of a release are exact copies, and are never edited.
var manuals = []struct{ name, readme, guide string }{
	{"today", "../../README.md", "../library.md"},
	{"0.2", "testdata/release-0.2/README.txt", "testdata/release-0.2/library.txt"},
}

// root is the top of the repository.
const root = "../.."

func read(path string) string { return string(must(os.ReadFile(path))) }

func TestTheGuidesGameBuildsOutsideTheModuleAndPlaysOnline(t *testing.T) {
	t.Parallel()
	for _, manual := range manuals {
		t.Run(manual.name, func(t *testing.T) {
			t.Parallel()
			play(t, build(t, read(manual.guide)))
		})
	}
}

// build makes a module of the guide's files, runs its test, and returns its program.
func build(t *testing.T, guide string) string {
	dir := t.TempDir()
	blocks := wholeFile.FindAllStringSubmatch(guide, -1)
	if all := strings.Count(guide, "```go\n"); len(blocks) != all || all == 0 {
		t.Fatalf("%d of the guide's %d blocks of Go are whole files", len(blocks), all)
	}
	// With our sums, no checksum database is asked.
	files := map[string]string{"go.sum": read("../../go.sum")}
	for _, block := range blocks {
		files[block[1]] = block[2]
	}
	for name, text := range files {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	goCommand(t, dir, "mod", "init", "example.org/paint")
	goCommand(t, dir, "mod", "edit", "-replace", "github.com/backtrack-game/backtrack="+must(filepath.Abs(root)))
	goCommand(t, dir, "build", "-mod=mod", "-o", "paint.exe")
	goCommand(t, dir, "test")
	return filepath.Join(dir, "paint.exe")
}

func play(t *testing.T, paint string) {
	host := start(t, paint, "-bind", "127.0.0.1")
	guest := start(t, paint, "-bind", "127.0.0.1", host.await("joins with: "))
	if a, b := host.await("finished on hash "), guest.await("finished on hash "); a != b {
		t.Errorf("the hashes are %s and %s", a, b)
	}
	host.finish()
	guest.finish()
}
