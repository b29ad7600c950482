//go:build linux

package main

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

const (
	// Rounds alternate between the two servers, so that the machine's noise falls on both.
	rounds           = 15
	batchesPerRound  = 300
	batchSize        = 128
	sealedSize       = payloadSize + 2 + 19
	datagramPatience = time.Second
)

// wire is a plain socket, with a puppet behind it unless it talks to the echo server.
type wire struct {
	conn   *net.UDPConn
	puppet *puppet
	buffer [datagram.MaxSize]byte
}

func (w *wire) send(datagrams []datagram.Datagram) error {
	for _, d := range datagrams {
		if _, err := w.conn.WriteToUDPAddrPort(d.Data, d.Remote); err != nil {
			return err
		}
	}
	return nil
}

func (w *wire) advance() error {
	datagrams, _ := w.puppet.Advance(time.Now())
	return w.send(datagrams)
}

// receive takes datagrams until enough reports true, or for patience.
func (w *wire) receive(patience time.Duration, enough func() bool) error {
	if err := w.conn.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	for done := false; !done; done = enough() {
		n, from, err := w.conn.ReadFromUDPAddrPort(w.buffer[:])
		if err != nil {
			return err
		}
		if w.puppet != nil {
			w.puppet.Receive(time.Now(), datagram.Datagram{Remote: from, Data: w.buffer[:n]})
		}
	}
	return nil
}

func never() bool { return false }

// pair is two players of one room, one of whom sends in batches to the other.
type pair struct {
	wires   [2]wire
	arrived int
}

func (p *pair) meet(relay netip.AddrPort) (err error) {
	for i := range p.wires {
		w := &p.wires[i]
		if w.conn, err = listen(loopback); err != nil {
			return err
		}
		if w.puppet, err = newPuppet(relay, 0, rollback.Player(i), func(time.Time, []byte) { p.arrived++ }); err != nil {
			return err
		}
	}
	for deadline := time.Now().Add(settleLimit); p.wires[1].puppet.Refereed() == 0; {
		if time.Now().After(deadline) {
			return errors.New("the pair never met")
		}
		if err := p.idle(); err != nil {
			return err
		}
	}
	return nil
}

// idle lets both players keep up their side of the room.
func (p *pair) idle() error {
	for i := range p.wires {
		if err := p.wires[i].advance(); err != nil {
			return err
		}
		_ = p.wires[i].receive(2*time.Millisecond, never) // it ends by its deadline
	}
	return nil
}

func (p *pair) batch() error {
	var payload [payloadSize]byte
	for range batchSize {
		p.wires[0].puppet.Forward(time.Now(), payload[:])
	}
	p.arrived = 0
	return errors.Join(p.wires[0].advance(), p.wires[1].receive(datagramPatience, func() bool { return p.arrived >= batchSize }))
}

// round returns how many datagrams s passes on for each second of its CPU, and its allocations for each.
func round(s *server, batch func() error) (rate, allocations float64, err error) {
	before := s.read()
	for i := 0; i < batchesPerRound && err == nil; i++ {
		err = batch()
	}
	after := s.read()
	const datagrams = batchesPerRound * batchSize
	return datagrams / (after.CPU - before.CPU).Seconds(), float64(after.Mallocs-before.Mallocs) / datagrams, err
}

func forwardingRows() (rows []measure.Row, err error) {
	err = withServer(bareEcho, func(echo *server) error {
		return withServer(openRelay, func(relay *server) error {
			rows, err = compare(echo, relay)
			return err
		})
	})
	return rows, err
}

func compare(echo, relay *server) ([]measure.Row, error) {
	var p pair
	if err := p.meet(relay.addr); err != nil {
		return nil, err
	}
	conn, err := listen(loopback)
	if err != nil {
		return nil, err
	}
	plain, bare := wire{conn: conn}, make([]datagram.Datagram, batchSize)
	for i := range bare {
		bare[i] = datagram.Datagram{Remote: echo.addr, Data: make([]byte, sealedSize)}
	}
	var echoRates, relayRates, ratios, allocations []float64
	for range rounds {
		echoRate, _, echoErr := round(echo, func() error {
			left := batchSize
			return errors.Join(plain.send(bare), plain.receive(datagramPatience, func() bool { left--; return left == 0 }))
		})
		idleErr := p.idle()
		relayRate, allocated, relayErr := round(relay, p.batch)
		if err := errors.Join(echoErr, idleErr, relayErr, p.idle()); err != nil {
			return nil, err
		}
		echoRates, relayRates = append(echoRates, echoRate), append(relayRates, relayRate)
		ratios, allocations = append(ratios, relayRate/echoRate), append(allocations, allocated)
	}
	ratio, allocated := measure.Percentile(ratios, 50), measure.Percentile(allocations, 50)
	return []measure.Row{
		{Measure: "datagrams per CPU second: relay, bare echo", Ours: fmt.Sprintf("%.0f, %.0f", measure.Percentile(relayRates, 50), measure.Percentile(echoRates, 50))},
		{Measure: "forwarding over bare echo", Ours: fmt.Sprintf("%.2f", ratio), Target: "at least 0.8", Missed: ratio < 0.8},
		// What is left is the readings themselves, and the room's four reports a second.
		{Measure: "allocations per forwarded datagram", Ours: fmt.Sprintf("%.3f", allocated), Target: "under 0.01", Missed: allocated >= 0.01},
	}, errors.Join(conn.Close(), p.wires[0].conn.Close(), p.wires[1].conn.Close())
}
