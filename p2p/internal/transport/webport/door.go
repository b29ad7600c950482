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

// door is a listener that turns away whatever is over a limit, before it costs a handshake.
type door struct {
	*net.TCPListener
	limits  Limits
	proxies []netip.Prefix
	refuses func(netip.Addr) bool
	working sync.WaitGroup

	mutex     sync.Mutex
	visitors  map[*visitor]bool // nil once shut
	perSource map[netip.Prefix]int
	opens     *sources.Rate
	refused   uint64
}

// visitor is one connection.
type visitor struct {
	*net.TCPConn
	door *door
	// addr is the client's, and counted says that its source has been charged. A proxy's request says whom it is for.
	addr    netip.AddrPort
	counted bool
}

func newDoor(listener *net.TCPListener, cfg Config) *door {
	return &door{
		TCPListener: listener, limits: cfg.Limits, proxies: cfg.Proxies, refuses: cfg.Refuses,
		visitors: map[*visitor]bool{}, perSource: map[netip.Prefix]int{}, opens: sources.NewRate(cfg.OpensPerSecond, rand.Uint64()),
	}
}

func addrOf(addr net.Addr) netip.AddrPort {
	tcp := addr.(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(tcp.Addr().Unmap().WithZone(""), tcp.Port())
}

func (d *door) Accept() (net.Conn, error) {
	for {
		conn, err := d.AcceptTCP()
		if err != nil {
			return nil, err
		}
		if v := (&visitor{TCPConn: conn, door: d, addr: addrOf(conn.RemoteAddr())}); d.admit(v) {
			return v, nil
		}
		_ = conn.Close() // nothing was written
	}
}

func (d *door) admit(v *visitor) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	full := d.visitors == nil || len(d.visitors) >= d.limits.Connections
	unwanted := d.refuses != nil && d.refuses(v.addr.Addr())
	if full || unwanted || !d.isProxy(v.addr.Addr()) && !d.count(v) {
		d.refused++
		return false
	}
	d.visitors[v] = true
	return true
}

// count charges v to its source, and reports whether that had room.
func (d *door) count(v *visitor) bool {
	source := sources.Of(v.addr)
	if d.perSource[source] >= d.limits.ConnectionsPerSource || !d.opens.Allow(time.Now(), v.addr) {
		return false
	}
	d.perSource[source]++
	v.counted = true
	return true
}

func (d *door) uncount(v *visitor) {
	if !v.counted {
		return
	}
	v.counted = false
	source := sources.Of(v.addr)
	if d.perSource[source]--; d.perSource[source] == 0 {
		delete(d.perSource, source)
	}
}

func (d *door) isProxy(ip netip.Addr) bool {
	return slices.ContainsFunc(d.proxies, func(proxy netip.Prefix) bool { return proxy.Contains(ip) })
}

// identify takes a proxy's word on whom v is for, and reports whether that source has room.
// Each proxy adds its client at the end, so all before the last that is no proxy may be made up.
func (d *door) identify(v *visitor, forwardedFor []string) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	client := addrOf(v.RemoteAddr())
	if !d.isProxy(client.Addr()) {
		return true
	}
	d.uncount(v) // a proxy may use one connection for many clients
	for _, hop := range slices.Backward(strings.Split(strings.Join(forwardedFor, ","), ",")) {
		ip, ok := parseHop(hop)
		if !ok || !d.isProxy(client.Addr()) {
			break
		}
		client = netip.AddrPortFrom(ip, client.Port())
	}
	v.addr = client
	if !d.visitors[v] || !d.count(v) {
		d.refused++
		return false
	}
	return true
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

func (v *visitor) Close() error {
	d := v.door
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.uncount(v)
	delete(d.visitors, v)
	return v.TCPConn.Close()
}

func (d *door) counts() (open int, refused uint64) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return len(d.visitors), d.refused
}

// goWhileOpen runs work, which must end when its connection does, unless the door has shut.
func (d *door) goWhileOpen(work func()) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.visitors != nil {
		d.working.Go(work)
	}
}

// shut closes the listener and every connection, and waits for their work.
func (d *door) shut() {
	_ = d.Close() // it may be closed already
	d.mutex.Lock()
	for v := range d.visitors {
		_ = v.TCPConn.Close() // likewise
	}
	d.visitors = nil
	d.mutex.Unlock()
	d.working.Wait()
}

type visitorKey struct{}

func withVisitor(ctx context.Context, conn net.Conn) context.Context {
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	return context.WithValue(ctx, visitorKey{}, conn)
}

func visitorOf(ctx context.Context) *visitor { return ctx.Value(visitorKey{}).(*visitor) }
