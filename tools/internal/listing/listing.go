// Package listing holds a program to what it has promised. A listing is a
// checked-in file with one promise to a line; a test compares it with what the
// program offers today. Updating a listing only ever adds lines.
package listing

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

var record = flag.Bool("record", false, "add new entries to the checked-in listings")

// Check fails for each line of the file at path that offered lacks, and for
// each entry of offered that the file lacks, unless the test runs with -record.
func Check(t *testing.T, path string, offered []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, entry := range Missing(promised, offered) {
		t.Errorf("a released promise is broken; this is gone or changed: %s", entry)
	}
	added := Missing(offered, promised)
	if *record {
		all := slices.Compact(slices.Sorted(slices.Values(append(promised, added...))))
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, entry := range added {
		t.Errorf("this is new; to promise it for good, run `make promises`: %s", entry)
	}
}

// Missing returns the entries of want that have lacks.
func Missing(want, have []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(entry string) bool { return slices.Contains(have, entry) })
}

// CommandLine lists an app's commands, flags and variables.
func CommandLine(app *cli.App) []string {
	entries := flags(app.Name, app.Flags)
	for _, command := range app.Commands {
		name := app.Name + " " + command.Name
		entries = append(append(entries, name), flags(name, command.Flags)...)
	}
	return entries
}

func flags(command string, list []cli.Flag) (entries []string) {
	for _, f := range list {
		documented := f.(cli.DocGenerationFlag)
		for _, name := range f.Names() {
			entry := command + " --" + name
			if documented.TakesValue() {
				entry += " VALUE"
			}
			entries = append(entries, entry)
		}
		for _, variable := range documented.GetEnvVars() {
			entries = append(entries, command+" $"+variable)
		}
	}
	return entries
}
