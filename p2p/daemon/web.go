package daemon

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/internal/page"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/webport"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/relay"
)

const (
	// httpsPort is where clients look for a relay's WebSocket.
	httpsPort = websock.Port
	// defaultConnections take about 120 MiB.
	defaultConnections = 2048
	// defaultConnectionsPerSource are both players of each room that a source may open.
	defaultConnectionsPerSource = 128
)

// Web describes a relay's HTTPS port, by which players come when their network passes no UDP, and browsers
// always. The zero value is none.
type Web struct {
	// Addr is the TCP address to listen on, such as ":443".
	Addr string
	// CertFile and KeyFile are read again when they change. With no certificate, the port speaks plain HTTP.
	CertFile, KeyFile string

	// The rest are set only by the flags, whose help says what they mean.
	domain, certDir, acme             string
	proxies                           []netip.Prefix
	connections, connectionsPerSource int
	page                              fs.FS
}

func (w Web) plain() bool { return w.CertFile == "" && w.domain == "" }

// check finds flags that do not go together.
func (w Web) check() error {
	addr, err := net.ResolveTCPAddr("tcp", w.Addr)
	switch {
	case err != nil:
		return fmt.Errorf("--https is %q; it must be like :443 or 192.0.2.1:443", w.Addr)
	case (w.CertFile == "") != (w.KeyFile == ""):
		return errors.New("give both --tls-cert and --tls-key")
	case w.CertFile != "" && w.domain != "":
		return errors.New("give --domain or --tls-cert, not both")
	case w.plain() && len(w.proxies) == 0 && !addr.IP.IsLoopback():
		return errors.New("--https needs a certificate: give --domain, or --tls-cert and --tls-key; behind a reverse proxy, name that with --proxy")
	}
	return nil
}

// certificates returns nil for plain HTTP.
func (w Web) certificates(log *eventLog) (certificates, error) {
	switch {
	case w.domain != "":
		return newACME(w, log)
	case w.CertFile != "":
		return newCertFiles(w.CertFile, w.KeyFile, log)
	}
	return nil, nil
}

func (w Web) listen() (*net.TCPListener, error) {
	listener, err := net.Listen("tcp", w.Addr)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w; a port below 1024 needs root, or CAP_NET_BIND_SERVICE", err)
	} else if err != nil {
		return nil, err
	}
	return listener.(*net.TCPListener), nil
}

// publicPort is where the world reaches the listener. A proxy stands at 443, and ACME works only if 443 leads here.
func (w Web) publicPort(listener net.Listener) uint16 {
	if w.CertFile == "" || len(w.proxies) > 0 {
		return httpsPort
	}
	return listener.Addr().(*net.TCPAddr).AddrPort().Port()
}

// serveWeb gives the relay's socket the WebSockets that come to listener.
func (d *Daemon) serveWeb(listener *net.TCPListener, w Web, limits relay.Limits) {
	defaults := relay.DefaultLimits()
	cfg := webport.Config{Proxies: w.proxies, Page: http.HandlerFunc(noPage), Deliver: d.socket.Deliver, Limits: webport.Limits{
		Connections:          cmp.Or(w.connections, defaultConnections),
		ConnectionsPerSource: cmp.Or(w.connectionsPerSource, defaultConnectionsPerSource),
		OpensPerSecond:       cmp.Or(limits.HandshakesPerSecond, defaults.HandshakesPerSecond),
		// The relay tells a client who is over its own limit, and so must be the first to notice.
		BytesPerSecond: 2 * cmp.Or(limits.BytesPerSecond, defaults.BytesPerSecond),
	}}
	if w.page != nil {
		cfg.Page = withUDPPort(page.Handler(w.page), d.Addr().Port())
	}
	if d.certificates != nil {
		// A WebSocket needs HTTP/1.1, and one request at a time keeps a connection's cost bounded.
		cfg.TLS = &tls.Config{GetCertificate: d.certificates.get, NextProtos: append([]string{"http/1.1"}, d.certificates.protocols()...)}
	}
	d.web = webport.Serve(listener, cfg)
	d.socket.Attach(d.web)
}

// withUDPPort tells the page that a relay has served it, and at which port that answers STUN.
func withUDPPort(files http.Handler, port uint16) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Server-Timing", fmt.Sprintf("%s;desc=%d", websock.RelayTiming, port))
		files.ServeHTTP(w, r)
	})
}

func noPage(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "This is a game's relay. It was built without the game's web page.", http.StatusNotFound)
}
