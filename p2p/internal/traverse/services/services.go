// Package services runs the two rendezvous services on the real network, each
// on goroutines and sockets of its own. Neither opens a socket or looks up a
// name until it is asked to do something, so none can slow a match.
package services

import (
	"fmt"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

const (
	// maxBootstrap bounds Config.DHT.
	maxBootstrap = 8
	// maxMailboxes bounds the mailbox servers.
	maxMailboxes = 4
	// dhtPort is where a bootstrap node usually listens.
	dhtPort = 6881
)

// DefaultMailbox is magic-wormhole's public server.
const DefaultMailbox = "wss://relay.magic-wormhole.io/v1"

// plainMailbox is that server without its front on port 443, which has been down by itself. Records are sealed either way.
const plainMailbox = "ws://relay.magic-wormhole.io:4000/v1"

// DefaultDHT returns public bootstrap nodes.
func DefaultDHT() []string {
	return []string{"dht.libtorrent.org:25401", "dht.transmissionbt.com:6881", "router.bt.ouinet.work:6881"}
}

// Config has the fields of p2p.Services, which says what they mean.
type Config struct {
	DHT              []string
	Mailbox          string
	MoreMailboxes    []string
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
	if named := len(c.Mailboxes()); named > maxMailboxes {
		return fmt.Errorf("%d mailbox servers were named; at most %d are used", named, maxMailboxes)
	}
	for _, url := range c.Mailboxes() {
		if err := mailbox.CheckURL(url); err != nil {
			return err
		}
	}
	return nil
}

// Mailboxes lists the mailbox servers that were named.
func (c Config) Mailboxes() []string {
	return slices.DeleteFunc(append([]string{c.Mailbox}, c.MoreMailboxes...), func(url string) bool { return url == "" })
}

// Service is a [rendezvous.Service] that must be closed.
type Service interface {
	rendezvous.Service
	Close()
}

// Set is the services of one seat, less any that is turned off.
type Set []Service

// OpenMailboxes returns silent services, with no DHT.
func OpenMailboxes(cfg Config, connect mailbox.Connect) (set Set) {
	if cfg.NoMailbox {
		return nil
	}
	if cfg.Mailbox == "" && len(cfg.MoreMailboxes) == 0 {
		return Set{mailbox.New(connect, DefaultMailbox, plainMailbox)}
	}
	for _, url := range cfg.Mailboxes() {
		set = append(set, mailbox.New(connect, url))
	}
	return set
}

// List returns them for a seat, which does not close them.
func (s Set) List() (list []rendezvous.Service) {
	for _, service := range s {
		list = append(list, service)
	}
	return list
}

// Close ends them all. It may take a second.
func (s Set) Close() {
	for _, service := range s {
		service.Ask(rendezvous.Request{})
	}
	for _, service := range s {
		service.Close()
	}
}
