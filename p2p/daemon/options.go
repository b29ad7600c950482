package daemon

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/relay"
)

const (
	// defaultDrain ends within the 10 s after which `docker stop` kills. A match that is cut off carries on when the relay is back.
	defaultDrain = 8 * time.Second
	maxKeyBytes  = 1024
)

// options are the flags' values.
type options struct {
	listen, metrics, key, keyFile, logFormat string
	drain                                    time.Duration
	limits                                   relay.Limits
	web                                      Web
	proxies                                  cli.StringSlice
}

type limit[T int | time.Duration] struct {
	name, usage string
	value       *T
}

func (o *options) counts() []limit[int] {
	l := &o.limits
	return []limit[int]{
		{"max-rooms", "rooms in all", &l.Rooms},
		{"max-rooms-per-source", "rooms opened from one IPv4 address or IPv6 /64", &l.RoomsPerSource},
		{"max-guesses", "unknown codes that one source may try in a minute", &l.GuessesPerMinute},
		{"max-spectators", "spectators of one room", &l.Spectators},
		{"max-bytes", "bytes a second from one client, forwarded ones included", &l.BytesPerSecond},
		{"max-ticks", "ticks a second that one room's referee simulates", &l.TicksPerSecond},
		{"max-handshakes", "handshakes a second; one source gets a twentieth", &l.HandshakesPerSecond},
		{"max-stun", "STUN answers a second; one source gets a twentieth", &l.STUNPerSecond},
		{"max-connections", "connections to the HTTPS port", &o.web.connections},
		{"max-connections-per-source", "connections to it from one source", &o.web.connectionsPerSource},
	}
}

func (o *options) durations() []limit[time.Duration] {
	return []limit[time.Duration]{
		{"max-room-age", "a room's longest life", &o.limits.RoomAge},
		{"max-room-idle", "a room's longest life with no word from a player", &o.limits.RoomIdle},
	}
}

// Variable returns the environment variable that stands for a flag.
func Variable(flag string) []string {
	return []string{"BACKTRACK_RELAY_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))}
}

func (o *options) flags() []cli.Flag {
	text := func(name, value, usage string, to *string) cli.Flag {
		return &cli.StringFlag{Name: name, Value: value, Usage: usage, Destination: to, EnvVars: Variable(name)}
	}
	flags := []cli.Flag{
		text("listen", ":"+strconv.Itoa(invite.DefaultPort), "the UDP `ADDR` to listen on", &o.listen),
		text("metrics", "", "serve /metrics and /healthz on this TCP `ADDR`", &o.metrics),
		text("key", "", "let only those with this `KEY` host; guests need only their code", &o.key),
		text("key-file", "", "read the key from `FILE`, which keeps it out of the process list", &o.keyFile),
		text("log", "text", "the log's `FORMAT`: text or json", &o.logFormat),
		&cli.DurationFlag{Name: "drain", Value: defaultDrain, Usage: "how long running matches may hold up a stop", Destination: &o.drain, EnvVars: Variable("drain")},
	}
	flags = append(flags, o.webFlags()...)
	o.limits = relay.DefaultLimits()
	o.web.connections, o.web.connectionsPerSource = defaultConnections, defaultConnectionsPerSource
	const category = "limits"
	for _, l := range o.counts() {
		flags = append(flags, &cli.IntFlag{Name: l.name, Usage: l.usage, Value: *l.value, Destination: l.value, EnvVars: Variable(l.name), Category: category})
	}
	for _, l := range o.durations() {
		flags = append(flags, &cli.DurationFlag{Name: l.name, Usage: l.usage, Value: *l.value, Destination: l.value, EnvVars: Variable(l.name), Category: category})
	}
	return flags
}

func (o *options) webFlags() []cli.Flag {
	const category = "for browsers, and networks that pass no UDP"
	text := func(name, usage string, to *string) cli.Flag {
		return &cli.StringFlag{Name: name, Usage: usage, Destination: to, EnvVars: Variable(name), Category: category}
	}
	return []cli.Flag{
		text("domain", "listen on HTTPS too, with a certificate for `NAME` from Let's Encrypt, whose terms you thereby accept", &o.web.domain),
		text("https", "listen on HTTPS at this TCP `ADDR`; with a certificate, the default is :443", &o.web.Addr),
		text("tls-cert", "use the certificate in `FILE`, which is read again when it changes", &o.web.CertFile),
		text("tls-key", "the `FILE` with that certificate's key", &o.web.KeyFile),
		text("cert-dir", "keep the certificates of --domain in `DIR`", &o.web.certDir),
		text("acme", "get them from the ACME directory at `URL`", &o.web.acme),
		&cli.StringSliceFlag{
			Name: "proxy", Destination: &o.proxies, EnvVars: Variable("proxy"), Category: category,
			Usage: "believe the X-Forwarded-For of a reverse proxy at this `IP` or range; may be repeated",
		},
	}
}

// readWeb returns the zero Web if no flag asks for an HTTPS port. By default that is on ip, the UDP port's address.
func (o *options) readWeb(ip netip.Addr) (Web, error) {
	web := o.web
	for _, text := range o.proxies.Value() {
		proxy, err := parseProxy(strings.TrimSpace(text))
		if err != nil {
			return Web{}, fmt.Errorf("--proxy is %q; it must be like 127.0.0.1 or 10.0.0.0/8", text)
		}
		web.proxies = append(web.proxies, proxy)
	}
	hasCertificate := web.domain+web.CertFile+web.KeyFile != ""
	switch {
	case web.domain == "" && web.acme != "":
		return Web{}, errors.New("--acme goes with --domain")
	case web.Addr != "":
	case hasCertificate && ip.IsValid():
		web.Addr = netip.AddrPortFrom(ip, httpsPort).String()
	case hasCertificate:
		web.Addr = ":" + strconv.Itoa(httpsPort)
	case len(web.proxies) > 0:
		return Web{}, errors.New("--proxy needs --https, with the address that the proxy passes requests to")
	default:
		return Web{}, nil
	}
	return web, web.check()
}

// parseProxy reads an address, or a range of them.
func parseProxy(text string) (netip.Prefix, error) {
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.Unmap().Prefix(ip.Unmap().BitLen())
	}
	return netip.ParsePrefix(text)
}

func (o *options) limitAttrs() (attrs []slog.Attr) {
	for _, l := range o.counts() {
		attrs = append(attrs, slog.Int(l.name, *l.value))
	}
	for _, l := range o.durations() {
		attrs = append(attrs, slog.String(l.name, l.value.String()))
	}
	return attrs
}

// maxLimit keeps a limit's burst, a few times its size, within a 32-bit int.
const maxLimit = 100_000_000

func (o *options) checkLimits() error {
	for _, l := range o.counts() {
		if *l.value < 1 || *l.value > maxLimit {
			return fmt.Errorf("--%s is %d; it must be from 1 to %d", l.name, *l.value, maxLimit)
		}
	}
	for _, l := range o.durations() {
		if *l.value < time.Second {
			return fmt.Errorf("--%s is %v; it must be at least 1s", l.name, *l.value)
		}
	}
	if o.drain < 0 {
		return fmt.Errorf("--drain is %v; it cannot be negative", o.drain)
	}
	return nil
}

func (o *options) logger(w io.Writer) (*slog.Logger, error) {
	switch o.logFormat {
	case "text":
		return slog.New(slog.NewTextHandler(w, nil)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(plain.JSON(w), nil)), nil
	}
	return nil, fmt.Errorf("--log is %q; it must be text or json", o.logFormat)
}

func (o *options) address() (netip.Addr, uint16, error) {
	if ip, err := netip.ParseAddr(o.listen); err == nil {
		return ip, invite.DefaultPort, nil
	}
	addr, err := net.ResolveUDPAddr("udp", o.listen)
	if err != nil {
		return netip.Addr{}, 0, fmt.Errorf("--listen is %q; it must be like :7847, 192.0.2.1:7847 or [::1]:7847", o.listen)
	}
	return addr.AddrPort().Addr(), addr.AddrPort().Port(), nil
}

func (o *options) readKey() (string, error) {
	switch {
	case o.keyFile == "":
		return o.key, nil
	case o.key != "":
		return "", errors.New("give --key or --key-file, not both")
	}
	const enough = 4 * maxKeyBytes // to tell that a key is too long
	text, err := readText(o.keyFile, enough)
	if err != nil {
		return "", fmt.Errorf("reading the key: %w", err)
	}
	key := strings.TrimSpace(text)
	if key == "" || len(key) > maxKeyBytes || strings.ContainsAny(key, "\r\n\x00") {
		return "", fmt.Errorf("%q must hold one line of 1 to %d bytes, in UTF-8: the key", o.keyFile, maxKeyBytes)
	}
	return key, nil
}

// readText returns the start of a file, which may be in UTF-16 or have a byte order mark.
func readText(path string, maxBytes int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes))
	return string(text), errors.Join(err, file.Close())
}
