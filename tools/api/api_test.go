package api

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"

	"github.com/backtrack-game/backtrack/tools/internal/released"
)

const module = "github.com/backtrack-game/backtrack"

func TestTheExportedAPIKeepsTheReleasesPromises(t *testing.T) {
	for _, change := range breaks(exported(t, released.Source(t)), exported(t, released.Today(t))) {
		t.Errorf("a released promise is broken: %s", change)
	}
}

func TestEachKindOfBreakIsNoticed(t *testing.T) {
	const before = "const Limit = 8; type Key struct{ N int }; func Host() {}"
	for today, want := range map[string]int{
		"const Limit = 8; type Key struct{ N, M int }; func Host() {}; func Dial() {}": 0,
		"const Limit = 8; type Key struct{ N int }":                                    1,
		"const Limit = 9; type Key struct{ N int }; func Host() {}":                    1,
		"const Limit = 8; type Key struct{ N int; m []int }; func Host() {}":           1,
	} {
		if got := breaks(compile(t, before), compile(t, today)); len(got) != want {
			t.Errorf("%s: want %d breaks, got %q", today, want, got)
		}
	}
}

func breaks(before, today *apidiff.Module) (messages []string) {
	for _, change := range apidiff.ModuleChanges(before, today).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

// exported loads the packages of a source that outsiders can import. With cgo
// off the window is its stand-in, which has the same API.
func exported(t *testing.T, source string) *apidiff.Module {
	listed := released.Go(t, source, "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./sim/...", "./p2p/...", "./client/...")
	files := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		files[path] = file
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	api := &apidiff.Module{Path: module}
	for path := range files {
		if !strings.HasPrefix(path, module) || strings.Contains(path, "/internal") {
			continue
		}
		pkg, err := imports.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		api.Packages = append(api.Packages, pkg)
	}
	if len(api.Packages) == 0 {
		t.Fatalf("%s has no packages", source)
	}
	return api
}

func compile(t *testing.T, declarations string) *apidiff.Module {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", "package p; "+declarations, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{}).Check(module+"/p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return &apidiff.Module{Path: module, Packages: []*types.Package{pkg}}
}
