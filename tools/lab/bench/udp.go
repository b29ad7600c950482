package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/p2p/udp"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/tools/lab/internal/bots"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

var loopback = netip.MustParseAddr("127.0.0.1")

// udpRows plays one match in real time over loopback sockets, through a proxy
// that applies the wifi profile.
func udpRows(method) ([]measure.Row, error) {
	const first, last = rollback.Tick(warmUp / rollback.TickPeriod), rollback.Tick((warmUp + steadyPlay) / rollback.TickPeriod)
	ctx, cancel := context.WithTimeout(context.Background(), 2*(warmUp+steadyPlay))
	defer cancel()
	socket, err := udp.Listen(loopback, 0)
	if err != nil {
		return nil, err
	}
	// A host on a port outside the default range names it in its invite.
	spare, err := udp.Listen(loopback, 0)
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	proxy, errs := &lossyProxy{host: spare.Addr(), profile: netsim.WiFi()}, [4]error{3: spare.Close()}

	var before, after [2]p2p.Stats
	var running sync.WaitGroup
	players := bots.Players(0, classic.Classic, int32(last+rollback.TickRate))
	var step func(seat *bots.Seat)
	step = func(seat *bots.Seat) {
		if me := seat.Player(); seat.Tick() <= first {
			before[me] = seat.Stats()
		} else if seat.Tick() <= last {
			after[me] = seat.Stats()
		}
		for _, event := range seat.Events() {
			switch event := event.(type) {
			case p2p.Hosting:
				code, _ := invite.ParseCode(event.Code) // a host's own code parses
				to := invite.Invite{Code: code, Relay: socket.Addr().String()}.String()
				running.Go(func() { errs[1] = p2p.Join(ctx, to, players[1], p2p.Network{Bind: loopback}, step) })
			case p2p.Finished:
				seat.Leave()
			}
		}
	}
	running.Go(func() {
		errs[2] = errors.Join(socket.Run(proxy, func() bool { return ctx.Err() == nil }), socket.Close())
	})
	errs[0] = errors.Join(p2p.Host(ctx, players[0], p2p.Network{Bind: loopback, Port: proxy.host.Port()}, step), ctx.Err())
	cancel()
	running.Wait()

	var peers [2]usage
	for i := range peers {
		peers[i].add(before[i], after[i], 1)
	}
	return []measure.Row{bytesRow("wifi over real UDP", peers, ""), rollbackRow("wifi over real UDP", peers, "")}, errors.Join(errs[:]...)
}

// lossyProxy passes datagrams between a host and whoever else sends to it, late and not always.
type lossyProxy struct {
	host, guest netip.AddrPort
	profile     netsim.Profile
	held        []heldDatagram // soonest first
}

type heldDatagram struct {
	datagram.Datagram
	due time.Time
}

func (p *lossyProxy) Receive(now time.Time, d datagram.Datagram) {
	to := p.guest
	if d.Remote != p.host {
		to, p.guest = p.host, d.Remote
	}
	if rand.Float64() >= p.profile.Loss {
		due := now.Add(p.profile.RTT/2 - p.profile.Jitter + rand.N(2*p.profile.Jitter))
		p.held = append(p.held, heldDatagram{datagram.Datagram{Remote: to, Data: slices.Clone(d.Data)}, due})
		slices.SortFunc(p.held, func(a, b heldDatagram) int { return a.due.Compare(b.due) })
	}
}

func (p *lossyProxy) Advance(now time.Time) (send []datagram.Datagram, wake time.Time) {
	for len(p.held) > 0 && !now.Before(p.held[0].due) {
		send, p.held = append(send, p.held[0].Datagram), p.held[1:]
	}
	if len(p.held) == 0 {
		return send, now.Add(time.Second)
	}
	return send, p.held[0].due
}
