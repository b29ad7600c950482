// Package mailboxsim models a magic-wormhole mailbox server, and a connection
// to it on a simulated network's clock.
package mailboxsim

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
)

// Server keeps mailboxes. The zero value is ready.
type Server struct {
	// Down breaks every simulated connection, and refuses new ones.
	Down bool
	// Welcome is what it greets with.
	Welcome mailbox.Welcome

	boxes map[string]*box
}

type box struct {
	messages  []mailbox.Frame
	open      map[string]bool // by side. As on the real server, one that has closed stays so
	listeners []*Conn
}

// Mailboxes returns how many have not been closed by all who opened them.
func (s *Server) Mailboxes() int { return len(s.boxes) }

// Conn is the server's end of a connection.
type Conn struct {
	server     *Server
	send       func(mailbox.Frame)
	side, name string
}

// Accept opens a connection, whose frames go to send.
func (s *Server) Accept(send func(mailbox.Frame)) *Conn {
	send(mailbox.Frame{Type: "welcome", Welcome: s.Welcome})
	return &Conn{server: s, send: send}
}

// Receive takes one of the client's frames.
func (c *Conn) Receive(frame mailbox.Frame) {
	b := c.server.boxes[c.name]
	switch {
	case frame.Type == "ping":
		c.send(mailbox.Frame{Type: "pong"})
	case frame.Type == "bind":
		c.side = frame.Side
	case frame.Type == "open" && c.side != "":
		c.open(frame.Mailbox)
	case frame.Type == "add" && b != nil:
		message := mailbox.Frame{Type: "message", Side: c.side, Phase: frame.Phase, Body: frame.Body}
		b.messages = append(b.messages, message)
		for _, listener := range b.listeners {
			listener.send(message)
		}
	case frame.Type == "close" && b != nil:
		c.drop()
		if b.open[c.side] = false; !slices.Contains(slices.Collect(maps.Values(b.open)), true) {
			delete(c.server.boxes, c.name)
		}
		c.send(mailbox.Frame{Type: "closed"})
	default:
		c.send(mailbox.Frame{Type: "error"})
	}
}

func (c *Conn) open(name string) {
	s := c.server
	if s.boxes == nil {
		s.boxes = map[string]*box{}
	}
	if s.boxes[name] == nil {
		s.boxes[name] = &box{open: map[string]bool{}}
	}
	b := s.boxes[name]
	c.name, b.listeners = name, append(b.listeners, c)
	if _, known := b.open[c.side]; !known {
		b.open[c.side] = true
	}
	for _, message := range b.messages {
		c.send(message)
	}
}

// drop is the connection's end, with the mailbox left as it is.
func (c *Conn) drop() {
	if b := c.server.boxes[c.name]; b != nil {
		b.listeners = slices.DeleteFunc(b.listeners, func(listener *Conn) bool { return listener == c })
	}
}

const (
	// stepEvery is the grain of a Service's time, and the delay of a frame each way.
	stepEvery = 50 * time.Millisecond
	// dialTakes is three round trips, for TCP, TLS and the upgrade.
	dialTakes = 6 * stepEvery
)

// Service is a [rendezvous.Service] that runs the real protocol against a
// Server. Add it to the network as a [datagram.Machine]; it only uses the clock.
type Service struct {
	Server *Server
	// LookUp is how long the server's name takes to resolve.
	LookUp time.Duration
	// SignInPage answers in the server's place.
	SignInPage bool

	request rendezvous.Request
	news    rendezvous.News
	step    pace.Every
	dialled time.Time

	conn     *Conn // nil unless connected
	session  mailbox.Session
	up, down []mailbox.Frame
}

// Ask implements [rendezvous.Service].
func (c *Service) Ask(request rendezvous.Request) {
	if request.Keys != c.request.Keys {
		c.sayFarewell()
		c.disconnect()
		c.news = rendezvous.News{Refusal: c.news.Refusal}
	}
	c.request = request
}

// News implements [rendezvous.Service].
func (c *Service) News() rendezvous.News { return c.news.Take() }

func (c *Service) sayFarewell() {
	if c.conn != nil && !c.Server.Down {
		for _, frame := range c.session.Farewell() {
			c.conn.Receive(frame)
		}
	}
}

func (c *Service) disconnect() {
	if c.conn != nil {
		c.conn.drop()
	}
	c.conn, c.session, c.up, c.down, c.dialled = nil, mailbox.Session{}, nil, nil, time.Time{}
	c.news.Answers, c.news.Stored = false, 0
}

// Receive implements [datagram.Machine].
func (*Service) Receive(time.Time, datagram.Datagram) {}

// Advance implements [datagram.Machine].
func (c *Service) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	turn := pace.NewTurn(now, stepEvery)
	switch {
	case c.session.End() == mailbox.Closed:
		c.sayFarewell()
		c.disconnect()
	case c.request.Keys == nil || c.Server.Down || c.SignInPage || c.news.Refusal != "" || c.session.End() != mailbox.NotEnded:
		c.disconnect()
	case c.dialled.IsZero():
		c.dialled = now
	case turn.Waited(c.dialled, c.LookUp+dialTakes) && turn.Every(&c.step, stepEvery):
		c.exchange(&turn)
	}
	c.news.Resolving, c.news.Intercepted = !c.dialled.IsZero() && !turn.Waited(c.dialled, c.LookUp), c.SignInPage
	return nil, turn.Wake
}

func (c *Service) exchange(turn *pace.Turn) {
	if c.conn == nil {
		c.conn = c.Server.Accept(func(frame mailbox.Frame) { c.down = append(c.down, frame) })
	}
	for _, frame := range c.down {
		data, _ := json.Marshal(frame) // it is all strings and numbers
		c.session.Receive(data, &c.news)
	}
	c.down = nil
	for _, frame := range c.up {
		c.conn.Receive(frame)
	}
	c.up = c.session.Advance(turn, c.request)
}
