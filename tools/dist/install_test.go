//go:build linux

package dist

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// run runs a command in dir to its end, and returns all that it printed.
func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	output, err := try(t, dir, command...)
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, output)
	}
	return output
}

func try(t *testing.T, dir string, command ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeScript makes a program of some lines of shell.
func writeScript(t *testing.T, path, lines string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte("#!/bin/sh\nset -e\n"+lines+"\n"), 0o755))
}

// bareMachine returns a clone with only what make needs, and the start of a command
// whose PATH has the usual tools but no Go, compiler or sudo, and a package manager that only leaves a mark.
func bareMachine(t *testing.T) (clone string, env []string) {
	clone, tools := t.TempDir(), t.TempDir()
	run(t, "../..", "cp", "-R", "--parents", "Makefile", "tools/make", "tools/dist/share", clone)
	for tool := range strings.FieldsSeq("make bash env id dirname find mkdir install sed grep rm") {
		path, err := exec.LookPath(tool)
		if err != nil {
			t.Skipf("this machine has no %s", tool)
		}
		must(t, os.Symlink(path, filepath.Join(tools, tool)))
	}
	writeScript(t, filepath.Join(tools, "apt-get"), ": >called")
	return clone, []string{"env", "-i", "PATH=" + tools}
}

func TestInstallingNeedsNoGoOnceTheProgramsAreBuilt(t *testing.T) {
	clone, env := bareMachine(t)
	stage := t.TempDir()
	where := []string{"DESTDIR=" + stage, "PREFIX=/opt/100% fun"}
	makeTarget := func(target string) (string, error) {
		return try(t, clone, append(append(env, "make", target), where...)...)
	}
	if said, err := makeTarget("install"); err == nil || !strings.Contains(said, "make build first") {
		t.Errorf("with nothing built: %v, %s", err, said)
	}

	writeScript(t, filepath.Join(clone, "bin/backtrack"), "")
	writeScript(t, filepath.Join(clone, "bin/backtrack-relay"), "")
	if said, err := makeTarget("install"); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	entry, err := os.ReadFile(filepath.Join(stage, "opt/100% fun/share/applications/backtrack.desktop"))
	if err != nil || !strings.HasSuffix(string(entry), "\nExec=\"/opt/100%% fun/bin/backtrack\"\n") {
		t.Errorf("the desktop entry: %v\n%s", err, entry)
	}
	const programsEntryIconAndCompletions = 2 + 1 + 1 + 3
	if files := filesIn(t, stage); len(files) != programsEntryIconAndCompletions {
		t.Errorf("installed %q", files)
	}
	if said, err := makeTarget("uninstall"); err != nil || len(filesIn(t, stage)) > 0 {
		t.Errorf("%v, %s; left %q", err, said, filesIn(t, stage))
	}
}

func filesIn(t *testing.T, dir string) (files []string) {
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	return files
}

func TestOneVariableForbidsInstallingPackages(t *testing.T) {
	clone, env := bareMachine(t)
	said, err := try(t, clone, append(env, "NO_INSTALL=1", "tools/make/need.sh", "sdl")...)
	if err == nil || !strings.Contains(said, "NO_INSTALL is set") || !strings.Contains(said, "libsdl2-dev") {
		t.Errorf("%v, %s", err, said)
	}
	if _, err := os.Stat(filepath.Join(clone, "called")); err == nil {
		t.Error("the package manager was run")
	}
}
