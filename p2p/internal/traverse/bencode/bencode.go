// Package bencode reads and writes BitTorrent's encoding (BEP 3), as far as
// the DHT needs it. What it reads comes from strangers, so it must never
// allocate by a length that the data states, nor nest without bound.
package bencode

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
)

// maxDepth is twice what any message of the DHT has.
const maxDepth = 6

// Value is a String, an Int, a List or a Dict.
type Value interface{ appendTo(dst []byte) []byte }

// The four kinds of value.
type (
	// String is any bytes.
	String []byte
	// Int is a whole number.
	Int int64
	// List is values in order.
	List []Value
	// Dict is values by name.
	Dict map[string]Value
)

// Encode returns the one encoding that v has.
func Encode(v Value) []byte { return v.appendTo(nil) }

func (s String) appendTo(dst []byte) []byte {
	return append(append(strconv.AppendInt(dst, int64(len(s)), 10), ':'), s...)
}

func (i Int) appendTo(dst []byte) []byte {
	return append(strconv.AppendInt(append(dst, 'i'), int64(i), 10), 'e')
}

func (l List) appendTo(dst []byte) []byte {
	dst = append(dst, 'l')
	for _, v := range l {
		dst = v.appendTo(dst)
	}
	return append(dst, 'e')
}

func (d Dict) appendTo(dst []byte) []byte {
	dst = append(dst, 'd')
	for _, name := range slices.Sorted(maps.Keys(d)) {
		dst = d[name].appendTo(String(name).appendTo(dst))
	}
	return append(dst, 'e')
}

// Get returns the entry of that name, or the zero value if it is missing or of another kind.
func Get[V Value](d Dict, name string) V {
	v, _ := d[name].(V)
	return v
}

// Decode returns the dictionary that data starts with, or nil. Its strings point into data.
func Decode(data []byte) Dict {
	v, _ := decode(data, maxDepth)
	d, _ := v.(Dict)
	return d
}

// decode returns nil for anything that is malformed.
func decode(data []byte, depth int) (v Value, rest []byte) {
	if len(data) == 0 || depth == 0 {
		return nil, nil
	}
	switch data[0] {
	case 'i':
		if n, rest, ok := number(data[1:], 'e'); ok {
			return Int(n), rest
		}
	case 'l':
		if list, rest, ok := decodeItems(data[1:], depth-1); ok {
			return list, rest
		}
	case 'd':
		if list, rest, ok := decodeItems(data[1:], depth-1); ok {
			return pairUp(list), rest
		}
	default:
		if n, rest, ok := number(data, ':'); ok && n >= 0 && n <= int64(len(rest)) {
			return String(rest[:n:n]), rest[n:]
		}
	}
	return nil, nil
}

func number(data []byte, end byte) (n int64, rest []byte, ok bool) {
	digits, rest, found := bytes.Cut(data, []byte{end})
	n, err := strconv.ParseInt(string(digits), 10, 64)
	return n, rest, found && err == nil
}

func decodeItems(data []byte, depth int) (list List, rest []byte, ok bool) {
	for len(data) > 0 && data[0] != 'e' {
		var v Value
		if v, data = decode(data, depth); v == nil {
			return nil, nil, false
		}
		list = append(list, v)
	}
	if len(data) == 0 {
		return nil, nil, false
	}
	return list, data[1:], true
}

// pairUp makes a Dict of names and values in turn, or returns nil.
func pairUp(list List) Value {
	d := Dict{}
	for pair := range slices.Chunk(list, 2) {
		name, named := pair[0].(String)
		if !named || len(pair) < 2 {
			return nil
		}
		d[string(name)] = pair[1]
	}
	return d
}
