package relay_test

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// A relay that referees a game of your own.
func Example() {
	server, err := relay.NewServer(relay.Config{Games: []referee.Game{referee.For(toy.Game{})}})
	if err != nil {
		panic(err)
	}
	socket, err := udp.Listen(netip.MustParseAddr("127.0.0.1"), 0)
	if err != nil {
		panic(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	err = socket.Run(server, func() bool { return ctx.Err() == nil })
	fmt.Println(server.Stats().Rooms, err, socket.Close())
	// Output: 0 <nil> <nil>
}
