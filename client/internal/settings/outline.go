package settings

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A document says what a file's text holds, and where, in bytes. The names in
// its maps are in lower case, since a file may use any.
type document struct {
	// entries are the keys in order, and the tables that are none of ours, less what is in those.
	entries []entry
	values  map[string]span
	// topEnd is after the last line that sets a key outside any table.
	topEnd int
	// A table is opened by a [header], by an { inline } table, or by dotted keys.
	headerEnds, inlineStarts map[string]int
	dottedTables             map[string]bool

	lineEnds []int // where each \n is
}

// An entry is a key and its value, or a table's header.
type entry struct {
	line  int
	name  string // dotted, and as it was typed
	kind  unstable.Kind
	value string // less any quotes and escapes
}

type span struct{ start, end int }

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

// outline maps text, or says where it stops being TOML.
func outline(text string) (*document, error) {
	doc := &document{values: map[string]span{}, headerEnds: map[string]int{}, inlineStarts: map[string]int{}, dottedTables: map[string]bool{}}
	for at, char := range []byte(text) {
		if char == '\n' {
			doc.lineEnds = append(doc.lineEnds, at)
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	table, inForeignTable := "", false
	for parser.NextExpression() {
		node := parser.Expression()
		name, nameEnd := nameOf(node)
		switch {
		case node.Kind == unstable.Table && isTable(name):
			table, inForeignTable = name, false
			doc.headerEnds[strings.ToLower(name)] = nextLine(text, nameEnd)
		case node.Kind != unstable.KeyValue:
			inForeignTable = true
			doc.entries = append(doc.entries, entry{line: doc.lineOf(nameEnd), name: name, kind: node.Kind})
		case inForeignTable:
		case table == "":
			doc.add(table, node)
			parent, _, _ := strings.Cut(strings.ToLower(name), ".")
			doc.topEnd, doc.dottedTables[parent] = nextLine(text, spanOf(node).end), true
		default:
			doc.add(table, node)
		}
	}
	return doc, explain(&parser)
}

// isTable reports whether some setting is in a table of this name.
func isTable(name string) bool {
	prefix := strings.ToLower(name) + "."
	return slices.ContainsFunc(settingNames, func(setting string) bool { return strings.HasPrefix(setting, prefix) })
}

// add takes in a key of a table, with its value.
func (d *document) add(table string, pair *unstable.Node) {
	key, keyEnd := nameOf(pair)
	name, value := dotted(table, key), pair.Value()
	if value.Kind != unstable.InlineTable || !isTable(name) {
		d.entries = append(d.entries, entry{d.lineOf(keyEnd), name, value.Kind, string(value.Data)})
		d.values[strings.ToLower(name)] = spanOf(value)
		return
	}
	d.inlineStarts[strings.ToLower(name)] = spanOf(value).start + len("{")
	for pairs := value.Children(); pairs.Next(); {
		d.add(name, pairs.Node())
	}
}

func (d *document) lineOf(offset int) int {
	before, _ := slices.BinarySearch(d.lineEnds, offset)
	return before + 1
}

// nameOf returns the dotted name of a key or a header, and where it ends.
func nameOf(node *unstable.Node) (name string, end int) {
	var parts []string
	for key := node.Key(); key.Next(); {
		parts, end = append(parts, string(key.Node().Data)), spanOf(key.Node()).end
	}
	return strings.Join(parts, "."), end
}

func nextLine(text string, offset int) int {
	if n := strings.IndexByte(text[offset:], '\n'); n >= 0 {
		return offset + n + 1
	}
	return len(text)
}
