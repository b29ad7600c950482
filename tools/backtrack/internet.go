package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/p2p"
)

// internetFlags say whom to ask, and what to try, for play beyond the LAN.
func internetFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("stun", "for internet play, ask the STUN server at `HOST:PORT`"),
		listFlag("dht", "for an internet code, enter the DHT at `HOST:PORT`; '' turns the DHT off"),
		listFlag("mailbox", "for an internet code, use the mailbox server at `URL`; '' turns that off"),
		switchFlag("no-port-probing", "do not search a symmetric NAT's ports for a direct path"),
	}
}

// services returns the given ones, but for what the flags replace or turn off.
func (o *options) services(services p2p.Services) p2p.Services {
	if o.given("dht") {
		services.DHT = o.named("dht")
		services.NoDHT = len(services.DHT) == 0
	}
	if o.given("mailbox") {
		urls := o.named("mailbox")
		services.Mailbox, services.MoreMailboxes, services.NoMailbox = "", nil, len(urls) == 0
		if !services.NoMailbox {
			services.Mailbox, services.MoreMailboxes = urls[0], urls[1:]
		}
	}
	if cache, err := os.UserCacheDir(); err == nil {
		services.CacheDir = filepath.Join(cache, "backtrack")
	}
	return services
}

// named returns the values of a flag that may be repeated, less the empty one that turns it off.
func (o *options) named(flag string) []string {
	return slices.DeleteFunc(slices.Clone(o.StringSlice(flag)), func(value string) bool { return value == "" })
}
