package scenario

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// framed runs a seat on netsim as a Conn does: what arrives waits for the next frame.
type framed struct {
	seat        *p2ptest.Seat[toy.State, toy.Input]
	machine     datagram.Machine
	random      *rand.Rand
	ideal, next time.Time
	arrivals    []time.Time
	waiting     datagram.Outbox
	played      []rollback.Tick // in each frame
}

func (m *table) byFrames(p *player, phase time.Duration) *framed {
	first := m.Net.Now().Add(phase)
	f := &framed{seat: p.Seat, machine: p.ByFrames(), random: rand.New(rand.NewPCG(uint64(p.Player()), 1)), ideal: first, next: first}
	p.Node.Replace(f)
	return f
}

func (f *framed) Receive(now time.Time, d datagram.Datagram) {
	f.arrivals = append(f.arrivals, now)
	f.waiting.Add(d)
}

func (f *framed) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	const jitter = 2 * time.Millisecond
	if now.Before(f.next) {
		return nil, f.next
	}
	for i, d := range f.waiting.Take() {
		f.machine.Receive(f.arrivals[i], d)
	}
	before := f.seat.Tick()
	send, _ := f.machine.Advance(now)
	f.arrivals, f.played = nil, append(f.played, f.seat.Tick()-before)
	f.ideal = f.ideal.Add(rollback.TickPeriod)
	f.next = f.ideal.Add(time.Duration(f.random.Int64N(int64(2*jitter))) - jitter)
	return send, f.next
}

func TestASeatByFramesPlaysOneTickInEachAndSurvivesAPause(t *testing.T) {
	for phase := time.Duration(0); phase < rollback.TickPeriod; phase += 4 * time.Millisecond {
		t.Run(fmt.Sprint(phase), func(t *testing.T) {
			m := playing(t, viaRelay, lasting(3000), behind(netsim.PortRestricted, netsim.PortRestricted))
			host, guest := m.byFrames(m.host, 0), m.byFrames(m.guest, phase)
			m.Net.Run(30 * time.Second)
			for _, f := range []*framed{host, guest} {
				frames := len(f.played)
				if odd := slices.DeleteFunc(f.played, func(ticks rollback.Tick) bool { return ticks == 1 }); len(odd) > frames/100 {
					t.Errorf("%d of %d frames played %v", len(odd), frames, odd)
				}
			}
			guest.ideal = guest.ideal.Add(20 * time.Second)
			m.within(time.Minute, "the end", func() bool { return m.host.Phase() == "finished" && m.guest.Phase() == "finished" })
			m.must(m.Audit())
			wantEqual(t, m.guest.Stats().Path, p2p.Direct)
		})
	}
}
