package mailbox

import (
	"context"
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
)

const (
	// A try is never cut short to make the next, since only the system knows how slow a name server
	// or a handshake may be. The next starts beside it, after a pause that doubles between these.
	firstRedial = 2 * time.Second
	lastRedial  = 30 * time.Second
	// tryLife outlasts Linux's own tries at a connection, which take 127 s.
	tryLife = 130 * time.Second
)

// dial tries each of the server's addresses in turn, until one connects. It returns nil if ctx ends first.
func (c *Client) dial(ctx context.Context) websock.Conn {
	trying, stop := context.WithCancel(ctx)
	defer stop()
	conns := make(chan websock.Conn)
	for tries, pause := 0, firstRedial; ; tries, pause = tries+1, min(2*pause, lastRedial) {
		c.running.Go(func() { c.try(trying, c.urls[tries%len(c.urls)], conns) })
		earliest, latest := time.After(firstRedial), time.After(pause)
		var newRecord <-chan struct{}
		for waiting := true; waiting; {
			select {
			case conn := <-conns:
				return conn
			case <-ctx.Done():
				return nil
			case <-earliest:
				newRecord = c.asked
			case <-newRecord:
				waiting, pause = false, firstRedial/2
			case <-latest:
				waiting = false
			}
		}
	}
}

func (c *Client) try(ctx context.Context, url string, conns chan<- websock.Conn) {
	resolved := func() { c.whileWanted(ctx, func() { c.news.Resolving = false }) }
	dialing, stop := context.WithTimeout(ctx, tryLife)
	defer stop()
	conn, err := c.connect(dialing, url, resolved)
	why, _ := errors.AsType[websock.DialError](err)
	c.whileWanted(ctx, func() {
		c.news.Resolving, c.news.Unreached = false, why.Unreached
		c.news.Intercepted = err != nil && (c.news.Intercepted || why.Intercepted)
	})
	if err != nil {
		return
	}
	select {
	case conns <- conn:
	case <-ctx.Done():
		conn.Close() // another try came first
	}
}
