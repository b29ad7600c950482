package api

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/tools/internal/listing"
)

const module = "github.com/backtrack-game/backtrack/"

func TestTheExportedAPIKeepsItsPromises(t *testing.T) {
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", module+"sim/...", module+"p2p/...", module+"client/...")
	// The window's stand-in has the window's API, and needs no SDL.
	list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(output)) {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		exports[path] = file
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var offered []string
	for path := range exports {
		if strings.HasPrefix(path, module) && !strings.Contains(path, "/internal") {
			pkg, err := imports.Import(path)
			if err != nil {
				t.Fatal(err)
			}
			offered = append(offered, describe(pkg)...)
		}
	}
	listing.Check(t, "testdata/api.txt", offered)
}

func TestARemovedEntryIsNoticed(t *testing.T) {
	if gone := listing.Missing([]string{"p2p: func Host", "p2p: func Join"}, []string{"p2p: func Join", "p2p: func New"}); !slices.Equal(gone, []string{"p2p: func Host"}) {
		t.Error(gone)
	}
}

// describer writes one line for each thing that a caller of a package can depend on.
type describer struct {
	pkg   *types.Package
	lines []string
}

func describe(pkg *types.Package) []string {
	d := describer{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name); object := object.(type) {
		case *types.Const:
			d.add(object, "const %s %s", name, d.text(object.Type()))
		case *types.Var:
			d.add(object, "var %s %s", name, d.text(object.Type()))
		case *types.Func:
			d.add(object, "func %s%s", name, d.signature(object.Signature()))
		case *types.TypeName:
			if object.Exported() {
				d.describeType(object)
			}
		}
	}
	return d.lines
}

func (d *describer) add(object types.Object, format string, args ...any) {
	if object.Exported() {
		d.lines = append(d.lines, strings.TrimPrefix(d.pkg.Path(), module)+": "+fmt.Sprintf(format, args...))
	}
}

func (d *describer) describeType(object *types.TypeName) {
	name := object.Name()
	named, ok := object.Type().(*types.Named)
	if !ok {
		d.add(object, "type %s = %s", name, d.text(types.Unalias(object.Type())))
		return
	}
	declared := name + d.parameters(named.TypeParams())
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		d.add(object, "type %s struct", declared)
		for field := range underlying.Fields() {
			d.add(field, "field %s.%s %s", name, field.Name(), d.text(field.Type()))
		}
	case *types.Interface:
		// One line, because a method that is added breaks those who implement it.
		var methods []string
		for method := range underlying.Methods() {
			methods = append(methods, method.Name()+d.signature(method.Signature()))
		}
		for embedded := range underlying.EmbeddedTypes() {
			methods = append(methods, d.text(embedded))
		}
		d.add(object, "type %s interface { %s }", declared, strings.Join(methods, "; "))
		return
	default:
		d.add(object, "type %s %s", declared, d.text(underlying))
	}
	for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		receiver := "*" + name
		if types.NewMethodSet(named).Lookup(d.pkg, method.Obj().Name()) != nil {
			receiver = name
		}
		d.add(method.Obj(), "method (%s) %s%s", receiver, method.Obj().Name(), d.signature(method.Obj().(*types.Func).Signature()))
	}
}

// text writes a type. A function's parameter names are left out, since no caller depends on them.
func (d *describer) text(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		return "func" + d.signature(signature)
	}
	return types.TypeString(t, func(other *types.Package) string {
		if other == d.pkg {
			return ""
		}
		return other.Name()
	})
}

func (d *describer) signature(s *types.Signature) string {
	tuple := func(vars *types.Tuple) string {
		var list []string
		for v := range vars.Variables() {
			list = append(list, d.text(v.Type()))
		}
		return strings.Join(list, ", ")
	}
	text := d.parameters(s.TypeParams()) + "(" + tuple(s.Params())
	if s.Variadic() {
		text += "..."
	}
	if s.Results().Len() == 0 {
		return text + ")"
	}
	return text + ") (" + tuple(s.Results()) + ")"
}

func (d *describer) parameters(list *types.TypeParamList) string {
	var params []string
	for param := range list.TypeParams() {
		params = append(params, param.Obj().Name()+" "+d.text(param.Constraint()))
	}
	if params == nil {
		return ""
	}
	return "[" + strings.Join(params, ", ") + "]"
}
