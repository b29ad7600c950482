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

// Listen binds the relay's UDP port. The zero ip means every address.
func Listen(ip netip.Addr, port uint16, cfg relay.Config, logger *slog.Logger) (*Daemon, error) {
	return listen(ip, port, cfg, nil, newEventLog(logger))
}

// ListenWithWeb is [Listen] for a relay that has an HTTPS port too.
func ListenWithWeb(ip netip.Addr, port uint16, cfg relay.Config, web Web, logger *slog.Logger) (*Daemon, error) {
	log := newEventLog(logger)
	bound, err := web.listen(log)
	if err != nil {
		return nil, err
	}
	cfg.WebPort, cfg.ServesPage = bound.publicPort(), web.Page != nil
	d, err := listen(ip, port, cfg, bound.certificates, log)
	if err != nil {
		return nil, errors.Join(err, bound.listener.Close())
	}
	served := bound.config(cfg.Limits, d.Addr().Port())
	served.Deliver = d.socket.Deliver
	d.web = webport.Serve(bound.listener, served)
	d.socket.Attach(d.web)
	return d, nil
}

func listen(ip netip.Addr, port uint16, cfg relay.Config, certificates certificates, log *eventLog) (d *Daemon, err error) {
	d = &Daemon{certificates: certificates, log: log}
	cfg.Observe = log.observe
	if d.server, err = relay.NewServer(cfg); err != nil {
		return nil, err
	}
	if d.socket, err = udp.Listen(ip, port); err != nil {
		return nil, err
	}
	d.latest.Store(&sample{at: time.Now()})
	return d, nil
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

// LocalAddrs returns the addresses that this machine knows itself by.
func (d *Daemon) LocalAddrs() []netip.AddrPort { return d.socket.LocalAddrs() }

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
