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
		valueFlag("mailbox", "for an internet code, use the mailbox server at `URL`; '' turns that off"),
		switchFlag("no-port-probing", "do not search a symmetric NAT's ports for a direct path"),
	}
}

// services returns the given ones, but for what the flags replace or turn off.
func (o *options) services(services p2p.Services) p2p.Services {
	if o.given("dht") {
		services.DHT = slices.DeleteFunc(slices.Clone(o.StringSlice("dht")), func(node string) bool { return node == "" })
		services.NoDHT = len(services.DHT) == 0
	}
	if o.given("mailbox") {
		services.Mailbox = o.String("mailbox")
		services.NoMailbox = services.Mailbox == ""
	}
	if cache, err := os.UserCacheDir(); err == nil {
		services.CacheDir = filepath.Join(cache, "backtrack")
	}
	return services
}
