package sim_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheSimulationHasNoMapsGoroutinesOrFloats(t *testing.T) {
	for _, pattern := range []string{"*.go", "fixed/*.go", "maze/*.go", "internal/flat/*.go", "classic/*.go", "duel/*.go", "duel/duelbot/*.go"} {
		names, err := filepath.Glob(pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("no source matches %s (%v)", pattern, err)
		}
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			positions := token.NewFileSet()
			file, err := parser.ParseFile(positions, name, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				if isNondeterministic(node) {
					t.Errorf("%v: this can differ between runs or CPUs", positions.Position(node.Pos()))
				}
			}
		}
	}
}

func isNondeterministic(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.MapType, *ast.GoStmt, *ast.ChanType, *ast.SelectStmt:
		return true
	case *ast.BasicLit:
		return node.Kind == token.FLOAT
	case *ast.Ident:
		return node.Name == "float32" || node.Name == "float64"
	}
	return false
}
