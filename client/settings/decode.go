package settings

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/xrash/smetrics"

	"github.com/backtrack-game/backtrack/internal/plain"
)

// decode reads a file's text, in one pass. Its error names the line at fault.
//
// It takes each value from the TOML parser, and not from the decoder above that,
// whose time grows with the square of the number of keys.
func decode(text string) (Settings, []unknownKey, error) {
	doc, err := outline(clean(text))
	if err != nil {
		return Settings{}, nil, err
	}
	s := releasedDefault()
	targets, given := fieldsOf("", reflect.ValueOf(&s).Elem()), map[string]bool{}
	targets["relay"] = (*relayText)(&s.Relay)
	var unknown []unknownKey
	for _, e := range doc.entries {
		target, known := targets[strings.ToLower(e.name)]
		switch {
		case !known:
			key := unknownKey{e.line, e.name}
			if meant, ok := doc.slipFor(strings.ToLower(e.name)); ok {
				return Settings{}, nil, fmt.Errorf("%v; perhaps you mean %s", key, meant)
			}
			unknown = append(unknown, key)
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

const (
	// A string that is never closed counts too, or each quote in it would start another search for its end.
	stringPattern  = `"""(?s:.*?)(?:"""|$)|'''(?s:.*?)(?:'''|$)|"(?:\\.|[^"\\\r\n])*"?|'[^'\r\n]*'?`
	commentPattern = `#[^\r\n\x{85}\p{Zl}\p{Zp}\x1a]*`
)

// token matches what clean must leave as it is, or else one character.
var token = regexp.MustCompile(stringPattern + `|` + commentPattern + `|\r\n|[^ -~]`)

// clean turns the odd spaces and line ends that web pages and old editors leave
// into those that TOML knows. Every byte keeps its place, so that what is found in
// the clean text can be changed in the original.
func clean(text string) string {
	const dosEndOfFile = '\x1a'
	return token.ReplaceAllStringFunc(text, func(found string) string {
		switch r, size := utf8.DecodeRuneInString(found); {
		case size < len(found):
			return found
		case r == '\r', r == '\u0085', unicode.In(r, unicode.Zl, unicode.Zp):
			return strings.Repeat(" ", size-1) + "\n"
		case r == dosEndOfFile, unicode.In(r, unicode.Zs, unicode.Cf):
			return strings.Repeat(" ", size)
		}
		return found
	})
}

// An unknownKey may be a later version's.
type unknownKey struct {
	line int
	name string
}

func (k unknownKey) String() string {
	return fmt.Sprintf("line %d: there is no setting called %s", k.line, plain.Quote(k.name))
}

var settingNames = keyNames("", reflect.TypeFor[Settings]())

// slipFor returns a setting that d lacks, if typed is its name with a letter wrong,
// two swapped, or up to two lost or added.
func (d *document) slipFor(typed string) (meant string, ok bool) {
	const added, lost, wrong, most = 1, 1, 2, 2
	if _, isValue := d.values[typed]; !isValue {
		return "", false
	}
	for _, known := range settingNames {
		if _, isSet := d.values[known]; !isSet && smetrics.WagnerFischer(typed, known, added, lost, wrong) <= most {
			return known, true
		}
	}
	return "", false
}

// namedByte is how the parser names a character: by its first byte alone.
var namedByte = regexp.MustCompile(`U\+00[89A-F][0-9A-F]( '.')?`)

// explain words the fault that has stopped a parser, with its line.
func explain(parser *unstable.Parser) error {
	broken, ok := errors.AsType[*unstable.ParserError](parser.Error())
	if !ok {
		return parser.Error()
	}
	at := parser.Shape(parser.Range(broken.Highlight)).Start
	return fmt.Errorf("line %d: %s", at.Line, plain.Line(withTypedCharacter(broken.Message, string(parser.Data()[at.Offset:]))))
}

// withTypedCharacter mends a cause that names a byte, given the text from the fault on.
func withTypedCharacter(cause, fromFault string) string {
	if !namedByte.MatchString(cause) {
		return cause
	}
	typed, size := utf8.DecodeRuneInString(strings.TrimPrefix(fromFault, `\`))
	if typed == utf8.RuneError && size == 1 {
		return "this is not UTF-8; save the file as UTF-8"
	}
	cause = namedByte.ReplaceAllLiteralString(cause, fmt.Sprintf("%#U", typed))
	if unicode.Is(unicode.Quotation_Mark, typed) {
		cause += `; use straight quotes, ' or "`
	}
	return cause
}
