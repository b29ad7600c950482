package webport

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"net/netip"
	"testing"
	"time"

	"github.com/coder/websocket"
	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is a plain port on loopback, whose datagrams the test reads.
type rig struct {
	*Port
	t        *testing.T
	received chan datagram.Datagram
}

func newRig(t *testing.T, change func(*Config)) *rig {
	t.Helper()
	t.Parallel()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, received: make(chan datagram.Datagram, 64)}
	cfg := Config{
		Limits:  Limits{Connections: 8, ConnectionsPerSource: 8, OpensPerSecond: 1000, BytesPerSecond: 1 << 20},
		Deliver: func(d datagram.Datagram) { r.received <- d },
	}
	change(&cfg)
	r.Port = Serve(listener, cfg)
	t.Cleanup(r.Close)
	return r
}

func (r *rig) url() string { return "ws://" + r.Addr().String() + websock.Path }

func (r *rig) dial(forwardedFor ...string) (*websocket.Conn, error) {
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	conn, _, err := websocket.Dial(r.t.Context(), r.url(), &websocket.DialOptions{HTTPClient: client, HTTPHeader: http.Header{"X-Forwarded-For": forwardedFor}})
	if err == nil {
		r.t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, err
}

// greet connects, and returns the first datagram as the relay would get it.
func (r *rig) greet(forwardedFor ...string) (*websocket.Conn, datagram.Datagram) {
	r.t.Helper()
	conn, err := r.dial(forwardedFor...)
	if err == nil {
		err = conn.Write(r.t.Context(), websocket.MessageBinary, []byte("hello"))
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return conn, <-r.received
}

func (r *rig) await(what string, done func() bool) {
	r.t.Helper()
	for giveUp := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			r.t.Fatalf("waited for %s: %+v", what, r.Stats())
		}
	}
}

func behindProxy(cfg *Config) {
	cfg.Proxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("10.0.0.0/8")}
}

func TestOnlyANamedProxyIsBelievedAndOnlyAboutItsOwnClient(t *testing.T) {
	for name, c := range map[string]struct {
		config       func(*Config)
		forwardedFor []string
		want         string
	}{
		"no proxy is named":   {func(*Config) {}, []string{"203.0.113.5"}, "127.0.0.1"},
		"one proxy":           {behindProxy, []string{"203.0.113.5"}, "203.0.113.5"},
		"a made-up first hop": {behindProxy, []string{"192.0.2.1, 203.0.113.5"}, "203.0.113.5"},
		"two proxies":         {behindProxy, []string{"10.9.9.9", "[2001:db8::1]:80 , 10.0.0.1"}, "2001:db8::1"},
		"nonsense":            {behindProxy, []string{"192.0.2.1, unknown"}, "127.0.0.1"},
		"no header":           {behindProxy, nil, "127.0.0.1"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, d := newRig(t, c.config).greet(c.forwardedFor...); d.Remote.Addr().String() != c.want {
				t.Errorf("it came from %v, want %s", d.Remote, c.want)
			}
		})
	}
}

func TestConnectionsAreBoundedInAllAndForEachSource(t *testing.T) {
	r := newRig(t, func(cfg *Config) {
		behindProxy(cfg)
		cfg.Connections, cfg.ConnectionsPerSource = 3, 2
	})
	first, _ := r.greet("2001:db8::1")
	r.greet("2001:db8::2")
	if _, err := r.dial("2001:db8::3"); err == nil {
		t.Error("one source has three connections")
	}
	r.await("the refused one to close", func() bool { return r.Stats().Connections == 2 })
	r.greet("203.0.113.1")
	if _, err := r.dial("203.0.113.2"); err == nil {
		t.Error("there are four connections")
	}
	_ = first.CloseNow()
	r.await("the first to close", func() bool { return r.Stats() == Stats{Connections: 2, WebSockets: 2, Refused: 2} })
	r.greet("2001:db8::3")
}

func TestOneSourceCannotOpenConnectionsWithoutEnd(t *testing.T) {
	r := newRig(t, func(cfg *Config) { cfg.OpensPerSecond = 1 })
	for tries := 0; r.Stats().Refused == 0; tries++ {
		if conn, err := r.dial(); err == nil {
			_ = conn.CloseNow()
		}
		if tries == 6 {
			t.Fatal("every connection was taken")
		}
	}
}

func TestAStalledReaderLosesDatagramsAndSlowsNobody(t *testing.T) {
	r := newRig(t, func(*Config) {})
	_, stalled := r.greet()
	conn, healthy := r.greet()
	for range 20_000 { // far more than the system's buffers hold
		r.Send(stalled.Reply(make([]byte, datagram.MaxSize)))
	}
	r.Send(healthy.Reply([]byte("news")))
	if _, got, err := conn.Read(t.Context()); string(got) != "news" || r.Stats().Stale < 10_000 {
		t.Errorf("read %q, %v; %+v", got, err, r.Stats())
	}
}

func TestAMessageLongerThanADatagramEndsTheConnection(t *testing.T) {
	r := newRig(t, func(*Config) {})
	conn, _ := r.greet()
	_ = conn.Write(t.Context(), websocket.MessageBinary, make([]byte, datagram.MaxSize+1))
	if _, _, err := conn.Read(t.Context()); websocket.CloseStatus(err) != websocket.StatusMessageTooBig || len(r.received) > 0 {
		t.Errorf("%v, and %d were delivered", err, len(r.received))
	}
}

func TestAClientDialsWhenNeededAndAgainAfterABreakAndFlushesAsItCloses(t *testing.T) {
	r := newRig(t, func(*Config) {})
	var dialer net.Dialer
	dial, conns, answers := websock.NewDialer(dialer.DialContext), make(chan websock.Conn, 8), make(chan datagram.Datagram, 8)
	client := websock.NewClient(r.url(), func(ctx context.Context, url string) (websock.Conn, error) {
		conn, err := dial(ctx, url)
		conns <- conn
		return conn, err
	}, func(d datagram.Datagram) { answers <- d })
	defer client.Close()
	if client.Send(datagram.Datagram{Remote: r.Addr()}) || client.Status() != (diagnosis.Web{}) {
		t.Fatal("it took a datagram that was for UDP")
	}
	// say repeats, as a relay's client does, since what waits for a slow dial is dropped.
	say := func(text string) (heard datagram.Datagram) {
		for string(heard.Data) != text {
			client.Send(datagram.Datagram{Remote: datagram.WebRelay, Data: []byte(text)})
			select {
			case heard = <-r.received:
			case <-time.After(100 * time.Millisecond):
			}
		}
		return heard
	}
	first := say("one")
	r.Send(first.Reply([]byte("answer")))
	if answer := <-answers; answer.Remote != datagram.WebRelay || string(answer.Data) != "answer" {
		t.Errorf("got %+v", answer)
	}
	(<-conns).Close()
	if second := say("two"); second.WebSocket == first.WebSocket {
		t.Errorf("both came by %d", first.WebSocket)
	}
	client.Send(datagram.Datagram{Remote: datagram.WebRelay, Data: []byte("goodbye")})
	client.Close()
	for d := range r.received {
		if bytes.Equal(d.Data, []byte("goodbye")) {
			break
		}
	}
}

func TestACallerWhoseAddressIsRefusedGetsNothing(t *testing.T) {
	r := newRig(t, func(cfg *Config) { cfg.Refuses = netip.Addr.IsLoopback })
	if _, err := r.dial(); err == nil || r.Stats().Refused != 1 {
		t.Errorf("the dial gave %v, and the port has %+v", err, r.Stats())
	}
}

func FuzzAClientCannotChooseItsSourceByItsOwnForwardedFor(f *testing.F) {
	var cfg Config
	behindProxy(&cfg)
	l, proxy, client := limit(nil, cfg), netip.MustParseAddr("127.0.0.1"), netip.MustParseAddr("203.0.113.5")
	f.Add("10.0.0.1, [::ffff:192.0.2.1]:80")
	f.Add("[fe80::1%a,b]:1")
	f.Fuzz(func(t *testing.T, claim string) {
		// Some proxies add to the header, and some add another.
		for _, header := range [][]string{{claim + ", " + client.String()}, {claim, client.String()}} {
			if got := l.clientBehind(proxy, header); got != client {
				t.Errorf("%q gives %v", header, got)
			}
		}
		if got := l.clientBehind(proxy, []string{claim}); !got.IsValid() || got.Is4In6() || got.Zone() != "" {
			t.Errorf("%q gives %v, which is not how a socket would spell it", claim, got)
		}
	})
}
