package p2p

import (
	"cmp"

	"github.com/backtrack-game/backtrack/p2p/internal/channels"
)

// DefaultMailbox is magic-wormhole's public server, which its makers offer to other applications.
const DefaultMailbox = "wss://relay.magic-wormhole.io/v1"

// DefaultDHT returns the public bootstrap nodes of BitTorrent's Mainline DHT.
func DefaultDHT() []string {
	return []string{"dht.libtorrent.org:25401", "dht.transmissionbt.com:6881", "router.bt.ouinet.work:6881"}
}

// Services are the public services through which an internet code leads to its
// game. Both are tried at once, and either is enough. The zero value uses the usual ones.
type Services struct {
	// DHT lists up to eight bootstrap nodes as HOST or HOST:PORT, in place of DefaultDHT.
	DHT []string
	// Mailbox is the URL of a magic-wormhole mailbox server, in place of DefaultMailbox.
	Mailbox string
	// NoDHT and NoMailbox turn them off. With both, a host makes only a long invite.
	NoDHT, NoMailbox bool
	// CacheDir is where good DHT nodes are kept for the next time. If it is empty they are not.
	CacheDir string
}

func (s Services) config() channels.Config {
	cfg := channels.Config{DHT: s.DHT, Mailbox: cmp.Or(s.Mailbox, DefaultMailbox), CacheDir: s.CacheDir}
	if len(cfg.DHT) == 0 {
		cfg.DHT = DefaultDHT()
	}
	if s.NoDHT {
		cfg.DHT = nil
	}
	if s.NoMailbox {
		cfg.Mailbox = ""
	}
	return cfg
}

func (s Services) off() bool { return s.NoDHT && s.NoMailbox }
