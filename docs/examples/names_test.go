package examples_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// removed are the names that a release's manual showed and that are gone, each
// with words from its upgrade step in the changelog.
var removed = map[string]string{
	"Evolver":     "`rollback.Evolver` is gone",
	"NewestRules": "`NewestRules` did",
}

func TestEveryGoNameInTheManualExistsOrHasAnUpgradeStep(t *testing.T) {
	t.Parallel()
	api, changelog := loadLibrary(t), read("../changelog.md")
	for _, manual := range manuals {
		names := api.mentionedIn(read(manual.readme) + read(manual.guide))
		if len(names) < 80 {
			t.Errorf("%s: only %d names were found: %v", manual.name, len(names), names)
		}
		for _, name := range names {
			step, gone := removed[name]
			excused := gone && manual.name != "today" && strings.Contains(changelog, step)
			if !api.has(name) && !excused {
				t.Errorf("%s: the manual shows %s, which does not exist and has no upgrade step", manual.name, name)
			}
		}
	}
}

// library is the packages that the manual shows, by name.
type library map[string]*types.Package

// loadLibrary reads what the compiler has already written about each package.
func loadLibrary(t *testing.T) library {
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}",
		"./p2p", "./p2p/rollback", "./p2p/record", "./p2p/referee", "./p2p/daemon", "./p2p/checker", "./p2p/p2ptest", "./sim/fixed")
	list.Dir, list.Stderr = root, t.Output()
	api := library{}
	for line := range strings.Lines(string(must(list.Output()))) {
		path, compiled, _ := strings.Cut(strings.TrimSpace(line), " ")
		open := func(string) (io.ReadCloser, error) { return os.Open(compiled) }
		pkg := must(importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path))
		api[pkg.Name()] = pkg
	}
	return api
}

var (
	// code matches a block of Go, another block, or code within a line.
	code = regexp.MustCompile("(?s)```go\n.*?```|```.*?```|`[^`]+`")
	// goName matches Name, Type.Member and variable.Member.
	goName = regexp.MustCompile(`\b(\w+\.)*[A-Z]\w*`)
	// othersColumns matches what GGPO and GGRS call a thing, in a row of the table that compares them with us.
	othersColumns = regexp.MustCompile(`(?m)^\|[^|]*\|[^|]*\|`)
	// variables are the manual's names for values of our types.
	variables = map[string]string{"seat": "p2p.Seat", "conn": "p2p.Conn"}
)

// mentionedIn returns the Go names in a page's code, sorted. It leaves a whole file to the compiler.
func (api library) mentionedIn(page string) (names []string) {
	page, comparison, _ := strings.Cut(page, "## Coming from GGPO or GGRS")
	page = wholeFile.ReplaceAllString(page, "") + othersColumns.ReplaceAllString(comparison, "")
	for _, text := range code.FindAllString(page, -1) {
		if isGo := strings.HasPrefix(text, "```go") || !strings.HasPrefix(text, "```"); !isGo {
			continue
		}
		for _, name := range goName.FindAllString(text, -1) {
			first, rest, _ := strings.Cut(name, ".")
			if of, ok := variables[first]; ok {
				names = append(names, of+"."+rest)
			} else if token.IsExported(first) || api[first] != nil {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// has reports whether name exists. One that names no package may be in any, and may be a member of any type.
func (api library) has(name string) bool {
	path := strings.Split(name, ".")
	if pkg := api[path[0]]; pkg != nil {
		return leadsOn(pkg.Scope().Lookup(path[1]), path[2:])
	}
	for _, pkg := range api {
		if leadsOn(pkg.Scope().Lookup(path[0]), path[1:]) {
			return true
		}
		for _, owner := range pkg.Scope().Names() {
			if token.IsExported(owner) && leadsOn(pkg.Scope().Lookup(owner), path) {
				return true
			}
		}
	}
	return false
}

// leadsOn reports whether object exists, and has this chain of fields and methods.
func leadsOn(object types.Object, members []string) bool {
	if object == nil || len(members) == 0 {
		return object != nil
	}
	member, _, _ := types.LookupFieldOrMethod(object.Type(), true, nil, members[0])
	return leadsOn(member, members[1:])
}
