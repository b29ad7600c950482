//go:build !js

package services

import (
	"context"
	"crypto/rand"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/job"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/dht"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

const (
	// tryAgainAfter is the wait after a socket could not be opened, and between look-ups of a name while no node answers.
	tryAgainAfter = 10 * time.Second
	// addrsPerName leaves room for each bootstrap name, and gets past one dead address.
	addrsPerName = 2
	// saveAfter is when good nodes are first saved, in case the program is killed.
	saveAfter = 5 * time.Second
	// readPause, after each datagram, keeps nodes that flood from taking a core.
	readPause = time.Millisecond
)

// Open returns silent services, the DHT first. They reach only what the game's own socket
// could, so with that on loopback nothing leaves the machine.
func Open(cfg Config, game *udp.Socket) Set {
	mailboxes := OpenMailboxes(cfg, mailbox.Beside(game))
	if cfg.NoDHT {
		return mailboxes
	}
	if len(cfg.DHT) == 0 {
		cfg.DHT = DefaultDHT()
	}
	return append(Set{newDHT(cfg, game)}, mailboxes...)
}

// dhtService gives a client a socket for as long as it has something to do.
type dhtService struct {
	bootstrap []string
	game      *udp.Socket
	cache     nodeCache

	mutex   sync.Mutex
	client  *dht.Client
	keys    *rendezvous.Keys
	names   map[string]error // how each bootstrap name's last look-up went, once there has been one
	stop    context.CancelFunc
	running sync.WaitGroup
}

func newDHT(cfg Config, game *udp.Socket) *dhtService {
	return &dhtService{
		bootstrap: cfg.DHT, game: game, cache: newNodeCache(cfg),
		client: dht.New(rand.Reader), names: map[string]error{}, stop: func() {},
	}
}

func (c *dhtService) Ask(request rendezvous.Request) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.client.Ask(request)
	if request.Keys == c.keys {
		return
	}
	c.stop()
	if c.keys = request.Keys; c.keys != nil {
		var ctx context.Context
		ctx, c.stop = context.WithCancel(context.Background())
		c.running.Go(func() { c.run(ctx) })
	}
}

func (c *dhtService) News() rendezvous.News {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	news := c.client.News()
	if news.Answers {
		return news
	}
	var resolving bool
	for _, name := range c.bootstrap {
		err, lookedUp := c.names[name]
		if lookedUp && err == nil {
			return news
		}
		resolving = resolving || !lookedUp
	}
	if news.Resolving = resolving; !resolving {
		news.Unreached = c.names[c.bootstrap[0]].Error()
	}
	return news
}

func (c *dhtService) Close() {
	c.Ask(rendezvous.Request{})
	c.running.Wait()
}

func (c *dhtService) locked(f func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	f()
}

func (c *dhtService) run(ctx context.Context) {
	socket, err := c.game.Sibling()
	for ; err != nil; socket, err = c.game.Sibling() {
		for _, name := range c.bootstrap {
			c.locked(func() { c.names[name] = err })
		}
		if !job.Sleep(ctx, tryAgainAfter) {
			return
		}
	}
	context.AfterFunc(ctx, func() { _ = socket.Close() }) // UDP has nothing to flush
	remembered := c.cache.load()
	c.locked(func() { c.client.AddGoodNodes(remembered) })
	for _, name := range c.bootstrap {
		c.running.Go(func() { c.resolve(ctx, socket, name) })
	}
	saved := time.AfterFunc(saveAfter, c.save)
	_ = socket.Run(&dhtMachine{service: c}, func() bool { return true }) // it ends only by Close
	saved.Stop()
	c.save()
}

// resolve looks a name up, and again for as long as no node answers: behind a sign-in page, it may mean the page.
func (c *dhtService) resolve(ctx context.Context, socket *udp.Socket, name string) {
	host, port, _ := invite.SplitServer(name, dhtPort) // Config.Check has passed it
	for answers := false; ; c.locked(func() { answers = c.client.Answers() }) {
		if !answers {
			addrs, err := socket.Resolve(ctx, host, port)
			addrs = slices.DeleteFunc(addrs, func(a netip.AddrPort) bool { return a.Addr().Is6() })
			c.locked(func() {
				c.names[name] = err
				c.client.AddBootstrap(addrs[:min(len(addrs), addrsPerName)]...)
			})
		}
		if !job.Sleep(ctx, tryAgainAfter) {
			return
		}
	}
}

func (c *dhtService) save() {
	var good []dht.Node
	c.locked(func() { good = c.client.GoodNodes() })
	c.cache.save(good)
}

// dhtMachine is the client, as one socket's goroutine sees it.
type dhtMachine struct {
	service *dhtService
	out     datagram.Outbox
}

func (m *dhtMachine) Receive(now time.Time, d datagram.Datagram) {
	m.service.locked(func() { m.service.client.Receive(now, d) })
	time.Sleep(readPause)
}

func (m *dhtMachine) Advance(now time.Time) (_ []datagram.Datagram, wake time.Time) {
	m.service.locked(func() {
		var send []datagram.Datagram
		send, wake = m.service.client.Advance(now)
		for _, d := range send {
			m.out.Add(d)
		}
	})
	return m.out.Take(), wake
}
