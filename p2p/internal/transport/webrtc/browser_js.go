package webrtc

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"syscall/js"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/job"
	"github.com/backtrack-game/backtrack/p2p/internal/jsapi"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
)

const (
	// maxWanted bounds the other side's addresses that one connection tries.
	maxWanted = 20
	// renewEvery keeps a browser that refuses every connection from being asked without a pause.
	renewEvery = time.Second
)

// BrowserConfig describes a page's side.
type BrowserConfig struct {
	// Keys are those of the code that a program at the far end must hold.
	Keys roomkey.Keys
	// Hosts says that the room is this player's own.
	Hosts bool
	// STUN lists servers as HOST:PORT. None may be at the far end's address, or Chromium ignores that.
	STUN []string
	// Deliver is given each message. It must not block.
	Deliver func(data []byte)
}

// Browser is a page's way to the other player: one RTCPeerConnection at a time, which tries
// every address that is sent to. It makes a new one whenever that fails, or the other player has.
type Browser struct {
	cfg     BrowserConfig
	id      identity
	changed chan struct{}
	stop    context.CancelFunc
	running sync.WaitGroup

	// The mutex is never held while anything is awaited, so an event's handler may take it.
	mutex  sync.Mutex
	theirs ice.Description
	// The rest belong to the present connection.
	wanted  []netip.AddrPort
	channel js.Value // undefined until it is open
	own     *ice.Own // nil until the first has gathered its addresses
}

// OpenBrowser starts to gather this side's addresses.
func OpenBrowser(cfg BrowserConfig) *Browser {
	ctx, stop := context.WithCancel(context.Background())
	b := &Browser{cfg: cfg, id: identityOf(cfg.Keys), changed: make(chan struct{}, 1), stop: stop}
	b.running.Go(func() {
		for ctx.Err() == nil {
			began := time.Now()
			b.connect(ctx)
			job.Sleep(ctx, renewEvery-time.Since(began))
		}
	})
	return b
}

// Own returns nil at first, and then a new value after each change. A browser with no WebRTC has one with no addresses.
func (b *Browser) Own() *ice.Own {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.own
}

// Meet implements [ice.Agent].
func (b *Browser) Meet(theirs ice.Description, _ []netip.AddrPort) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if theirs != b.theirs {
		b.theirs = theirs
		b.nudge()
	}
}

// Send passes d over the channel if that is open, and has its address tried. A page cannot
// set a TTL, so a datagram that must not get far is not sent at all.
func (b *Browser) Send(d datagram.Datagram) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if d.TTL == 0 && len(b.wanted) < maxWanted && !slices.Contains(b.wanted, d.Remote) {
		b.wanted = append(b.wanted, d.Remote)
		b.nudge()
	}
	if b.channel.Truthy() && b.channel.Get("bufferedAmount").Int() < maxUnsent {
		_ = jsapi.Try(func() { b.channel.Call("send", jsapi.Array(d.Data)) }) // it throws while it closes, which is a loss
	}
}

func (b *Browser) nudge() {
	select {
	case b.changed <- struct{}{}:
	default: // the last has yet to be taken
	}
}

func (b *Browser) locked(f func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	f()
}

// Close ends the connection, once its last datagrams have had time to leave.
func (b *Browser) Close() {
	b.stop()
	b.running.Wait()
}
