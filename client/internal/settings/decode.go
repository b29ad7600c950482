package settings

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/backtrack-game/backtrack/p2p/plain"
)

// decode reads a file's text, in one pass. Its error names the line at fault.
//
// It takes each value from the TOML parser, and not from the decoder above that,
// whose time grows with the square of the number of keys.
func decode(text string) (Settings, []unknownKey, error) {
	doc, err := outline(text)
	if err != nil {
		return Settings{}, nil, err
	}
	s := withoutDuelKeys()
	targets, given := fieldsOf("", reflect.ValueOf(&s).Elem()), map[string]bool{}
	targets["relay"], targets["page"] = address{&s.Relay, CheckRelay}, address{&s.Page, CheckPage}
	var unknown []unknownKey
	for _, e := range doc.entries {
		target, known := targets[strings.ToLower(e.name)]
		switch {
		case !known:
			unknown = append(unknown, unknownKey{e.line, e.name})
		case given[e.name]:
			err = fmt.Errorf("%s is set twice", e.name)
		default:
			given[e.name], err = true, e.store(target)
		}
		if err != nil {
			return Settings{}, nil, fmt.Errorf("line %d: %s", e.line, plain.Line(err.Error()))
		}
	}
	s.BindMissing()
	s.Name = plain.Name(s.Name, "")
	return s, unknown, nil
}

// fieldsOf returns a pointer to each setting and table within a table, by its dotted name.
func fieldsOf(name string, table reflect.Value) map[string]any {
	pointers := map[string]any{}
	for field, value := range table.Fields() {
		name := dotted(name, nameInFile(field))
		pointers[name] = value.Addr().Interface()
		if value.Kind() == reflect.Struct {
			maps.Copy(pointers, fieldsOf(name, value))
		}
	}
	return pointers
}

// store puts an entry's value where target points, if it is of the kind that belongs there.
func (e entry) store(target any) error {
	switch target := target.(type) {
	case *string:
		if e.kind != unstable.String {
			return fmt.Errorf("%s must be text, in quotes", e.name)
		}
		*target = e.value
	case *bool:
		if e.kind != unstable.Bool {
			return fmt.Errorf("%s must be true or false, with no quotes", e.name)
		}
		*target = e.value == "true"
	case encoding.TextUnmarshaler:
		if slices.Contains([]unstable.Kind{unstable.Array, unstable.InlineTable, unstable.Table, unstable.ArrayTable}, e.kind) {
			return fmt.Errorf("%s must be a single value", e.name)
		}
		return target.UnmarshalText([]byte(e.value))
	default:
		return fmt.Errorf("%s must be a table of keys, headed [%[1]s]", e.name)
	}
	return nil
}

// An unknownKey may be a slip, or a later version's.
type unknownKey struct {
	line int
	name string
}

func (k unknownKey) String() string {
	return fmt.Sprintf("line %d: there is no setting called %s", k.line, plain.Quote(k.name))
}

var settingNames = keyNames("", reflect.TypeFor[Settings]())

// explain words the fault that has stopped a parser, with its line.
func explain(parser *unstable.Parser) error {
	broken, ok := errors.AsType[*unstable.ParserError](parser.Error())
	if !ok {
		return parser.Error()
	}
	at := parser.Shape(parser.Range(broken.Highlight)).Start
	cause := broken.Message
	// The parser names a character by its first byte alone.
	switch found, _ := utf8.DecodeRune(parser.Data()[at.Offset:]); {
	case at.Offset == len(parser.Data()):
	case found == 0, found == utf8.RuneError:
		cause = "this is not UTF-8; save the file as UTF-8"
	case found == '\r':
		cause = "this line ends in a carriage return alone; save the file with Unix or Windows line ends"
	case found >= utf8.RuneSelf:
		cause = fmt.Sprintf("%#U cannot stand here; type plain spaces, digits and straight quotes", found)
	}
	return fmt.Errorf("line %d: %s", at.Line, plain.Line(cause))
}
