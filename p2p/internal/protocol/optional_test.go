package protocol

import (
	"reflect"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// keepingOnly returns a copy of m in which each field is zero unless its bit is set in kept.
func keepingOnly(m wire.Message, kept uint) wire.Message {
	whole := reflect.ValueOf(m).Elem()
	part := reflect.New(whole.Type())
	for i := range whole.NumField() {
		if kept>>i&1 == 1 {
			part.Elem().Field(i).Set(whole.Field(i))
		}
	}
	return part.Interface().(wire.Message)
}

func TestOptionalFieldsCrossTheWireWhicheverAreZero(t *testing.T) {
	for _, whole := range []wire.Message{
		&Greeting{Can: 1, Rate: 2, Newest: 3, Before: 4},
		&Enter{Can: 1, Newest: 2},
		&Admitted{Can: 1, Seating: 2, Allowance: 3, Newest: 4},
	} {
		for kept := range uint(1) << reflect.TypeOf(whole).Elem().NumField() {
			sent, got := keepingOnly(whole, kept), keepingOnly(whole, 0)
			if !wire.Unmarshal(wire.Marshal(nil, sent), got) || !reflect.DeepEqual(sent, got) {
				t.Fatalf("%+v came as %+v", sent, got)
			}
		}
	}
}
