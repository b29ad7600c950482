//go:build linux

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

const (
	// Each wave is junkPerWave datagrams of junk and one abandoned handshake:
	// up to 25,000 and 500 a second.
	waveEvery   = 2 * time.Millisecond
	junkPerWave = 50
	floodHomes  = 64
)

// flood counts what has been sent at one relay.
type flood struct {
	relay            netip.AddrPort
	random           *rand.ChaCha8
	junk, handshakes int
}

func (f *flood) run(length time.Duration) error {
	ticker := time.NewTicker(waveEvery)
	defer ticker.Stop()
	for end := time.Now().Add(length); time.Now().Before(end); <-ticker.C {
		if err := f.wave(); err != nil {
			return err
		}
	}
	return nil
}

func (f *flood) wave() (err error) {
	var w wire
	if w.conn, err = listen(home(2, f.handshakes%floodHomes)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.conn.Close()) }()
	f.handshakes++
	if w.puppet, err = newPuppet(f.relay, uint64(1<<32+f.handshakes), rollback.Host, nil); err != nil {
		return err
	}
	// A knock, its cookie and a hello; the welcome is never read.
	if err := errors.Join(w.advance(), w.receive(datagramPatience, func() bool { return true }), w.advance()); err != nil {
		return err
	}
	for i := range junkPerWave {
		data := w.buffer[:1+f.random.Uint64()%200]
		_, _ = f.random.Read(data) // it cannot fail
		// Most of the junk starts as one of the protocol's datagrams does.
		if i%8 != 0 {
			data[0] = 0x40 + byte(i%5)
		}
		f.junk++
		if err := w.send([]datagram.Datagram{{Remote: f.relay, Data: data}}); err != nil {
			return err
		}
	}
	return nil
}

func floodRows() (rows []measure.Row, err error) {
	err = withServer(stockRelay, func(s *server) error {
		f := flood{relay: s.addr, random: rand.NewChaCha8([32]byte{})}
		var middle, end reading
		var floodErr error
		c, err := withCrowd(s, 1, func(c *crowd) {
			c.forwardWhile(func() {
				floodErr = f.run(measureFor)
				middle = s.read()
				floodErr = errors.Join(floodErr, f.run(measureFor))
				end = s.read()
			})
		})
		sent, delays := c.forwarded()
		rows = []measure.Row{
			{Measure: "flood: junk datagrams, abandoned handshakes", Ours: fmt.Sprintf("%d, %d", f.junk, f.handshakes)},
			{Measure: "flood: datagrams that a match lost", Ours: fmt.Sprintf("%d of %d", sent-len(delays), sent), Target: "0", Missed: sent != len(delays) || sent == 0},
			{
				Measure: "flood: heap half way, and at the end", Ours: fmt.Sprintf("%d KiB, %d KiB", middle.Heap>>10, end.Heap>>10),
				Target: "flat", Missed: float64(end.Heap) > linearSlack*float64(middle.Heap),
			},
		}
		return errors.Join(err, floodErr)
	})
	return rows, err
}
