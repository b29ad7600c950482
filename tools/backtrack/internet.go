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

// services returns the usual ones, but for what the flags replace or turn off.
func (o *options) services() p2p.Services {
	services := p2p.Services{
		DHT:     slices.DeleteFunc(o.StringSlice("dht"), func(node string) bool { return node == "" }),
		Mailbox: o.String("mailbox"),
	}
	services.NoDHT = o.given("dht") && len(services.DHT) == 0
	services.NoMailbox = o.given("mailbox") && services.Mailbox == ""
	if cache, err := os.UserCacheDir(); err == nil {
		services.CacheDir = filepath.Join(cache, "backtrack")
	}
	return services
}

// given reports whether a flag or its variable is there, even as the empty text.
func (o *options) given(flag string) bool {
	_, inEnvironment := os.LookupEnv(variable(flag)[0])
	return o.IsSet(flag) || inEnvironment
}
