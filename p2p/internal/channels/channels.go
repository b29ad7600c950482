// Package channels runs the two rendezvous channels on the real network, each
// on goroutines and sockets of its own. Neither opens a socket or looks up a
// name until it is asked to do something, so none can slow a match.
package channels

import (
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/mailbox"
	"github.com/backtrack-game/backtrack/p2p/internal/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

const (
	// maxBootstrap bounds Config.DHT.
	maxBootstrap = 8
	// dhtPort is where a bootstrap node usually listens.
	dhtPort = 6881
)

// Config names the services.
type Config struct {
	// DHT lists bootstrap nodes as HOST or HOST:PORT. With none, the DHT is not used.
	DHT []string
	// Mailbox is the server's URL. If it is empty, none is used.
	Mailbox string
	// CacheDir, unless empty, is where good DHT nodes are kept.
	CacheDir string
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

// Channel is a channel that must be closed.
type Channel interface {
	rendezvous.Channel
	Close()
}

// Set is the channels of one seat. Either is nil if it is turned off.
type Set struct{ DHT, Mailbox Channel }

// Open returns silent channels. They reach only what the game's own socket
// could, so with that on loopback nothing leaves the machine.
func Open(cfg Config, game *udp.Socket) (set Set) {
	if len(cfg.DHT) > 0 {
		set.DHT = newDHT(cfg, game.Addr().Addr())
	}
	if cfg.Mailbox != "" {
		set.Mailbox = mailbox.New(cfg.Mailbox, game.Resolve)
	}
	return set
}

func (s Set) open() (list []Channel) {
	for _, channel := range []Channel{s.DHT, s.Mailbox} {
		if channel != nil {
			list = append(list, channel)
		}
	}
	return list
}

// List returns those that are turned on.
func (s Set) List() (list []rendezvous.Channel) {
	for _, channel := range s.open() {
		list = append(list, channel)
	}
	return list
}

// Close ends both. It may take a second.
func (s Set) Close() {
	for _, channel := range s.open() {
		channel.Close()
	}
}
