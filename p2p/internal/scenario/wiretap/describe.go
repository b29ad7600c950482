package wiretap

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// shownBytes is how much of a key or a state is enough to tell it from another.
const shownBytes = 4

// bare names the messages that have no fields worth showing.
var bare = map[wire.Kind]string{
	protocol.KindWelcome: "Welcome", protocol.KindPeerHello: "PeerHello", protocol.KindPeerAnswer: "PeerAnswer",
	protocol.KindPing: "Ping", protocol.KindLeave: "Leave", protocol.KindFetch: "Fetch",
	protocol.KindProbe: "Probe", protocol.KindProbeAnswer: "ProbeAnswer",
	protocol.KindHeartbeat: "Heartbeat", protocol.KindPrimed: "Primed",
	protocol.KindPiece: "Piece", protocol.KindReceipt: "Receipt",
}

// blanks returns an empty message of every other kind.
func blanks() []wire.Message {
	return []wire.Message{
		&protocol.Knock{}, &protocol.Cookie{}, &protocol.Hello{}, &protocol.Opener{},
		&protocol.Enter{}, &protocol.Admitted{}, &protocol.Refused{}, &protocol.Report{}, &protocol.Status{},
		&protocol.Follow{}, &protocol.Feed{}, &protocol.TurnedAway{}, &protocol.Wish{}, &protocol.Dealt{},
		&protocol.Checkpoint{}, &protocol.Vouch{}, &protocol.Ruling{}, &protocol.Reseat{}, &protocol.PlayerList{}, &protocol.Audience{},
		&protocol.Offer{}, &protocol.Greeting{}, &protocol.Setup{}, &protocol.Handover[uint32]{},
		&protocol.Mismatch{}, &protocol.Fresh{}, &protocol.Rematch{}, &protocol.Bye{},
		&protocol.UserMessage{}, &protocol.UserAck{}, &protocol.GuestWish{},
		&protocol.Switch{},
	}
}

func describe(data []byte) string {
	if name, ok := bare[wire.KindOf(data)]; ok {
		return name
	}
	for _, message := range blanks() {
		if wire.Unmarshal(data, message) {
			return Show(message)
		}
	}
	return fmt.Sprintf("unknown %x", data)
}

// Show writes a struct by its type's name and the fields that are not zero.
func Show[T any](value T) string {
	v := reflect.Indirect(reflect.ValueOf(value))
	name, _, _ := strings.Cut(v.Type().Name(), "[")
	return name + show(v)
}

func show(v reflect.Value) string {
	if stringer, ok := v.Interface().(fmt.Stringer); ok {
		return stringer.String()
	}
	switch v.Kind() {
	case reflect.Struct:
		return "{" + strings.Join(showFields(v), " ") + "}"
	case reflect.Slice, reflect.Array:
		return showList(v)
	case reflect.String:
		return fmt.Sprintf("%q", v)
	case reflect.Uint64:
		return fmt.Sprintf("%x", v)
	}
	return fmt.Sprint(v)
}

func showFields(v reflect.Value) (fields []string) {
	for field, value := range v.Fields() {
		if field.Anonymous {
			fields = append(fields, showFields(value)...)
		} else if !value.IsZero() {
			fields = append(fields, field.Name+":"+show(value))
		}
	}
	return fields
}

func showList(v reflect.Value) string {
	if v.Type().Elem() != reflect.TypeFor[byte]() {
		return fmt.Sprint(v)
	}
	var head []byte
	for i := range min(v.Len(), shownBytes) {
		head = append(head, byte(v.Index(i).Uint()))
	}
	return fmt.Sprintf("%x", head)
}

// describePayload follows docs/protocol.md and shares no code with package
// rollback, so a payload that strays from the manual reads as nonsense.
func describePayload(payload []byte) string {
	const matchBits, hasEcho, hasLateness, hasStart, hasHash = 0b111, 1 << 3, 1 << 4, 1 << 5, 1 << 6
	c := wire.Reader(payload)
	fixed := func(size int) (v uint32) { wire.Fixed(&c, &v, size); return v }
	signed := func() (v int16) { wire.Int(&c, &v); return v }

	flags := fixed(1)
	text := fmt.Sprintf("Payload{match:%d seq:%d first:%d ack:%+d", flags&matchBits, fixed(1), fixed(2), signed())
	if flags&hasEcho != 0 {
		text += fmt.Sprintf(" echo:%d held:%d", fixed(1), fixed(1))
	}
	if flags&hasLateness != 0 {
		text += fmt.Sprintf(" late:%d", signed())
	}
	if flags&hasStart != 0 {
		text += fmt.Sprintf(" starts:%d", signed())
	}
	if flags&hasHash != 0 {
		text += fmt.Sprintf(" epoch:%d hash:%+d=%08x", fixed(1), signed(), fixed(4))
	}
	var inputs []uint32
	input.Runs(&c, &inputs, protocol.MaxPeerMessage)
	return fmt.Sprintf("%s %v}", text, inputs)
}
