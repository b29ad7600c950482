//go:build linux

package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/modes"
)

const (
	// arrivalEvery spaces new matches, at well under a stock relay's handshake limit.
	arrivalEvery = 5 * time.Millisecond
	// idleVisit is how often a player who only reports is visited: five times for each report.
	idleVisit = 51 * time.Millisecond
	// payloadSize makes a forwarded datagram as long as a real one.
	payloadSize = 31
	// settleLimit is how long the last match may take to start.
	settleLimit = 30 * time.Second
)

type puppet = p2ptest.Puppet[modes.State, modes.Input]

func newPuppet(relay netip.AddrPort, room uint64, player rollback.Player, forwarded func(time.Time, []byte)) (*puppet, error) {
	wish := classic.Wish{Rules: classic.DefaultRules(classic.Mode(room % 2))}
	wish.Rules.Endless = true
	bots := [2]classicbot.Bot{classicbot.NewRandom(2 * room), classicbot.NewRandom(2*room + 1)}
	return p2ptest.NewPuppet(p2ptest.PuppetConfig[modes.State, modes.Input]{
		Game: modes.Game{}, Relay: relay, Room: room, Player: player, Wish: wish.Encode(), Forwarded: forwarded,
		Inputs: func(s *modes.State) [2]modes.Input {
			return [2]modes.Input{modes.Input(bots[0].Input(&s.Classic, 0)), modes.Input(bots[1].Input(&s.Classic, 1))}
		},
	})
}

// home returns the nth of many loopback addresses. Each is a source of its own to the relay.
func home(group byte, n int) netip.Addr {
	return netip.AddrFrom4([4]byte{127, group, byte(n / 250), byte(1 + n%250)})
}

// crowd is many matches, each player on a line of its own. One goroutine
// visits them in turn, which costs far less than waking one for each datagram.
type crowd struct {
	lines   []line // opened beforehand, since a TLS handshake would hold up the visits
	players []*crowdPlayer
	playing atomic.Int64
	// forwarding makes every player send through the relay on each tick.
	forwarding, stopped atomic.Bool
}

type crowdPlayer struct {
	*puppet
	line    line
	playing bool
	sent    int
	delays  []time.Duration // of each datagram that the other player forwarded
}

// withCrowd starts so many matches, and calls use once all are being refereed.
// What the players recorded may be read after it returns.
func withCrowd(s *server, matches int, use func(*crowd)) (*crowd, error) {
	c, ended := &crowd{}, make(chan error, 1)
	for i := range 2 * matches {
		line, err := s.connect(home(1, i))
		if err != nil {
			return c, fmt.Errorf("connecting player %d: %w", i, err)
		}
		defer func() { _ = line.close() }() // it has nothing more to send
		c.lines = append(c.lines, line)
	}
	go func() { ended <- c.run(s.addr, 2*matches) }()
	deadline := time.Now().Add(time.Duration(matches)*arrivalEvery + settleLimit)
	for c.playing.Load() < int64(2*matches) && time.Now().Before(deadline) && len(ended) == 0 {
		time.Sleep(idleVisit)
	}
	var err error
	if playing := c.playing.Load(); playing < int64(2*matches) {
		err = fmt.Errorf("only %d of %d players got into a match", playing, 2*matches)
	} else {
		use(c)
	}
	c.stopped.Store(true)
	err = errors.Join(err, <-ended)
	for _, p := range c.players {
		err = errors.Join(err, p.Err())
	}
	return c, err
}

// run visits every place once a round, at even intervals.
func (c *crowd) run(relay netip.AddrPort, places int) error {
	began := time.Now()
	for due := began; !c.stopped.Load(); {
		round, forwarding := idleVisit, c.forwarding.Load()
		if forwarding {
			round = rollback.TickPeriod
		}
		for i := range places {
			if due = due.Add(round / time.Duration(places)); time.Until(due) > time.Millisecond {
				time.Sleep(time.Until(due))
			}
			var err error
			if i < len(c.players) {
				err = c.visit(c.players[i], relay, forwarding)
			} else if time.Since(began) >= time.Duration(i/2)*arrivalEvery {
				err = c.admit(relay)
			}
			if err != nil {
				return err
			}
		}
		// A round that ran late is not made up for.
		if time.Since(due) > round {
			due = time.Now()
		}
	}
	return nil
}

func (c *crowd) admit(relay netip.AddrPort) (err error) {
	p, i := &crowdPlayer{}, len(c.players)
	if p.puppet, err = newPuppet(relay, uint64(i/2), rollback.Player(i%2), p.arrived); err != nil {
		return err
	}
	p.line = c.lines[i]
	c.players = append(c.players, p)
	return nil
}

func (c *crowd) visit(p *crowdPlayer, relay netip.AddrPort, forwarding bool) error {
	err := p.line.drain(func(at time.Time, data []byte) { p.Receive(at, datagram.Datagram{Remote: relay, Data: data}) })
	if err != nil {
		return err
	}
	if !p.playing && p.Refereed() > 0 {
		p.playing = true
		c.playing.Add(1)
	}
	now := time.Now()
	if forwarding {
		var payload [payloadSize]byte
		binary.BigEndian.PutUint64(payload[:], uint64(now.UnixNano()))
		p.Forward(now, payload[:])
		p.sent++
	}
	send, _ := p.Advance(now)
	for _, d := range send {
		if err := p.line.write(d.Data); err != nil {
			return err
		}
	}
	return nil
}

func (p *crowdPlayer) arrived(at time.Time, payload []byte) {
	p.delays = append(p.delays, time.Duration(at.UnixNano()-int64(binary.BigEndian.Uint64(payload))))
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
