package protocol

import (
	"bytes"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// blanks returns one empty message of every type.
func blanks() []wire.Message {
	return []wire.Message{
		&Knock{}, &Cookie{}, &Hello{}, &Handshake{Step: KindWelcome}, &Opener{},
		&Enter{}, &Admitted{}, &Refused{}, &TurnedAway{}, &Wish{}, &Dealt{}, &Checkpoint{}, &Vouch{}, &Report{}, &Status{}, &Ruling{}, &Follow{}, &Feed{},
		&Probe{Step: KindProbe}, &Offer{}, &Greeting{}, &Setup{}, &Handover[uint16]{}, &Mismatch{}, &Fresh{}, &Rematch{}, &Bye{},
		&UserMessage{}, &UserAck{}, &GuestWish{}, &Reseat{}, &PlayerList{}, &Audience{}, &Switch{},
	}
}

// fill sets every field under v to something other than zero.
func fill(v reflect.Value, n *uint64) {
	*n++
	switch {
	case v.Type() == reflect.TypeFor[wire.Kind]():
	case v.Type() == reflect.TypeFor[netip.AddrPort]():
		v.Set(reflect.ValueOf(netip.MustParseAddrPort("[2001:db8::1]:7")))
	case v.Type() == reflect.TypeFor[Role]():
		v.SetUint(uint64(Watcher))
	case v.CanUint():
		v.SetUint(1 + *n%200)
	case v.CanInt():
		v.SetInt(int64(*n))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString("text")
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), n)
		}
	default:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 3, 3))
		}
		for i := range v.Len() {
			fill(v.Index(i), n)
		}
	}
}

func samples() []wire.Message {
	list := blanks()
	for _, m := range list {
		fill(reflect.ValueOf(m).Elem(), new(uint64))
	}
	return list
}

func TestEveryFieldOfEveryMessageCrossesTheWire(t *testing.T) {
	got := blanks()
	for i, want := range samples() {
		ok := wire.Unmarshal(wire.Marshal(nil, want), got[i])
		if diff := cmp.Diff(want, got[i], cmpopts.EquateComparable(netip.AddrPort{})); !ok || diff != "" {
			t.Errorf("%T (-sent +received):\n%s", want, diff)
		}
	}
}

// If this fails, undo the change: every version must read these two, to name a mismatch.
func TestKnockAndCookieNeverChange(t *testing.T) {
	knock := wire.Marshal(nil, &Knock{Version: 0x0102, Nonce: [8]byte{3}, Room: [16]byte{4}})
	cookie := wire.Marshal(nil, &Cookie{Version: 0x0102, Nonce: [8]byte{3}, Token: Token{4}})
	fields := [26]byte{1, 2, 3, 10: 4}
	if !bytes.Equal(knock, append([]byte{0x40}, fields[:]...)) || !bytes.Equal(cookie, append([]byte{0x41}, fields[:]...)) {
		t.Errorf("a knock is %x, and a cookie %x", knock, cookie)
	}
}

func TestAnswersToUnprovenAddressesAreNoLongerThanTheirRequests(t *testing.T) {
	size := func(m wire.Message) int { return len(wire.Marshal(nil, m)) }
	if size(&Cookie{}) > size(&Knock{}) || size(&Handshake{}) > size(&Hello{}) {
		t.Error("a reply amplifies")
	}
}

func TestTheLargestUnreliableMessagesFitADatagram(t *testing.T) {
	inputs := Split(restless(input.Packed{math.MaxUint32}))[0]
	hash := referee.TickHash{Tick: math.MaxInt32}
	for _, m := range []wire.Message{
		&Report{Match: math.MaxUint32, Report: referee.Report{From: math.MaxInt32, Inputs: inputs, Base: hash, Disputed: true, Epoch: math.MaxUint32, Dispute: hash}},
		&Feed{Match: math.MaxUint32, From: math.MaxInt32, Inputs: inputs},
		&Enter{HasRoster: true, Game: string(bytes.Repeat([]byte("x"), 1000))},
	} {
		if size := len(wire.Marshal(nil, m)) + secure.Overhead; size > datagram.MaxSize {
			t.Errorf("%T takes %d bytes", m, size)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, m := range samples() {
		f.Add(wire.Marshal(nil, m))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		again := blanks()
		for i, m := range blanks() {
			if !wire.Unmarshal(data, m) {
				continue
			}
			written := wire.Marshal(nil, m)
			if !wire.Unmarshal(written, again[i]) || !bytes.Equal(wire.Marshal(nil, again[i]), written) {
				t.Errorf("%+v does not survive being written again", m)
			}
		}
	})
}

// restless returns the most ticks that are sent at once, of inputs that change between nothing and largest.
func restless(largest input.Packed) (pairs [][2]input.Packed) {
	for tick := range MaxTicks {
		both := [2]input.Packed{largest, {}}
		pairs = append(pairs, [2]input.Packed{both[tick%2], both[1-tick%2]})
	}
	return pairs
}

func TestTheLargestReportThatIsSentFitsANarrowTunnel(t *testing.T) {
	const tunnel, headers, all = 928, 48, math.MaxUint64
	hash := referee.TickHash{Tick: math.MaxInt32}
	report := Report{Match: math.MaxUint32, Report: referee.Report{From: math.MaxInt32, Base: hash, Disputed: true, Epoch: math.MaxUint32, Dispute: hash}}
	for largest, reports := range map[input.Packed]int{{math.MaxUint32}: 1, {all, all, all, all}: 7} {
		lots := Split(restless(largest))
		if len(lots) != reports || !slices.Equal(slices.Concat(lots...), restless(largest)) {
			t.Errorf("%v goes in %d lots", largest, len(lots))
		}
		report.Inputs = lots[0]
		if size := len(wire.Marshal(nil, &report)) + secure.Overhead + headers; size > tunnel {
			t.Errorf("%v takes %d bytes", largest, size)
		}
	}
}
