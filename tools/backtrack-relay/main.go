// Backtrack-relay introduces Backtrack players to each other, forwards between
// those who cannot meet, deals mazes and referees desyncs. docs/relay.md is its guide.
//
// This package is flags and wiring only.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/net/netutil"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/tools/internal/daemon"
	"github.com/backtrack-game/backtrack/tools/internal/stop"
)

// release is set by the build: -ldflags "-X main.release=1.2.3".
var release = "0.3.0"

const (
	// maxHTTPConns bounds the connections to the metrics port.
	maxHTTPConns = 32
	// stopPatience is how long after its drain a relay that is stuck is ended.
	stopPatience = 10 * time.Second
)

func main() {
	// A log reader that goes away must not take the matches with it.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(run(context.Background(), os.Args, os.Stdout, os.Stderr))
}

// failure is an error that is not the command line's fault.
type failure struct{ error }

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	err := newApp(stdout, stderr).RunContext(ctx, args)
	if err == nil {
		return 0
	}
	_ = plain.WriteLines(stderr, "backtrack-relay: "+err.Error()) // there is nowhere else to say it
	if errors.As(err, &failure{}) {
		return 1
	}
	return 2
}

func newApp(stdout, stderr io.Writer) *cli.App {
	var o options
	return &cli.App{
		Name:      "backtrack-relay",
		Usage:     "introduce, forward and referee Backtrack matches on one UDP port",
		UsageText: "backtrack-relay [flags]",
		Version:   fmt.Sprintf("%s (protocol %d, rules %d)", release, relay.ProtocolVersion, duel.RulesVersion),
		Flags:     o.flags(), Writer: stdout, ErrWriter: stderr, HideHelpCommand: true,
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return fmt.Errorf("there is no argument %q; see --help", c.Args().First())
			}
			return o.serve(c.Context, stderr)
		},
		OnUsageError:   func(_ *cli.Context, err error, _ bool) error { return fmt.Errorf("%w; see --help", err) },
		ExitErrHandler: func(*cli.Context, error) {},
	}
}

func (o *options) serve(ctx context.Context, stderr io.Writer) error {
	logger, err := o.logger(stderr)
	if err != nil {
		return err
	}
	ip, port, err := o.address()
	if err != nil {
		return err
	}
	cfg, mazes, err := o.config()
	if err != nil {
		return err
	}
	d, err := daemon.Listen(ip, port, cfg, logger)
	if err != nil {
		return failure{err}
	}
	ctx, stopped := stop.Politely(ctx, o.drain+stopPatience)
	defer stopped()
	if o.metrics != "" {
		listener, err := net.Listen("tcp", o.metrics)
		if err != nil {
			return failure{fmt.Errorf("cannot serve metrics: %w", err)}
		}
		server := d.HTTPServer()
		// Serve returns only when closed, and nothing is lost by closing.
		go func() { _ = server.Serve(netutil.LimitListener(listener, maxHTTPConns)) }()
		defer func() { _ = server.Close() }()
		logger.Info("serving /metrics and /healthz", "addr", listener.Addr().String())
	}
	logger.Info("listening", "udp", d.Addr().String(), "release", release, "protocol", relay.ProtocolVersion,
		"rules", duel.RulesVersion, "mazes", mazes, "gated", cfg.Key != invite.RelayKey{})
	logger.LogAttrs(ctx, slog.LevelInfo, "limits", o.limitAttrs()...)
	logger.Info("give players this line; behind a NAT, put in the public name", "line", hostLine(d.LocalAddrs(), cfg.Key != invite.RelayKey{}))
	if err := d.Run(ctx, o.drain); err != nil {
		return failure{err}
	}
	return nil
}

// hostLine is the command that hosts on this relay, by its most public address.
func hostLine(addrs []netip.AddrPort, gated bool) string {
	best := addrs[0]
	for _, addr := range addrs {
		moreWidelyReached := addr.Addr().Is4() && !best.Addr().Is4()
		better := !datagram.IsPublic(best.Addr()) || moreWidelyReached
		if datagram.IsPublic(addr.Addr()) && better {
			best = addr
		}
	}
	line := "backtrack host --relay " + best.String()
	if gated {
		line += " --relay-key KEY"
	}
	return line
}
