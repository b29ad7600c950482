// Package webport is a relay's HTTP port. It takes WebSockets, and passes their
// datagrams to and from the relay's loop. It faces strangers, so everything is
// bounded, and no connection may ever make the loop or another connection wait.
package webport

import (
	"context"
	"crypto/tls"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
)

const (
	// handshakeLimit bounds TLS's handshake, then a request, and then the wait for another.
	handshakeLimit = 10 * time.Second
	// silenceLimit ends a WebSocket. A client in a room speaks twice a second.
	silenceLimit = 15 * time.Second
	// downloadLimit is time for the page at 150 kbit/s.
	downloadLimit  = 5 * time.Minute
	maxHeaderBytes = 8 << 10
	// minCharge is the least that a message counts for, as at the relay.
	minCharge = 64
)

// Config describes a port.
type Config struct {
	// TLS is nil for plain HTTP.
	TLS *tls.Config
	// Proxies are the reverse proxies whose X-Forwarded-For is believed.
	Proxies []netip.Prefix
	// Refuses, if set, turns callers away by their address.
	Refuses func(netip.Addr) bool
	// Page, if set, answers every request that is not for a WebSocket.
	Page http.Handler
	Limits
	// Deliver is given each datagram, on its connection's goroutine. If it is nil, WebSockets are refused.
	Deliver func(datagram.Datagram)
}

// Limits bound what strangers can use. A source is an IPv4 address or an IPv6 /64.
type Limits struct {
	Connections, ConnectionsPerSource int
	// OpensPerSecond bounds new connections in all. One source gets a twentieth.
	OpensPerSecond int
	// BytesPerSecond is how fast one WebSocket is read.
	BytesPerSecond int
}

// Stats are a port's figures.
type Stats struct {
	// Connections are open now, and WebSockets are among them.
	Connections, WebSockets int
	// Refused counts the connections that met a limit, and Stale the datagrams that a client was too slow for.
	Refused, Stale uint64
}

// Port is a listening port. It is a tunnel for the datagrams that name a WebSocket.
type Port struct {
	cfg      Config
	server   *http.Server
	listener *limitListener
	pages    *rate.Limiter
	stale    atomic.Uint64
	running  sync.WaitGroup

	mutex  sync.Mutex
	queues map[datagram.WebSocket]websock.Queue
	last   datagram.WebSocket
}

// Serve takes listener over, until Close.
func Serve(listener *net.TCPListener, cfg Config) *Port {
	p := &Port{cfg: cfg, listener: limit(listener, cfg), pages: rate.NewLimiter(pageBytesPerSecond, pageBytesPerSecond), queues: map[datagram.WebSocket]websock.Queue{}}
	routes := http.NewServeMux()
	if cfg.Deliver != nil {
		routes.HandleFunc("GET "+websock.Path, p.upgrade)
	}
	if cfg.Page != nil {
		routes.HandleFunc("/", p.servePage)
	}
	p.server = &http.Server{
		Handler: routes, MaxHeaderBytes: maxHeaderBytes, ConnContext: withConn,
		ReadTimeout: handshakeLimit, IdleTimeout: handshakeLimit, WriteTimeout: downloadLimit,
		ErrorLog: silentLog(), // its lines hold addresses, and a stranger can cause any number
	}
	var accepts net.Listener = p.listener
	if cfg.TLS != nil {
		accepts = tls.NewListener(p.listener, cfg.TLS)
	}
	p.running.Go(func() { _ = p.server.Serve(accepts) }) // it ends only by Close
	return p
}

func silentLog() *log.Logger { return slog.NewLogLogger(slog.DiscardHandler, slog.LevelError) }

// Addr returns where the port listens.
func (p *Port) Addr() netip.AddrPort { return addrOf(p.listener.Addr()) }

// admit returns who is asking, or nil if they have been turned away.
func (p *Port) admit(w http.ResponseWriter, r *http.Request) *clientConn {
	from := connOf(r.Context())
	if !p.listener.identify(from, r.Header.Values("X-Forwarded-For")) {
		http.Error(w, "There are too many connections from your address.", http.StatusTooManyRequests)
		return nil
	}
	return from
}

func (p *Port) upgrade(w http.ResponseWriter, r *http.Request) {
	from := p.admit(w, r)
	if from == nil {
		return
	}
	allowance := rate.NewLimiter(rate.Limit(p.cfg.BytesPerSecond), max(2*p.cfg.BytesPerSecond, datagram.MaxSize))
	charge := func(message []byte) { _ = allowance.WaitN(context.Background(), max(len(message), minCharge)) } // it fits the burst
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{
		InsecureSkipVerify: true, // a page on any site may use a relay, which has no cookies and trusts nobody
		OnPingReceived:     func(_ context.Context, ping []byte) bool { charge(ping); return true },
		OnPongReceived:     func(_ context.Context, pong []byte) { charge(pong) },
	})
	if err != nil {
		return // it has been answered
	}
	websock.KeepShallow(from.TCPConn)
	// On a goroutine of its own, it does not keep the request, and the deep stack of a TLS handshake.
	p.listener.goWhileOpen(func() { p.carry(websock.Wrap(conn), from, charge) })
}

// carry returns once conn has failed or fallen silent.
func (p *Port) carry(conn websock.Conn, from *clientConn, charge func([]byte)) {
	id, queue := p.register()
	ended := make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() { queue.WriteTo(conn, ended) })
	for {
		_ = from.SetReadDeadline(time.Now().Add(silenceLimit)) // it fails only once closed, as the read then does
		data, err := conn.Read()
		if err != nil {
			break
		}
		p.cfg.Deliver(datagram.Datagram{Remote: from.addr, WebSocket: id, Data: data})
		charge(data)
	}
	p.forget(id)
	close(ended)
	conn.Close()
	writer.Wait()
}

func (p *Port) register() (datagram.WebSocket, websock.Queue) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for taken := true; taken || p.last == 0; _, taken = p.queues[p.last] {
		p.last++
	}
	queue := websock.NewQueue(func() { p.stale.Add(1) })
	p.queues[p.last] = queue
	return p.last, queue
}

func (p *Port) forget(id datagram.WebSocket) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	delete(p.queues, id)
}

// Send reports whether d is for a WebSocket, and queues it if that is still open.
func (p *Port) Send(d datagram.Datagram) bool {
	if d.WebSocket == 0 {
		return false
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if queue, open := p.queues[d.WebSocket]; open {
		queue.Add(d.Data)
	}
	return true
}

// Stats may be called from any goroutine.
func (p *Port) Stats() Stats {
	stats := Stats{Stale: p.stale.Load()}
	stats.Connections, stats.Refused = p.listener.counts()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	stats.WebSockets = len(p.queues)
	return stats
}

// Close ends every connection. Deliver must not be waiting.
func (p *Port) Close() {
	p.listener.shut()
	_ = p.server.Close() // it has nothing left to close
	p.running.Wait()
}
