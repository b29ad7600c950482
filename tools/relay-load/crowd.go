//go:build linux

package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/p2p/udp"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/bot"
)

const (
	// arrivalEvery spaces new matches, at well under a stock relay's handshake limit.
	arrivalEvery = 5 * time.Millisecond
	// payloadSize makes a forwarded datagram as long as a real one.
	payloadSize = 31
	// settleLimit is how long the last match may take to start.
	settleLimit = 30 * time.Second
)

type puppet = p2ptest.Puppet[sim.State, sim.Input]

func newPuppet(relay netip.AddrPort, room uint64, player rollback.Player, forwarded func(time.Time, []byte)) (*puppet, error) {
	wish := sim.Wish{Rules: sim.DefaultRules(sim.Mode(room % 2))}
	wish.Rules.Endless = true
	bots := [2]bot.Bot{bot.NewRandom(2 * room), bot.NewRandom(2*room + 1)}
	return p2ptest.NewPuppet(p2ptest.PuppetConfig[sim.State, sim.Input]{
		Game: sim.Game{}, Relay: relay, Room: room, Player: player, Wish: wish.Encode(), Forwarded: forwarded,
		Inputs: func(s *sim.State) [2]sim.Input { return [2]sim.Input{bots[0].Input(s, 0), bots[1].Input(s, 1)} },
	})
}

// home returns the nth of many loopback addresses. Each is a source of its own to the relay.
func home(group byte, n int) netip.Addr {
	return netip.AddrFrom4([4]byte{127, group, byte(n / 250), byte(1 + n%250)})
}

// crowd is many matches, each player on a socket and a goroutine of its own.
type crowd struct {
	players []*crowdPlayer
	running sync.WaitGroup
	playing atomic.Int64
	// forwarding makes every player send through the relay on each tick.
	forwarding, stopped atomic.Bool
}

type crowdPlayer struct {
	*puppet
	crowd    *crowd
	playing  bool
	nextSend time.Time
	sent     int
	delays   []time.Duration // of each datagram that the other player forwarded
	err      error
}

// withCrowd starts so many matches, and calls use once all are being refereed.
// What the players recorded may be read after it returns.
func withCrowd(relay netip.AddrPort, matches int, use func(*crowd)) (*crowd, error) {
	c := &crowd{}
	err := c.gather(relay, matches)
	if err == nil {
		use(c)
	}
	c.stopped.Store(true)
	c.running.Wait()
	for _, p := range c.players {
		err = errors.Join(err, p.err, p.Err())
	}
	return c, err
}

func (c *crowd) gather(relay netip.AddrPort, matches int) (err error) {
	for i := range 2 * matches {
		p := &crowdPlayer{crowd: c}
		if p.puppet, err = newPuppet(relay, uint64(i/2), rollback.Player(i%2), p.arrived); err != nil {
			return err
		}
		socket, err := udp.Listen(home(1, i), 0)
		if err != nil {
			return err
		}
		c.players = append(c.players, p)
		c.running.Go(func() { p.err = errors.Join(socket.Run(p, func() bool { return !c.stopped.Load() }), socket.Close()) })
		time.Sleep(arrivalEvery / 2)
	}
	for deadline := time.Now().Add(settleLimit); c.playing.Load() < int64(2*matches); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("only %d of %d players got into a match", c.playing.Load(), 2*matches)
		}
	}
	return nil
}

var clockStart = time.Now()

func (p *crowdPlayer) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	if !p.playing && p.Refereed() > 0 {
		p.playing = true
		p.crowd.playing.Add(1)
	}
	forwarding := p.crowd.forwarding.Load()
	if forwarding && !now.Before(p.nextSend) {
		var payload [payloadSize]byte
		binary.BigEndian.PutUint64(payload[:], uint64(now.Sub(clockStart)))
		p.Forward(now, payload[:])
		p.sent++
		if p.nextSend = p.nextSend.Add(rollback.TickPeriod); p.nextSend.Before(now) {
			p.nextSend = now.Add(rollback.TickPeriod)
		}
	}
	send, wake := p.puppet.Advance(now)
	if forwarding {
		wake = p.nextSend
	}
	return send, wake
}

func (p *crowdPlayer) arrived(now time.Time, payload []byte) {
	p.delays = append(p.delays, now.Sub(clockStart)-time.Duration(binary.BigEndian.Uint64(payload)))
}

// forwardWhile has every player forward during busy, and waits for the last datagrams.
func (c *crowd) forwardWhile(busy func()) {
	c.forwarding.Store(true)
	busy()
	c.forwarding.Store(false)
	time.Sleep(time.Second)
}

// forwarded returns how many datagrams were sent, and the delay of each that arrived.
func (c *crowd) forwarded() (sent int, delays []time.Duration) {
	for _, p := range c.players {
		sent, delays = sent+p.sent, append(delays, p.delays...)
	}
	return sent, delays
}
