// Package services runs the two rendezvous services on the real network, each
// on goroutines and sockets of its own. Neither opens a socket or looks up a
// name until it is asked to do something, so none can slow a match.
package services

import (
	"cmp"
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

const (
	// maxBootstrap bounds Config.DHT.
	maxBootstrap = 8
	// dhtPort is where a bootstrap node usually listens.
	dhtPort = 6881
)

// DefaultMailbox is magic-wormhole's public server.
const DefaultMailbox = "wss://relay.magic-wormhole.io/v1"

// DefaultDHT returns public bootstrap nodes.
func DefaultDHT() []string {
	return []string{"dht.libtorrent.org:25401", "dht.transmissionbt.com:6881", "router.bt.ouinet.work:6881"}
}

// Config has the fields of p2p.Services, which says what they mean.
type Config struct {
	DHT              []string
	Mailbox          string
	NoDHT, NoMailbox bool
	CacheDir         string
}

// Check finds a name that cannot be one.
func (c Config) Check() error {
	if len(c.DHT) > maxBootstrap {
		return fmt.Errorf("%d DHT nodes were named; at most %d are used", len(c.DHT), maxBootstrap)
	}
	for _, name := range c.DHT {
		if _, _, err := invite.SplitServer(name, dhtPort); err != nil {
			return fmt.Errorf("a DHT node: %w", err)
		}
	}
	if c.Mailbox == "" {
		return nil
	}
	return mailbox.CheckURL(c.Mailbox)
}

// Service is a [rendezvous.Service] that must be closed.
type Service interface {
	rendezvous.Service
	Close()
}

// Set is the services of one seat. Either is nil if it is turned off.
type Set struct{ DHT, Mailbox Service }

// Open returns silent services. They reach only what the game's own socket
// could, so with that on loopback nothing leaves the machine.
func Open(cfg Config, game *udp.Socket) (set Set) {
	if len(cfg.DHT) == 0 {
		cfg.DHT = DefaultDHT()
	}
	if !cfg.NoDHT {
		set.DHT = newDHT(cfg, game.Addr().Addr())
	}
	if !cfg.NoMailbox {
		set.Mailbox = mailbox.New(cmp.Or(cfg.Mailbox, DefaultMailbox), game.Addr().Addr(), game.Resolve)
	}
	return set
}

func (s Set) open() (list []Service) {
	for _, service := range []Service{s.DHT, s.Mailbox} {
		if service != nil {
			list = append(list, service)
		}
	}
	return list
}

// List returns those that are turned on.
func (s Set) List() (list []rendezvous.Service) {
	for _, service := range s.open() {
		list = append(list, service)
	}
	return list
}

// Close ends both. It may take a second.
func (s Set) Close() {
	for _, service := range s.open() {
		service.Close()
	}
}
