// Relay is a server for the sand game, to run on any machine with a public
// address and an open UDP port. Copy it, and put your own game in its place.
//
// At the first SIGTERM or interrupt it takes no new games, and it exits when the
// last has ended. A second ends it at once.
package main

import (
	"errors"
	"flag"
	"log/slog"
	"net/netip"
	"os"
	"os/signal"
	"syscall"

	"github.com/backtrack-game/backtrack/docs/examples/sand/internal/sand"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

func main() {
	var listen netip.AddrPort
	flag.TextVar(&listen, "listen", netip.AddrPortFrom(netip.IPv6Unspecified(), invite.DefaultPort), "the UDP `address` to serve")
	flag.Parse()
	if err := serve(listen); err != nil {
		slog.Error("the relay stopped", "err", err)
		os.Exit(1)
	}
}

func serve(listen netip.AddrPort) error {
	server, err := relay.NewServer(relay.Config{
		Games: []referee.Game{referee.For(sand.Game{})},
		// With a key, only players who have it in Network.RelayKey can host.
		Key: invite.NewRelayKey(os.Getenv("RELAY_KEY")),
		// Players with no direct path send their large states through the relay.
		Limits: relay.Limits{BytesPerSecond: 256 << 10},
	})
	if err != nil {
		return err
	}
	socket, err := udp.Listen(listen.Addr(), listen.Port())
	if err != nil {
		return err
	}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	slog.Info("listening", "address", socket.Addr())

	err = socket.Run(server, func() bool {
		if len(signals) == 0 {
			return true
		}
		server.Drain()
		return len(signals) == 1 && server.Stats().Rooms > 0
	})
	return errors.Join(err, socket.Close())
}
