package mailbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
)

const (
	// maxFrame is many times a record's frame, and leaves room for the server's greeting.
	maxFrame = 8 << 10
	// framePause, after each frame that is read, keeps a server that floods from taking a core.
	framePause = 2 * time.Millisecond
	// dialPatience bounds a connection's handshakes.
	dialPatience = 8 * time.Second
	// farewellPatience bounds how long closing the mailbox may hold up the program's exit.
	farewellPatience = time.Second
	// The wait before each new connection doubles between these, until one lasts.
	firstBackOff = time.Second
	lastBackOff  = 2 * time.Minute
)

// CheckURL says why text cannot be a server's address.
func CheckURL(text string) error {
	u, err := url.Parse(text)
	if err == nil && u.Host != "" {
		if u.Scheme == "ws" || u.Scheme == "wss" {
			return nil
		}
	}
	return fmt.Errorf("the mailbox server %q is no ws:// or wss:// address, such as ws://192.0.2.1:4000/v1", text)
}

// Client is a [rendezvous.Service]. It is connected only while it is asked to do something.
type Client struct {
	url  string
	http *http.Client

	mutex   sync.Mutex
	request rendezvous.Request
	news    rendezvous.News
	// hangUp ends the work on the present request's keys.
	hangUp context.CancelFunc

	asked   chan struct{}
	running sync.WaitGroup
}

// New returns a silent client. It connects from bind, if that names an address,
// and only to what resolve returns, through no proxy and no redirect.
func New(url string, bind netip.Addr, resolve Resolver) *Client {
	return &Client{
		url: url, asked: make(chan struct{}, 1), hangUp: func() {},
		http: &http.Client{
			Transport:     &http.Transport{DialContext: dialer(bind, resolve), DisableKeepAlives: true},
			CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("the server redirects") },
		},
	}
}

// Ask implements [rendezvous.Service].
func (c *Client) Ask(request rendezvous.Request) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if request.Keys != c.request.Keys {
		c.hangUp()
		c.news = rendezvous.News{}
		if request.Keys != nil {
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
		began := time.Now()
		c.connect(ctx)
		c.whileWanted(ctx, func() { c.news.Stored = 0 })
		if time.Since(began) > lastBackOff {
			backOff = firstBackOff
		}
		select {
		case <-ctx.Done():
		case <-time.After(backOff):
		}
	}
}

// connect runs one session, until it fails or ctx ends.
func (c *Client) connect(ctx context.Context) {
	dialing, stop := context.WithTimeout(ctx, dialPatience)
	defer stop()
	conn, _, err := websocket.Dial(dialing, c.url, c.dialOptions())
	if err != nil {
		return
	}
	conn.SetReadLimit(maxFrame)
	frames := make(chan []byte)
	go read(conn, frames)
	c.converse(ctx, conn, frames)
	if ctx.Err() != nil {
		sayFarewell(conn, frames)
	}
	_ = conn.CloseNow() // all that matters has been said
	for range frames {
		continue // until the reader has ended
	}
}

func read(conn *websocket.Conn, frames chan<- []byte) {
	defer close(frames)
	for {
		// A read that is cancelled closes the connection, so this one never is.
		_, data, err := conn.Read(context.Background())
		if err != nil {
			return
		}
		frames <- data
		time.Sleep(framePause)
	}
}

func (c *Client) converse(ctx context.Context, conn *websocket.Conn, frames <-chan []byte) {
	var session Session
	for !session.Failed() {
		turn := pace.NewTurn(time.Now(), pingEvery)
		var send []Frame
		c.whileWanted(ctx, func() { send = session.Advance(&turn, c.request) })
		if !write(ctx, conn, send...) || session.Failed() {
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

func write(ctx context.Context, conn *websocket.Conn, frames ...Frame) bool {
	// Frames are too small to block for long, and a write that is cancelled closes the connection.
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), farewellPatience)
	defer stop()
	for _, frame := range frames {
		if wsjson.Write(ctx, conn, frame) != nil {
			return false
		}
	}
	return true
}

// sayFarewell closes the mailbox, and then the connection.
func sayFarewell(conn *websocket.Conn, frames <-chan []byte) {
	if !write(context.Background(), conn, Farewell()) {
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
