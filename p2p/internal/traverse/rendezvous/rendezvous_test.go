package rendezvous

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var keys = NewKeys(roomkey.Rendezvous{1})

func random() *rand.ChaCha8 { return rand.NewChaCha8([32]byte{}) }

func longest() Record {
	addr := []netip.AddrPort{netip.MustParseAddrPort("[2001:db8::1]:65535")}
	return Record{
		From: rollback.Guest, Number: maxNumber, Heard: maxNumber, Call: 1, Answers: 2,
		Side:  diagnosis.Side{Strict: true, Mapped: true, Probes: true, NoUDP: true, IPv4: true, IPv6: true, SharedAddress: true},
		Addrs: slices.Repeat(addr, invite.MaxAddrs), STUN: slices.Repeat(addr, invite.MaxSTUN), Public: addr[0],
	}
}

func TestTheLongestRecordFitsABoxThatOnlyItsKeysOpen(t *testing.T) {
	box := keys.Seal(longest(), random())
	if got, ok := keys.Open(box); !ok || !reflect.DeepEqual(got, longest()) {
		t.Errorf("it opens as %+v", got)
	}
	if _, ok := NewKeys(roomkey.Rendezvous{2}).Open(box); ok || bytes.Contains(box[:], longest().Addrs[0].Addr().AsSlice()) {
		t.Error("a stranger can read it")
	}
	for i := range box {
		altered := box
		altered[i] ^= 1
		if _, ok := keys.Open(altered); ok {
			t.Errorf("it opens with byte %d altered", i)
		}
	}
}

// board is a service that the test writes on.
type board struct {
	asked Request
	news  News
}

func (b *board) Ask(request Request) { b.asked = request }
func (b *board) News() News          { return b.news.Take() }

func (b *board) pin(record Record) {
	box := keys.Seal(record, random())
	b.news.Add(box[:])
}

func TestTheNewestRecordWinsWhicheverServiceBringsIt(t *testing.T) {
	var a, b board
	exchange := NewExchange(keys, rollback.Guest, []Service{&a, &b}, random())
	exchange.Open()
	a.pin(Record{From: rollback.Host, Number: 5, Call: 5})
	b.pin(Record{From: rollback.Host, Number: 7, Call: 7})
	b.news.Add(make([]byte, len(Box{})))
	first := exchange.Check(&pace.Turn{})
	a.pin(Record{From: rollback.Host, Number: 6, Call: 6})
	a.pin(Record{From: rollback.Guest, Number: 9, Call: 9})
	if replayed := exchange.Check(&pace.Turn{}); !first || replayed || exchange.Theirs().Call != 7 {
		t.Errorf("the exchange holds %+v", exchange.Theirs())
	}
}

// party is one run of a player's program, on a board that shows it only what it is passed.
type party struct {
	*Exchange
	board
}

// newParty has published so many records of one call.
func newParty(player rollback.Player, call, answers Call, records int) *party {
	p := &party{}
	p.Exchange = NewExchange(keys, player, []Service{&p.board}, random())
	for range records {
		p.Publish(Record{Call: call, Answers: answers})
	}
	return p
}

// hear gives p the other's latest record, and has it answer as a seat would.
func (p *party) hear(other *party) {
	p.news.Add(other.asked.Mine[:])
	if p.Check(&pace.Turn{}) {
		p.Publish(Record{Call: p.mine.Call, Answers: p.Theirs().Call})
	}
}

func TestANewcomerIsHeardWhateverNumbersWereUsedBefore(t *testing.T) {
	for _, newcomer := range []rollback.Player{rollback.Host, rollback.Guest} {
		stayer := newParty(newcomer.Other(), 1, 0, 1)
		stayer.hear(newParty(newcomer, 2, 1, 1000))
		next := newParty(newcomer, 3, 1, 1)
		next.hear(stayer)
		if stayer.hear(next); stayer.Theirs().Call != 3 {
			t.Errorf("after a new player %d, the other holds %+v", newcomer+1, stayer.Theirs())
		}
	}
}

func TestAHostHoldsOnlyAnAnswerToItsPresentCall(t *testing.T) {
	host := newParty(rollback.Host, 1, 0, 1)
	if host.hear(newParty(rollback.Guest, 2, 9, 1)); host.Theirs().Call != 0 {
		t.Errorf("it holds %+v", host.Theirs())
	}
}

func TestARecordIsNotNumberedAnewForEver(t *testing.T) {
	guest := newParty(rollback.Guest, 1, 0, 1)
	for _, rival := range []Number{5000, 6000, 7000, 8000} {
		guest.pin(Record{From: rollback.Host, Heard: rival})
		guest.Check(&pace.Turn{})
	}
	if mine, _ := keys.Open(guest.asked.Mine); guest.asked.Number != 7001 || mine.Number != 7001 || mine.Call != 1 {
		t.Errorf("the service was last given %+v", mine)
	}
	if guest.Close(); guest.asked != (Request{}) {
		t.Error("the service was not told to fall silent")
	}
}

// FuzzRecord is what a holder of the code could put in a box.
func FuzzRecord(f *testing.F) {
	f.Add(wire.Marshal(nil, new(longest())))
	f.Fuzz(func(t *testing.T, data []byte) {
		var record Record
		if !wire.Unmarshal(data, &record) {
			return
		}
		if again, ok := keys.Open(keys.Seal(record, random())); !ok || !reflect.DeepEqual(again, record) {
			t.Errorf("%+v does not survive a box", record)
		}
	})
}
