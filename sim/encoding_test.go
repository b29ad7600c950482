package sim_test

import (
	"bytes"
	"encoding/binary"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
)

// eachNumber visits every number in a value, and fails on any type that is not
// flat or not the same size everywhere.
func eachNumber(t *testing.T, v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			eachNumber(t, v.Field(i), visit)
		}
	case reflect.Array:
		for i := range v.Len() {
			eachNumber(t, v.Index(i), visit)
		}
	case reflect.Bool, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		visit(v)
	default:
		t.Fatalf("the state holds a %v; use a sized integer, or arrays and structs of them", v.Type())
	}
}

func TestEveryFieldIsEncodedHashedAndNamed(t *testing.T) {
	if size := binary.Size(sim.State{}); size != sim.StateSize {
		t.Fatalf("the fields take %d bytes and the state %d: reorder or widen them to leave no padding", size, sim.StateSize)
	}
	s, names := *fight(t, sim.Classic), map[string]bool{}
	eachNumber(t, reflect.ValueOf(&s).Elem(), func(number reflect.Value) {
		before := s
		switch {
		case number.CanInt():
			number.SetInt(number.Int() ^ 1)
		case number.CanUint():
			number.SetUint(number.Uint() ^ 1)
		default:
			number.SetBool(!number.Bool())
		}
		old, now := before.Fields()[len(names)], s.Fields()[len(names)]
		if old == now || names[now.Name] {
			t.Fatalf("field %d has no name and value of its own: %v", len(names), now)
		}
		names[now.Name] = true
		want, err := binary.Append(nil, binary.LittleEndian, s)
		if err != nil || !bytes.Equal(sim.Game{}.Encode(nil, &s), want) || s.Hash() == before.Hash() {
			t.Errorf("%s is not encoded or not hashed (%v)", now.Name, err)
		}
	})
	for _, name := range []string{"tick", "round_winner", "rules.hp", "players[1].hp", "bullets[11].pos.x", "grid.rows[3]"} {
		if !names[name] {
			t.Errorf("no field is called %s", name)
		}
	}
}

func TestTheSimulationHasNoMapsGoroutinesOrFloats(t *testing.T) {
	for _, pattern := range []string{"*.go", "fixed/*.go", "maze/*.go", "internal/flat/*.go", "duel/*.go", "duel/duelbot/*.go"} {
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
