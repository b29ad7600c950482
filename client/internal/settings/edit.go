package settings

import (
	"cmp"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A change is a setting's new value, under its dotted name, such as player1.fire.
type change struct {
	name  string
	value reflect.Value
}

func dotted(table, key string) string { return strings.TrimPrefix(table+"."+key, ".") }

func nameInFile(field reflect.StructField) string { return field.Tag.Get("toml") }

// keyNames lists the dotted names of the settings in a table.
func keyNames(table string, fields reflect.Type) (names []string) {
	if fields.Kind() != reflect.Struct {
		return []string{table}
	}
	for field := range fields.Fields() {
		names = append(names, keyNames(dotted(table, nameInFile(field)), field.Type)...)
	}
	return names
}

// changes lists the settings that differ between two copies of a table.
func changes(table string, before, after reflect.Value) (list []change) {
	if before.Equal(after) {
		return nil
	}
	if after.Kind() != reflect.Struct {
		return []change{{table, after}}
	}
	for i := range after.NumField() {
		name := dotted(table, nameInFile(after.Type().Field(i)))
		list = append(list, changes(name, before.Field(i), after.Field(i))...)
	}
	return list
}

// apply returns text with this one value replaced or added, and every other byte as it was.
func (c change) apply(text string) (string, error) {
	line, err := toml.Marshal(map[string]any{"key": c.value.Interface()})
	if err != nil {
		return "", err
	}
	value := strings.TrimSpace(strings.TrimPrefix(string(line), "key = "))
	doc, err := outline(text)
	if err != nil {
		return "", err
	}
	if old, ok := doc.values[c.name]; ok {
		return text[:old.start] + value + text[old.end:], nil
	}

	table, key, inTable := strings.Cut(c.name, ".")
	if !inTable {
		return insertLine(text, doc.topEnd, c.name+" = "+value), nil
	}
	if header, ok := doc.headerEnds[table]; ok {
		return insertLine(text, header, key+" = "+value), nil
	}
	if inside, ok := doc.inlineStarts[table]; ok {
		entry := " " + key + " = " + value
		if empty := strings.HasPrefix(strings.TrimSpace(text[inside:]), "}"); !empty {
			entry += ","
		}
		return text[:inside] + entry + text[inside:], nil
	}
	if doc.dottedTables[table] {
		return insertLine(text, doc.topEnd, c.name+" = "+value), nil
	}
	text = insertLine(text, len(text), "["+table+"]")
	return insertLine(text, len(text), key+" = "+value), nil
}

var lineEnd = regexp.MustCompile(`\r?\n`)

// insertLine adds a line at an offset where one starts or the text ends, with the text's own line end.
func insertLine(text string, at int, line string) string {
	newline := cmp.Or(lineEnd.FindString(text), "\n")
	if atLineStart := at == 0 || text[at-1] == '\n'; !atLineStart {
		line = newline + line
	}
	return text[:at] + line + newline + text[at:]
}
