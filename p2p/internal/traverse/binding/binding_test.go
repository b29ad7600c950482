package binding

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/pion/stun/v4"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
)

var (
	server = netip.MustParseAddrPort("198.51.100.1:3478")
	public = netip.MustParseAddrPort("203.0.113.1:40000")
	start  = time.Unix(1000, 0)
)

func request(extra ...stun.Setter) []byte {
	return stun.MustBuild(append([]stun.Setter{stun.NewTransactionIDSetter([12]byte{7}), stun.BindingRequest}, extra...)...).Raw
}

func TestAnswerTellsTheSourceAddress(t *testing.T) {
	for _, from := range []netip.AddrPort{public, netip.MustParseAddrPort("[2001:db8::5]:9")} {
		for _, extra := range [][]stun.Setter{nil, {stun.NewSoftware("x"), stun.NewUsername("u"), stun.Fingerprint}} {
			var mapped stun.XORMappedAddress
			m, ok := parse(Answer(request(extra...), from))
			if !ok || m.Type != stun.BindingSuccess || m.TransactionID != [12]byte{7} || mapped.GetFrom(m) != nil || mapped.String() != from.String() {
				t.Errorf("%v: %v, %v", from, m, mapped)
			}
		}
	}
}

func TestAnUnknownRequiredAttributeGetsError420(t *testing.T) {
	var code stun.ErrorCodeAttribute
	m, ok := parse(Answer(request(stun.RawAttribute{Type: 0x0003, Value: make([]byte, 4)}, stun.RawAttribute{Type: 0x8fff}), public))
	if !ok || code.GetFrom(m) != nil || code.Code != 420 {
		t.Fatalf("%v", m)
	}
	if listed, err := m.Get(stun.AttrUnknownAttributes); err != nil || !bytes.Equal(listed, []byte{0, 3}) {
		t.Errorf("listed %x, %v", listed, err)
	}
}

func TestWhatIsNotABindingRequestGetsNoAnswer(t *testing.T) {
	changed := func(data []byte, i int) []byte { data[(i+len(data))%len(data)] ^= 0x40; return data }
	for name, data := range map[string][]byte{
		"empty": nil, "cut": request()[:19], "trailing bytes": append(request(), 0, 0, 0, 0),
		"leading bits": changed(request(), 0), "cookie": changed(request(), 5), "fingerprint": changed(request(stun.Fingerprint), -1),
		"an answer": Answer(request(), public),
	} {
		if Answer(data, public) != nil {
			t.Errorf("%s was answered", name)
		}
	}
}

func TestTheProberDoublesItsWaitsAndTakesOnlyItsOwnAnswer(t *testing.T) {
	var out datagram.Outbox
	p := NewProber([]netip.AddrPort{server}, rand.NewChaCha8([32]byte{}), &out)
	var asked []byte
	times := func(from, to time.Duration) (sent []time.Duration) {
		for at := from; at < to; at += 50 * time.Millisecond {
			p.Advance(&pace.Turn{Now: start.Add(at)})
			for _, d := range out.Take() {
				sent, asked = append(sent, at/time.Millisecond), slices.Clone(d.Data)
			}
		}
		return sent
	}
	if got := times(0, time.Second); !slices.Equal(got, []time.Duration{0, 100, 300, 700}) || p.Settled(&pace.Turn{Now: start.Add(time.Second)}) {
		t.Errorf("sent at %d ms", got)
	}
	now, answer := start.Add(time.Second), Answer(asked, public)
	if p.Receive(now, datagram.Datagram{Remote: public, Data: answer}) || p.Receive(now, datagram.Datagram{Remote: server, Data: Answer(request(), public)}) {
		t.Error("took an answer from elsewhere, or to another request")
	}
	if !p.Receive(now, datagram.Datagram{Remote: server, Data: answer}) || p.Results()[0].Public != public || !p.Settled(&pace.Turn{Now: now}) {
		t.Errorf("%+v", p.Results())
	}
	if got := times(time.Second, 16050*time.Millisecond); !slices.Equal(got, []time.Duration{16000}) {
		t.Errorf("kept alive at %d ms", got)
	}
}

func FuzzSTUN(f *testing.F) {
	f.Add(request(stun.NewSoftware("x"), stun.Fingerprint))
	f.Add(Answer(request(), public))
	f.Fuzz(func(t *testing.T, data []byte) {
		if answer := Answer(data, public); len(answer) > 100 {
			t.Errorf("an answer of %d bytes", len(answer))
		}
		p := Prober{queries: []query{{Result: Result{Server: server}, id: [12]byte{7}, open: true}}}
		if p.Receive(start, datagram.Datagram{Remote: server, Data: data}) && !p.Results()[0].Public.IsValid() {
			t.Error("took an answer with no address")
		}
	})
}
