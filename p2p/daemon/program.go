package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/net/netutil"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/stop"
)

const (
	// maxHTTPConns bounds the connections to the metrics port.
	maxHTTPConns = 32
	// stopPatience is how long after its drain a relay that is stuck is ended.
	stopPatience = 10 * time.Second
)

// Main is the whole of a relay for these games, with the flags, logs and metrics of
// backtrack-relay, which docs/relay.md describes. It does not return.
//
//	func main() { daemon.Main(referee.For(Game{})) }
func Main(games ...referee.Game) {
	Program{
		Name:      filepath.Base(os.Args[0]),
		Configure: func() (relay.Config, []any, error) { return relay.Config{Games: games}, nil, nil },
	}.Main()
}

// Program is a relay's command line, for one that needs more than [Main].
type Program struct {
	// Name is the program's, and Version what --version prints.
	Name, Version string
	// Flags are the program's own.
	Flags []cli.Flag
	// Configure is called once the flags have been read. The key and the limits are then put into
	// its result. about is added to the log's first line, as names and values.
	Configure func() (cfg relay.Config, about []any, err error)
	// HostLine, if set, returns what the log tells players to run, given the relay's HOST or HOST:PORT. Otherwise it gives that.
	HostLine func(relay string, gated bool) string
	// Page, if set, is the game for browsers, which the HTTPS port then serves, with index.html at "/". Its
	// scripts and styles must be files, and not inline. NAME.gz is served as NAME. A browser may keep what
	// is under "immutable/" for a year, so give each build new names there.
	Page fs.FS
}

// Main runs the program on this process's arguments, and exits.
func (p Program) Main() {
	// A log reader that goes away must not take the matches with it.
	const sigPipe = 13 // which has no name in a browser
	signal.Ignore(syscall.Signal(sigPipe))
	os.Exit(p.Run(context.Background(), os.Args, os.Stdout, os.Stderr))
}

// failure is an error that is not the command line's fault.
type failure struct{ error }

// Run serves until ctx ends or a signal comes. The status is 1 after a failure, and 2 for a bad command line.
func (p Program) Run(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	err := p.newApp(stdout, stderr).RunContext(ctx, args)
	if err == nil {
		return 0
	}
	_ = plain.WriteLines(stderr, p.Name+": "+err.Error()) // there is nowhere else to say it
	if errors.As(err, &failure{}) {
		return 1
	}
	return 2
}

func (p Program) newApp(stdout, stderr io.Writer) *cli.App {
	var o options
	return &cli.App{
		Name:      p.Name,
		Usage:     "introduce, forward and referee matches",
		UsageText: p.Name + " [flags]",
		Version:   p.Version,
		Flags:     append(o.flags(), p.Flags...), Writer: stdout, ErrWriter: stderr, HideHelpCommand: true,
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return fmt.Errorf("there is no argument %q; see --help", c.Args().First())
			}
			return p.serve(c.Context, &o, stderr)
		},
		OnUsageError:   func(_ *cli.Context, err error, _ bool) error { return fmt.Errorf("%w; see --help", err) },
		ExitErrHandler: func(*cli.Context, error) {},
	}
}

func (p Program) serve(ctx context.Context, o *options, stderr io.Writer) error {
	logger, err := o.logger(stderr)
	if err != nil {
		return err
	}
	ip, port, err := o.address()
	if err != nil {
		return err
	}
	key, err := o.readKey()
	if err = errors.Join(err, o.checkLimits()); err != nil {
		return err
	}
	web, err := o.readWeb(ip)
	if err != nil {
		return err
	}
	cfg, about, err := p.Configure()
	if err != nil {
		return err
	}
	cfg.Key, cfg.Limits, web.page = invite.NewRelayKey(key), o.limits, p.Page

	var metrics net.Listener
	if o.metrics != "" {
		if metrics, err = net.Listen("tcp", o.metrics); err != nil {
			return failure{fmt.Errorf("cannot serve metrics: %w", err)}
		}
		defer func() { _ = metrics.Close() }() // its server may have done so
	}
	d, err := Listen(ip, port, cfg, web, logger)
	if err != nil {
		return failure{err}
	}
	ctx, stopped := stop.Politely(ctx, o.drain+stopPatience)
	defer stopped()
	if metrics != nil {
		server := d.metricsServer()
		// Serve returns only when closed, and nothing is lost by closing.
		go func() { _ = server.Serve(netutil.LimitListener(metrics, maxHTTPConns)) }()
		defer func() { _ = server.Close() }()
		logger.Info("serving /metrics and /healthz", "addr", metrics.Addr().String())
	}

	logger.Info("listening", slices.Concat([]any{"udp", d.Addr().String(), "protocol", relay.ProtocolVersion}, about, []any{"gated", key != ""})...)
	logger.LogAttrs(ctx, slog.LevelInfo, "limits", o.limitAttrs()...)
	name, advice := web.domain, "behind a NAT, put in the public name"
	if web.Addr != "" {
		logWeb(logger, web, d.WebAddr())
		name, advice = cmp.Or(name, "NAME"), "it must have the name that the certificate is for"
	}
	logger.Info("give players this line; "+advice, "line", p.hostLine(publicName(d.socket.LocalAddrs(), name), key != ""))
	if err := d.Run(ctx, o.drain); err != nil {
		return failure{err}
	}
	return nil
}

func logWeb(logger *slog.Logger, web Web, addr netip.AddrPort) {
	logger.Info("listening for WebSockets", "tcp", addr.String(), "tls", !web.plain(), "page", web.page != nil)
	switch {
	case web.plain() && len(web.proxies) == 0:
		logger.Info("every client counts as one source; name your reverse proxy with --proxy")
	case addr.Port() != httpsPort && len(web.proxies) == 0:
		logger.Info("players whose network passes no UDP look at TCP port 443, which must lead here")
	}
}

func (p Program) hostLine(relay string, gated bool) string {
	if p.HostLine == nil {
		return relay
	}
	return p.HostLine(relay, gated)
}

// publicName returns how players reach the relay: by domain if there is one, or else at its most public address.
func publicName(addrs []netip.AddrPort, domain string) string {
	best := addrs[0]
	for _, addr := range addrs {
		moreWidelyReached := addr.Addr().Is4() && !best.Addr().Is4()
		better := !datagram.IsPublic(best.Addr()) || moreWidelyReached
		if datagram.IsPublic(addr.Addr()) && better {
			best = addr
		}
	}
	switch {
	case domain == "":
		return best.String()
	case best.Port() == invite.DefaultPort:
		return domain
	}
	return net.JoinHostPort(domain, strconv.Itoa(int(best.Port())))
}
