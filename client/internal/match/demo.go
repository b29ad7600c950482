package match

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// The worst network that the demo offers: it still connects, and mostly plays.
const (
	MaxDemoRTT  = 800 * time.Millisecond
	MaxDemoLoss = 0.5
)

const (
	// demoSlice is how much virtual time passes at once: too little to see.
	demoSlice = 3 * time.Millisecond
	// demoMaxRollback lets the longest round trip play with few stalls.
	demoMaxRollback = 36
	// demoDesyncTicks keeps desyncs far enough apart not to end the match.
	demoDesyncTicks = 4 * sim.TicksPerSecond
)

// DemoNetwork is the simulated network between the demo's two machines.
type DemoNetwork struct {
	RTT, Jitter time.Duration
	Loss        float64 // from 0 to 1, each way
	// Line, unless it is nil, gives the guest's own connection good and bad moments.
	Line *netsim.Line
}

// DefaultDemoNetwork is poor enough for rollbacks to be seen.
func DefaultDemoNetwork() DemoNetwork {
	return DemoNetwork{RTT: 200 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}
}

// DemoStatus is the demo as it stands.
type DemoStatus struct {
	Network DemoNetwork
	Peers   [2]OnlineStatus
}

// Demo is both ends of one match, with the real netcode on a simulated network.
type Demo struct {
	runner[DemoStatus]

	// The rest belongs to the demo's goroutine.
	network    *netsim.Network
	guest      *netsim.Node
	lines      []*netsim.Line // that there are to choose from
	publishers [2]*publisher
	now        DemoStatus
	changed    bool
	// skew turns the network's time into the wall clock's.
	skew time.Duration
}

// StartDemo starts an endless match. A bot plays the host until person first
// gives an input, and another plays the guest.
func StartDemo(plan modes.Plan, network DemoNetwork, person model.Pilot) (*Demo, error) {
	if plan.Practice = true; plan.Mode != modes.Duel && plan.Maze == nil {
		grid, err := maze.Generate(rand.Uint64(), 16, 13) // small, so that slow players meet
		if err != nil {
			return nil, err
		}
		plan.Maze = &maze.Layout{Grid: grid}
	}
	// With no input delay, all of the network's delay shows as rollback.
	config := OnlineConfig{
		Options: rollback.Options{Delay: rollback.FixedDelay(0), MaxRollback: demoMaxRollback},
		Wish:    plan.Wish(),
	}

	d := &Demo{network: netsim.New(rand.Uint64(), netsim.Clean()), now: DemoStatus{Network: network}, lines: demoLines(network.Line)}
	for seat, pilot := range [...]model.Pilot{
		&standIn{person: person, bot: Fighter(sim.Normal, rand.Uint64())}, Fighter(sim.Normal, rand.Uint64()),
	} {
		config.Player = Player{Pilot: pilot, Person: seat == 0}
		d.publishers[seat] = newPublisher(config, rollback.Player(seat))
	}
	d.start(new(d.now), func(ctx context.Context) {
		// Stretching the code takes a moment, so it is done here and not by the caller.
		if err := d.connect(); err != nil {
			d.now.Peers[0] = *d.publishers[0].stop(&p2p.Failure{Reason: p2p.BadConfig, Message: err.Error()})
			d.status.Store(new(d.now))
			return
		}
		d.beat(ctx, func() time.Duration { return demoSlice }, d.runSlice)
	})
	return d, nil
}

func (d *Demo) connect() error {
	// These addresses are reserved for documentation, and exist only in d.network.
	addrs := [2]netip.AddrPort{netip.MustParseAddrPort("192.0.2.1:7847"), netip.MustParseAddrPort("192.0.2.2:7847")}
	host, hostErr := p2ptest.SeatAt(d.network, d.publishers[0].seatConfig(), addrs[0], addrs[0])
	guest, guestErr := p2ptest.SeatAt(d.network, d.publishers[1].seatConfig(), addrs[1], addrs[0])
	if err := errors.Join(hostErr, guestErr); err != nil {
		return err
	}
	d.network.Add(addrs[0], demoMachine{host, d})
	d.guest = d.network.Add(addrs[1], demoMachine{guest, d})
	return nil
}

func (d *Demo) runSlice(due time.Time) {
	// The two meet on a perfect network, so that the lesson starts at once.
	if n := d.now.Network; d.now.Peers[0].Started() && d.now.Peers[1].Started() {
		d.network.Profile = netsim.Profile{RTT: n.RTT, Jitter: min(n.Jitter, n.RTT/2), Loss: n.Loss}
		d.guest.SetLine(*cmp.Or(n.Line, &netsim.Line{}))
	}
	d.skew = due.Sub(d.network.Now())
	if d.network.Run(demoSlice); d.changed {
		d.changed = false
		d.status.Store(new(d.now))
	}
}

// Adjust adds to the round trip and the loss, which stay within their limits.
func (d *Demo) Adjust(rtt time.Duration, loss float64) {
	d.send(func() {
		n := &d.now.Network
		n.RTT = max(0, min(MaxDemoRTT, n.RTT+rtt))
		n.Loss = max(0, min(MaxDemoLoss, math.Round((n.Loss+loss)*1000)/1000))
		d.changed = true
	})
}

// demoLines returns no line, the standard ones, and the one that was asked for, each name once.
func demoLines(asked *netsim.Line) []*netsim.Line {
	lines := []*netsim.Line{nil}
	for _, line := range netsim.Lines(rand.Uint64()) {
		if asked != nil && asked.Name == line.Name {
			lines, asked = append(lines, asked), nil
		} else {
			lines = append(lines, &line)
		}
	}
	if asked != nil {
		lines = append(lines, asked)
	}
	return lines
}

// ChangeLine puts the guest behind the line that is some steps on, or back, among
// none, the standard ones and any that the demo began with.
func (d *Demo) ChangeLine(steps int) {
	d.send(func() {
		count := len(d.lines)
		next := slices.Index(d.lines, d.now.Network.Line) + steps%count + count
		d.now.Network.Line, d.changed = d.lines[next%count], true
	})
}

// InjectDesync corrupts the guest's next tick, unless it did so a moment ago.
func (d *Demo) InjectDesync() {
	d.send(func() {
		guest := d.publishers[1]
		if !guest.status.Started() {
			return
		}
		next, last := guest.status.Worlds.Newest().Tick+1, guest.config.InjectDesync
		if len(last) == 0 || next-last[0] >= demoDesyncTicks {
			guest.config.InjectDesync = []int32{next}
		}
	})
}

type simulatedSeat = p2ptest.Seat[modes.State, modes.Input]

// A demoMachine is a seat that is followed each time it runs, as on a socket.
type demoMachine struct {
	*simulatedSeat
	demo *Demo
}

func (m demoMachine) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	send, wake := m.simulatedSeat.Advance(now)
	d := m.demo
	d.now.Peers[m.Player()], d.changed = *d.publishers[m.Player()].follow(m.Seat, now.Add(d.skew)), true
	return send, wake
}

// A standIn is a bot that plays until a person takes over.
type standIn struct {
	person, bot model.Pilot
	takenOver   bool
}

func (p *standIn) Input(s *modes.State, seat int) modes.Input {
	input := p.person.Input(s, seat)
	if p.takenOver = p.takenOver || input != 0; p.takenOver {
		return input
	}
	return p.bot.Input(s, seat)
}
