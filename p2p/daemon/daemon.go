// Package daemon runs a relay as a service: flags, a socket, logs, metrics and an
// orderly stop. [Main] is all that most need. Nothing in it may block the relay's loop, neither a full log
// pipe nor a slow scraper.
package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/webport"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// sampleEvery is how often the loop publishes its figures. Taking them walks every room.
const sampleEvery = 250 * time.Millisecond

// Daemon is a relay on a socket.
type Daemon struct {
	server       *relay.Server
	socket       *udp.Socket
	web          *webport.Port // nil without one
	certificates certificates  // nil unless that speaks TLS
	log          *eventLog
	latest       atomic.Pointer[sample]
}

// sample is the loop's state, for other goroutines to read.
type sample struct {
	relay.Stats
	at       time.Time
	draining bool
}

// Listen binds the relay's UDP port, and its HTTPS port if web describes one. The zero ip means every address.
func Listen(ip netip.Addr, port uint16, cfg relay.Config, web Web, logger *slog.Logger) (d *Daemon, err error) {
	d = &Daemon{log: newEventLog(logger)}
	d.latest.Store(&sample{at: time.Now()})
	cfg.Observe = d.log.observe
	if d.certificates, err = web.certificates(d.log); err != nil {
		return nil, err
	}
	if web.Addr == "" {
		err = d.listenUDP(ip, port, cfg)
	} else {
		err = d.listenOnBoth(ip, port, cfg, web)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// listenOnBoth opens the HTTPS port first, since the relay tells its players where that is.
func (d *Daemon) listenOnBoth(ip netip.Addr, port uint16, cfg relay.Config, web Web) error {
	listener, err := web.listen()
	if err != nil {
		return err
	}
	cfg.WebPort, cfg.ServesPage = web.publicPort(listener), web.page != nil
	if err := d.listenUDP(ip, port, cfg); err != nil {
		return errors.Join(err, listener.Close())
	}
	d.serveWeb(listener, web, cfg.Limits)
	return nil
}

func (d *Daemon) listenUDP(ip netip.Addr, port uint16, cfg relay.Config) (err error) {
	if d.server, err = relay.NewServer(cfg); err == nil {
		d.socket, err = udp.Listen(ip, port)
	}
	return err
}

// WebAddr returns where the relay listens for HTTPS, or the zero address.
func (d *Daemon) WebAddr() netip.AddrPort {
	if d.web == nil {
		return netip.AddrPort{}
	}
	return d.web.Addr()
}

// Addr returns where the relay listens.
func (d *Daemon) Addr() netip.AddrPort { return d.socket.Addr() }

// Stats returns the relay's figures, at most a quarter of a second old. It may
// be called from any goroutine.
func (d *Daemon) Stats() relay.Stats { return d.latest.Load().Stats }

// Run serves until ctx ends. It then takes no new rooms, and returns once no
// match is running or drain has passed. It closes the socket.
func (d *Daemon) Run(ctx context.Context, drain time.Duration) error {
	defer d.log.start()()
	if d.certificates != nil {
		go d.certificates.keep(ctx) // a request to an authority cannot be cut short, so nothing waits for it
	}
	var deadline time.Time
	err := d.socket.Run(d.server, func() bool {
		stopping := deadline.IsZero() && ctx.Err() != nil
		if !stopping && time.Since(d.latest.Load().at) < sampleEvery {
			return true
		}
		now, stats := time.Now(), d.server.Stats()
		matches := stats.Direct + stats.Forwarded
		if stopping {
			deadline = now.Add(drain)
			d.server.Drain()
			d.log.add("draining", slog.Int("matches", matches), slog.Duration("for_at_most", drain))
		}
		d.latest.Store(&sample{Stats: stats, at: now, draining: !deadline.IsZero()})
		awaitsMatches := matches > 0 && now.Before(deadline)
		return deadline.IsZero() || awaitsMatches
	})
	d.log.add("stopped", slog.Int("rooms", d.Stats().Rooms))
	if closeErr := d.socket.Close(); err == nil {
		err = closeErr
	}
	return err
}
