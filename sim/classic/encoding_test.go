package classic_test

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"testing"

	"github.com/backtrack-game/backtrack/sim/classic"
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
	if size := binary.Size(classic.State{}); size != classic.StateSize {
		t.Fatalf("the fields take %d bytes and the state %d: reorder or widen them to leave no padding", size, classic.StateSize)
	}
	s, names := *fight(t, classic.Classic), map[string]bool{}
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
		if err != nil || !bytes.Equal(classic.Game{}.Encode(nil, &s), want) || s.Hash() == before.Hash() {
			t.Errorf("%s is not encoded or not hashed (%v)", now.Name, err)
		}
	})
	for _, name := range []string{"tick", "round_winner", "rules.hp", "players[1].hp", "bullets[11].pos.x", "grid.rows[3]"} {
		if !names[name] {
			t.Errorf("no field is called %s", name)
		}
	}
}
