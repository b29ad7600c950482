package p2p

import (
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/channels"
)

// DefaultMailbox is magic-wormhole's public server.
const DefaultMailbox = channels.DefaultMailbox

// DefaultDHT returns the public bootstrap nodes of BitTorrent's Mainline DHT.
func DefaultDHT() []string { return channels.DefaultDHT() }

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

func (s Services) off() bool { return s.NoDHT && s.NoMailbox }
