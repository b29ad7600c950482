package webrtc

import (
	"context"
	"crypto/sha256"
	"errors"
	"net/netip"
	"reflect"
	"slices"
	"syscall/js"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/jsapi"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
)

const (
	// A browser waits most of a minute for a STUN server that is silent. So its addresses are told
	// gatherPatience after the start at the latest, or secondPatience after one server has answered.
	gatherPatience = 1500 * time.Millisecond
	secondPatience = 300 * time.Millisecond
	// openPatience outlasts a call, so that a seat can say why that failed.
	openPatience = 25 * time.Second
	// deadAfter is the silence that ends an open channel. A browser's own verdict takes half a minute.
	deadAfter = 4 * time.Second
	// unseenLife is how often a connection that no STUN server saw is made again, in case the network has changed.
	unseenLife = 10 * time.Second
	// lookEvery is how often those are checked.
	lookEvery = 100 * time.Millisecond
	// lingerFor is how long the last datagrams get to leave.
	lingerFor = 50 * time.Millisecond
)

// errSpent ends a connection that another should replace.
var errSpent = errors.New("the connection is of no more use")

// connection is one RTCPeerConnection. It is bound to the other side once.
type connection struct {
	*Browser
	peer     js.Value
	handlers jsapi.Handlers
	offer    string

	found     ice.Own
	began     time.Time
	tellAt    time.Time
	boundAt   time.Time
	boundTo   ice.Tag
	tried     []string
	heard     time.Time // zero until the channel is open
	networkUp bool      // the browser has come online since
}

// connect returns once the connection has failed or is of no more use.
func (b *Browser) connect(ctx context.Context) {
	c := &connection{Browser: b, began: time.Now()}
	c.tellAt = c.began.Add(gatherPatience)
	defer c.close(ctx)
	if err := c.start(ctx); err != nil {
		c.tell(ice.Own{})
		return
	}
	look := time.NewTicker(lookEvery)
	defer look.Stop()
	for c.advance(ctx) == nil {
		select {
		case <-ctx.Done():
			return
		case <-b.changed:
		case <-look.C:
		}
	}
}

func (c *connection) start(ctx context.Context) error {
	constructor := js.Global().Get("RTCPeerConnection")
	if !constructor.Truthy() {
		return errors.ErrUnsupported
	}
	var servers []any
	for _, server := range c.cfg.STUN {
		servers = append(servers, map[string]any{"urls": "stun:" + server})
	}
	if err := jsapi.Try(func() { c.peer = constructor.New(map[string]any{"iceServers": servers}) }); err != nil {
		return err
	}
	c.listen(c.peer.Call("createDataChannel", "", map[string]any{"negotiated": true, "id": 0, "ordered": false, "maxPacketLifeTime": lifetimeMillis}))
	if _, err := jsapi.Await(ctx, c.peer.Call("setLocalDescription")); err != nil {
		return err
	}
	c.offer = c.peer.Get("localDescription").Get("sdp").String()
	description, ok := describe(c.offer)
	if !ok {
		return errors.ErrUnsupported
	}
	description.Nearby = c.found.Nearby
	c.found.Description = description
	return nil
}

func (c *connection) listen(channel js.Value) {
	channel.Set("binaryType", "arraybuffer")
	c.handlers.On(channel, "open", func(js.Value) {
		c.heard = time.Now()
		c.locked(func() { c.channel = channel })
	})
	c.handlers.On(channel, "message", func(event js.Value) {
		c.heard = time.Now()
		c.cfg.Deliver(jsapi.Bytes(event.Get("data")))
	})
	c.handlers.On(js.Global(), "online", func(js.Value) { c.networkUp = true })
	c.handlers.On(c.peer, "icecandidate", func(event js.Value) {
		if candidate := event.Get("candidate"); candidate.IsNull() {
			c.tellAt = time.Now()
		} else if note(&c.found, candidate.Get("candidate").String()); len(c.found.Seen) > 0 {
			c.tellAt = pace.Earlier(c.tellAt, time.Now().Add(secondPatience))
		}
		c.nudge()
	})
}

func (c *connection) advance(ctx context.Context) error {
	var theirs ice.Description
	var wanted []netip.AddrPort
	c.locked(func() { theirs, wanted = c.theirs, c.wanted })
	if c.spent(theirs) {
		return errSpent
	}
	if c.boundAt.IsZero() && c.mayBind(theirs, wanted) {
		if err := c.bind(ctx, theirs); err != nil {
			return err
		}
	}
	for _, candidate := range candidatesOf(theirs.Nearby[:], wanted) {
		if !c.boundAt.IsZero() && !slices.Contains(c.tried, candidate) {
			c.tried = append(c.tried, candidate)
			_, _ = jsapi.Await(ctx, c.peer.Call("addIceCandidate", map[string]any{"candidate": candidate, "sdpMLineIndex": 0})) // it may refuse a port
		}
	}
	if !time.Now().Before(c.tellAt) {
		c.tell(c.found)
	}
	return nil
}

func (c *connection) spent(theirs ice.Description) bool {
	state := c.peer.Get("connectionState").String()
	switch {
	case state == "failed" || state == "closed":
		return true
	case c.boundAt.IsZero():
		unseen := len(c.cfg.STUN) > 0 && len(c.found.Seen) == 0
		return c.networkUp || unseen && time.Since(c.began) > unseenLife
	case theirs.Tag() != c.boundTo:
		return true
	case c.heard.IsZero():
		return c.networkUp || time.Since(c.boundAt) > openPatience
	}
	return time.Since(c.heard) > deadAfter
}

// mayBind has a host wait until a browser that is its guest has bound itself to this very connection.
func (c *connection) mayBind(theirs ice.Description, wanted []netip.AddrPort) bool {
	if theirs.Browser() {
		return !c.cfg.Hosts || theirs.For == c.found.Tag()
	}
	return len(candidatesOf(nil, wanted)) > 0
}

func (c *connection) bind(ctx context.Context, theirs ice.Description) error {
	other := far{user: c.id.user(c.found.Fingerprint), password: c.id.password, fingerprint: sha256.Sum256(c.id.certificate), lite: true}
	if theirs.Browser() {
		other = far{user: theirs.User, password: theirs.Password, fingerprint: theirs.Fingerprint, dials: c.cfg.Hosts}
	}
	if !c.cfg.Hosts {
		c.found.For = theirs.Tag()
	}
	c.boundAt, c.boundTo = time.Now(), theirs.Tag()
	_, err := jsapi.Await(ctx, c.peer.Call("setRemoteDescription", map[string]any{"type": "answer", "sdp": other.answer(c.offer)}))
	return err
}

func (c *connection) tell(own ice.Own) {
	c.locked(func() {
		if !reflect.DeepEqual(c.own, &own) {
			c.own = &own
		}
	})
}

func (c *connection) close(ctx context.Context) {
	if leaving := ctx.Err() != nil; leaving && !c.heard.IsZero() {
		time.Sleep(lingerFor)
	}
	c.handlers.Release()
	c.locked(func() { c.wanted, c.channel = nil, js.Undefined() })
	if c.peer.Truthy() {
		c.peer.Call("close")
	}
}
