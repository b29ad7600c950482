package netsim_test

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

// ticker sends its count every 10 ms, and notes when the other's come.
type ticker struct {
	peer  netip.AddrPort
	began time.Time
	sent  byte
	heard []time.Duration
	order []byte
}

func (k *ticker) Receive(now time.Time, d datagram.Datagram) {
	k.heard, k.order = append(k.heard, now.Sub(k.began)/time.Millisecond), append(k.order, d.Data[0])
}

func (k *ticker) Advance(now time.Time) (send []datagram.Datagram, wake time.Time) {
	due := func() time.Time { return k.began.Add(time.Duration(k.sent) * 10 * time.Millisecond) }
	if !now.Before(due()) {
		send = []datagram.Datagram{{Remote: k.peer, Data: []byte{k.sent}}}
		k.sent++
	}
	return send, due()
}

func TestALineHoldsAndLosesEachWayAndKeepsTheOrder(t *testing.T) {
	network := netsim.New(1, netsim.Clean())
	home, away := netip.MustParseAddrPort("192.0.2.1:1"), netip.MustParseAddrPort("192.0.2.2:1")
	behind, beyond := &ticker{peer: away, began: network.Now()}, &ticker{peer: home, began: network.Now()}
	network.Add(home, behind).SetLine(netsim.Line{
		Up:   func(at time.Duration) (time.Duration, bool) { return time.Millisecond, at == 20*time.Millisecond },
		Down: netsim.Trace{25 * time.Millisecond, 32 * time.Millisecond}.Lane(),
	})
	network.Add(away, beyond)
	network.Run(58 * time.Millisecond)
	if !slices.Equal(behind.heard, []time.Duration{25, 25, 25, 32, 57, 57}) || !slices.IsSorted(behind.order) {
		t.Errorf("down the line came %d at %d ms", behind.order, behind.heard)
	}
	if !slices.Equal(beyond.heard, []time.Duration{1, 11, 31, 41, 51}) {
		t.Errorf("up the line came %d at %d ms", beyond.order, beyond.heard)
	}
}

func TestEachStandardLineIsBadForItsShareOfTheTime(t *testing.T) {
	const samples = 600_000
	percents := map[string]int{"scans": 5, "bursts": 5, "bloat": 40, "gaps": 25}
	for _, line := range netsim.Lines(1) {
		bad := 0
		for ms := range time.Duration(samples) {
			if held, lost := line.Up(ms * time.Millisecond); held > 0 || lost {
				bad++
			}
		}
		if got := (100*bad + samples/2) / samples; got != percents[line.Name] {
			t.Errorf("%s is bad %d%% of the time", line.Name, got)
		}
	}
}

func TestABadTraceIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{"": "no moment", "0\n": "no moment", "1\n\nx": "line 3", "5\n4": "line 2", "-1": "line 1"} {
		if _, err := netsim.ReadTrace(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzReadTrace(f *testing.F) {
	f.Add("0\r\n3\n3\n70\n", uint32(71))
	f.Fuzz(func(t *testing.T, text string, ms uint32) {
		trace, err := netsim.ReadTrace(strings.NewReader(text))
		if err != nil {
			return
		}
		if held, lost := trace.Lane()(time.Duration(ms) * time.Millisecond); lost || held < 0 || held > trace.Length() {
			t.Errorf("held for %v, lost %v", held, lost)
		}
	})
}
