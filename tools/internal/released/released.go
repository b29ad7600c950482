// Package released gives tests the last release, from the repository's own
// history, so that they can hold today's code to it. It must never change the
// work tree.
package released

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Commit is the last release.
const Commit = "d438edf"

// Today returns the top of the source that is being tested.
func Today(t *testing.T) string {
	t.Helper()
	return strings.TrimSpace(string(Go(t, ".", "list", "-m", "-f", "{{.Dir}}")))
}

// Source unpacks the release into a temporary folder. It skips the test where
// there is no history, as in a shallow clone or an unpacked archive.
func Source(t *testing.T) string {
	t.Helper()
	packed, err := exec.CommandContext(t.Context(), "git", "-C", Today(t), "archive", Commit).Output()
	if err != nil {
		t.Skipf("the release cannot be built: this checkout has no commit %s, or git is missing", Commit)
	}
	dir := t.TempDir()
	if err := unpack(tar.NewReader(bytes.NewReader(packed)), dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func unpack(archive *tar.Reader, dir string) error {
	for {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if entry.Typeflag != tar.TypeReg {
			continue
		}
		path := filepath.Join(dir, entry.Name)
		content, err := io.ReadAll(archive)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
}

// Programs are the paths of one build's two programs.
type Programs struct{ Game, Relay string }

// Build builds the programs of a source, with no window.
func Build(t *testing.T, source string) Programs {
	t.Helper()
	dir := t.TempDir()
	built := Programs{Game: filepath.Join(dir, "game.exe"), Relay: filepath.Join(dir, "relay.exe")}
	Go(t, source, "build", "-buildvcs=false", "-o", built.Game, "./tools/backtrack")
	Go(t, source, "build", "-buildvcs=false", "-o", built.Relay, "./tools/backtrack-relay")
	return built
}

// Go runs the go command in dir, with cgo off so that it needs no SDL, and returns what it prints.
func Go(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	var complaint bytes.Buffer
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), "CGO_ENABLED=0"), &complaint
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &complaint)
	}
	return output
}
