package mailbox

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/job"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
)

const (
	// maxFrame is many times a record's frame, and leaves room for the server's greeting.
	maxFrame = 8 << 10
	// framePause, after each frame that is read, keeps a server that floods from taking a core.
	framePause = 2 * time.Millisecond
	// farewellPatience bounds how long closing the mailbox may hold up the program's exit.
	farewellPatience = time.Second
	// The wait after a connection has failed doubles between these, until one lasts.
	firstBackOff = time.Second
	lastBackOff  = 2 * time.Minute
)

// CheckURL says why text cannot be a server's address.
func CheckURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || (u.Scheme != "ws" && u.Scheme != "wss") {
		return fmt.Errorf("the mailbox server %q is no ws:// or wss:// address, such as ws://192.0.2.1:4000/v1", text)
	}
	return nil
}

// Client is a [rendezvous.Service]. It is connected only while it is asked to do something.
type Client struct {
	urls    []string
	connect Connect

	mutex   sync.Mutex
	request rendezvous.Request
	news    rendezvous.News
	// hangUp ends the work on the present request's keys.
	hangUp context.CancelFunc

	asked   chan struct{}
	running sync.WaitGroup
}

// Connect opens a WebSocket. It calls resolved when the server's name has been looked up, well or not.
type Connect func(ctx context.Context, url string, resolved func()) (websock.Conn, error)

// New returns a silent client of one server, which is at each of urls.
func New(connect Connect, urls ...string) *Client {
	return &Client{urls: urls, connect: connect, asked: make(chan struct{}, 1), hangUp: func() {}}
}

// Ask implements [rendezvous.Service].
func (c *Client) Ask(request rendezvous.Request) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if request.Keys != c.request.Keys {
		c.hangUp()
		c.news = rendezvous.News{Refusal: c.news.Refusal}
		if request.Keys != nil && c.news.Refusal == "" {
			c.news.Resolving = true
			var ctx context.Context
			ctx, c.hangUp = context.WithCancel(context.Background())
			c.running.Go(func() { c.keepConnected(ctx) })
		}
	}
	c.request = request
	select {
	case c.asked <- struct{}{}:
	default: // the last nudge has yet to be taken
	}
}

// News implements [rendezvous.Service].
func (c *Client) News() rendezvous.News {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.news.Take()
}

// Close closes the mailbox, and returns once the server knows or a second has passed.
func (c *Client) Close() {
	c.Ask(rendezvous.Request{})
	c.running.Wait()
}

func (c *Client) keepConnected(ctx context.Context) {
	for backOff := firstBackOff; ctx.Err() == nil; backOff = min(2*backOff, lastBackOff) {
		conn := c.dial(ctx)
		if conn == nil {
			return
		}
		began := time.Now()
		end := c.use(ctx, conn)
		c.whileWanted(ctx, func() { c.news.Answers, c.news.Stored = false, 0 })
		if end == Refused {
			return
		}
		if end == Closed || time.Since(began) > lastBackOff {
			backOff = firstBackOff
		}
		job.Sleep(ctx, backOff)
	}
}

// use runs one session, until it or ctx ends.
func (c *Client) use(ctx context.Context, conn websock.Conn) End {
	frames := make(chan []byte)
	go read(conn, frames)
	var session Session
	c.converse(ctx, &session, conn, frames)
	if leaving := ctx.Err() != nil && session.opened; leaving || session.End() == Closed {
		sayFarewell(conn, frames, session.Farewell())
	}
	conn.Close()
	for range frames {
		continue // until the reader has ended
	}
	return session.End()
}

func read(conn websock.Conn, frames chan<- []byte) {
	defer close(frames)
	for {
		data, err := conn.Read()
		if err != nil {
			return
		}
		frames <- data
		time.Sleep(framePause)
	}
}

func (c *Client) converse(ctx context.Context, session *Session, conn websock.Conn, frames <-chan []byte) {
	for session.End() == NotEnded {
		turn := pace.NewTurn(time.Now(), pingEvery)
		var send []Frame
		c.whileWanted(ctx, func() { send = session.Advance(&turn, c.request) })
		if !write(conn, send...) || session.End() != NotEnded {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-c.asked:
		case <-time.After(time.Until(turn.Wake)):
		case data, open := <-frames:
			if !open {
				return
			}
			c.whileWanted(ctx, func() { session.Receive(data, &c.news) })
		}
	}
}

// whileWanted runs f under the lock, unless the request that ctx belongs to has been replaced.
func (c *Client) whileWanted(ctx context.Context, f func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if ctx.Err() == nil {
		f()
	}
}

func write(conn websock.Conn, frames ...Frame) bool {
	// Frames are too small to block for long.
	defer time.AfterFunc(farewellPatience, conn.Close).Stop()
	for _, frame := range frames {
		if text, err := json.Marshal(frame); err != nil || conn.Write(text) != nil {
			return false
		}
	}
	return true
}

// sayFarewell closes the mailbox, and then the connection.
func sayFarewell(conn websock.Conn, frames <-chan []byte, farewell []Frame) {
	if !write(conn, farewell...) {
		return
	}
	for patience := time.After(farewellPatience); ; {
		select {
		case <-patience:
			return
		case data, open := <-frames:
			var frame Frame
			if !open || json.Unmarshal(data, &frame) != nil || frame.Type == "closed" {
				return
			}
		}
	}
}
