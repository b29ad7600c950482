package webport

import (
	"context"
	"crypto/tls"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/sources"
)

// limitListener turns away whatever is over a limit, before it costs a handshake.
type limitListener struct {
	*net.TCPListener
	limits  Limits
	proxies []netip.Prefix
	refuses func(netip.Addr) bool
	working sync.WaitGroup

	mutex     sync.Mutex
	conns     map[*clientConn]bool // nil once shut
	perSource map[netip.Prefix]int
	opens     *sources.Rate
	refused   uint64
}

// clientConn is one connection.
type clientConn struct {
	*net.TCPConn
	listener *limitListener
	// addr is the client's, and counted says that its source has been charged. A proxy's request says whom it is for.
	addr    netip.AddrPort
	counted bool
}

func limit(tcp *net.TCPListener, cfg Config) *limitListener {
	return &limitListener{
		TCPListener: tcp, limits: cfg.Limits, proxies: cfg.Proxies, refuses: cfg.Refuses,
		conns: map[*clientConn]bool{}, perSource: map[netip.Prefix]int{}, opens: sources.NewRate(cfg.OpensPerSecond, rand.Uint64()),
	}
}

func addrOf(addr net.Addr) netip.AddrPort {
	tcp := addr.(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(tcp.Addr().Unmap().WithZone(""), tcp.Port())
}

func (l *limitListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.AcceptTCP()
		if err != nil {
			return nil, err
		}
		if c := (&clientConn{TCPConn: conn, listener: l, addr: addrOf(conn.RemoteAddr())}); l.admit(c) {
			return c, nil
		}
		_ = conn.Close() // nothing was written
	}
}

func (l *limitListener) admit(c *clientConn) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	full := l.conns == nil || len(l.conns) >= l.limits.Connections
	unwanted := l.refuses != nil && l.refuses(c.addr.Addr())
	if full || unwanted || !l.isProxy(c.addr.Addr()) && !l.count(c) {
		l.refused++
		return false
	}
	l.conns[c] = true
	return true
}

// count charges c to its source, and reports whether that had room.
func (l *limitListener) count(c *clientConn) bool {
	source := sources.Of(c.addr)
	if l.perSource[source] >= l.limits.ConnectionsPerSource || !l.opens.Allow(time.Now(), c.addr) {
		return false
	}
	l.perSource[source]++
	c.counted = true
	return true
}

func (l *limitListener) uncount(c *clientConn) {
	if !c.counted {
		return
	}
	c.counted = false
	source := sources.Of(c.addr)
	if l.perSource[source]--; l.perSource[source] == 0 {
		delete(l.perSource, source)
	}
}

func (l *limitListener) isProxy(ip netip.Addr) bool {
	return slices.ContainsFunc(l.proxies, func(proxy netip.Prefix) bool { return proxy.Contains(ip) })
}

// identify takes a proxy's word on whom c is for, and reports whether that source has room.
func (l *limitListener) identify(c *clientConn, forwardedFor []string) bool {
	peer := addrOf(c.RemoteAddr())
	if !l.isProxy(peer.Addr()) {
		return true
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.uncount(c) // a proxy may use one connection for many clients
	c.addr = netip.AddrPortFrom(l.clientBehind(peer.Addr(), forwardedFor), peer.Port())
	if !l.conns[c] || !l.count(c) {
		l.refused++
		return false
	}
	return true
}

// clientBehind reads X-Forwarded-For. Each proxy adds its client at the end, so all before the last that is no proxy may be made up.
func (l *limitListener) clientBehind(proxy netip.Addr, forwardedFor []string) netip.Addr {
	client := proxy
	for _, hop := range slices.Backward(strings.Split(strings.Join(forwardedFor, ","), ",")) {
		ip, ok := parseHop(hop)
		if !ok || !l.isProxy(client) {
			break
		}
		client = ip
	}
	return client
}

// parseHop reads an address, with a port or without.
func parseHop(text string) (netip.Addr, bool) {
	text = strings.TrimSpace(text)
	if addr, err := netip.ParseAddrPort(text); err == nil {
		text = addr.Addr().String()
	}
	ip, err := netip.ParseAddr(text)
	return ip.Unmap().WithZone(""), err == nil
}

func (c *clientConn) Close() error {
	l := c.listener
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.uncount(c)
	delete(l.conns, c)
	return c.TCPConn.Close()
}

func (l *limitListener) counts() (open int, refused uint64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(l.conns), l.refused
}

// goWhileOpen runs work, which must end when its connection does, unless the listener has shut.
func (l *limitListener) goWhileOpen(work func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.conns != nil {
		l.working.Go(work)
	}
}

// shut closes the listener and every connection, and waits for their work.
func (l *limitListener) shut() {
	_ = l.Close() // it may be closed already
	l.mutex.Lock()
	for c := range l.conns {
		_ = c.TCPConn.Close() // likewise
	}
	l.conns = nil
	l.mutex.Unlock()
	l.working.Wait()
}

type connKey struct{}

func withConn(ctx context.Context, conn net.Conn) context.Context {
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	return context.WithValue(ctx, connKey{}, conn)
}

func connOf(ctx context.Context) *clientConn { return ctx.Value(connKey{}).(*clientConn) }
