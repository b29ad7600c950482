package settings

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/xrash/smetrics"

	"github.com/backtrack-game/backtrack/internal/plain"
)

// decode reads a file's text. Its error names the line at fault.
func decode(text string) (Settings, []unknownKey, error) {
	text = clean(text)
	s, err := decodeClean(text)
	var unknown []unknownKey
	if missing, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		unknown, err = unknownKeys(missing, text)
	} else if err != nil {
		err = explain(text, err)
	}
	s.Name = plain.Name(s.Name, "")
	return s, unknown, err
}

func decodeClean(text string) (Settings, error) {
	s := releasedDefault()
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(s.targets())
	s.BindMissing()
	return s, err
}

// asText has the decoder hand over a number as it was written. Left alone, it
// would store volume = 500 or fire = 1 unchecked.
type asText struct{ encoding.TextUnmarshaler }

// targets returns what the decoder fills in: the fields of s, by their names in
// the file.
func (s *Settings) targets() any {
	type keys struct{ Up, Down, Left, Right, Fire, Lock, Dash, Backtrack asText }
	keysOf := func(k *Keys) keys {
		return keys{
			asText{&k.Up}, asText{&k.Down}, asText{&k.Left}, asText{&k.Right}, asText{&k.Fire}, asText{&k.Lock},
			asText{&k.Dash}, asText{&k.Backtrack},
		}
	}
	return &struct {
		Name                 *string
		Shake, Fullscreen    *bool
		Relay, Volume, Delay asText
		Player1, Player2     keys
		LowLatency           *bool `toml:"low_latency"`
	}{
		&s.Name, &s.Shake, &s.Fullscreen,
		asText{(*relayText)(&s.Relay)}, asText{&s.Volume}, asText{&s.Delay}, keysOf(&s.Player1), keysOf(&s.Player2),
		&s.LowLatency,
	}
}

const (
	stringPattern  = `"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\r\n])*"|'[^'\r\n]*'`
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
	return fmt.Sprintf("line %d: there is no setting called %q", k.line, k.name)
}

// unknownKeys fails on one that is a slip of the finger for a setting that text lacks.
func unknownKeys(missing *toml.StrictMissingError, text string) ([]unknownKey, error) {
	var unknown []unknownKey
	doc := outline(text)
	for _, e := range missing.Errors {
		line, _ := e.Position()
		key := unknownKey{line, strings.Join(e.Key(), ".")}
		if meant, ok := doc.slipFor(strings.ToLower(key.name)); ok {
			return nil, fmt.Errorf("%v; perhaps you mean %s", key, meant)
		}
		unknown = append(unknown, key)
	}
	return unknown, nil
}

// slipFor returns a setting that d lacks, if typed is its name with a letter wrong,
// two swapped, or up to two lost or added.
func (d *document) slipFor(typed string) (meant string, ok bool) {
	const added, lost, wrong, most = 1, 1, 2, 2
	if _, isValue := d.values[typed]; !isValue {
		return "", false
	}
	for _, known := range keyNames("", reflect.TypeFor[Settings]()) {
		if _, isSet := d.values[known]; !isSet && smetrics.WagnerFischer(typed, known, added, lost, wrong) <= most {
			return known, true
		}
	}
	return "", false
}

// namedByte is how the decoder names a character: by its first byte alone.
var namedByte = regexp.MustCompile(`U\+00[89A-F][0-9A-F]( '.')?`)

// explain finds the line at fault when decoding text gave err, and words the cause.
func explain(text string, err error) error {
	lines := strings.SplitAfter(text, "\n")
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := broken.Position()
		if line <= len(lines) && column <= len(lines[line-1]) {
			cause = withTypedCharacter(cause, lines[line-1][column-1:])
		}
		return fmt.Errorf("line %d: %s", line, plain.Line(cause))
	}
	// The decoder gives no place for a number that was refused. It is on the
	// last line of the shortest start of the file that fails in the same way.
	line := sort.Search(len(lines), func(n int) bool {
		_, again := decodeClean(strings.Join(lines[:n], ""))
		return again != nil && again.Error() == err.Error()
	})
	return fmt.Errorf("line %d: %s", line, plain.Line(cause))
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
