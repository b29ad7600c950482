package webdial

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/p2p/udp"
)

// behindProxy names a proxy on loopback, which only answers, and returns the requests that it gets.
func behindProxy(t *testing.T, bind netip.Addr, status int) (Dialer, <-chan *http.Request) {
	requests := make(chan *http.Request, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests <- r
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HTTPS_PROXY", strings.Replace(server.URL, "//", "//ann:secret@", 1))
	t.Setenv("NO_PROXY", "elsewhere.invalid")
	socket, err := udp.Listen(bind, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() }) // nothing was sent
	return Dialer{Socket: socket}, requests
}

func TestTheProxyIsAskedForATunnelByName(t *testing.T) {
	dialer, requests := behindProxy(t, netip.Addr{}, http.StatusOK)
	conn, err := dialer.DialContext(t.Context(), "tcp", "box.invalid:4000")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }() // nothing was sent
	if r := <-requests; r.Method != http.MethodConnect || r.Host != "box.invalid:4000" || r.Header.Get("Proxy-Authorization") != "Basic YW5uOnNlY3JldA==" {
		t.Errorf("it was sent %+v", r)
	}
}

func TestAProxysRefusalIsToldAsThat(t *testing.T) {
	dialer, _ := behindProxy(t, netip.Addr{}, http.StatusProxyAuthRequired)
	if _, err := dialer.DialContext(t.Context(), "tcp", "box.invalid:443"); err == nil || !strings.Contains(err.Error(), "HTTPS_PROXY answers 407") {
		t.Error(err)
	}
}

func TestASocketOnLoopbackUsesNoProxy(t *testing.T) {
	dialer, requests := behindProxy(t, netip.MustParseAddr("127.0.0.1"), http.StatusOK)
	if _, err := dialer.DialContext(t.Context(), "tcp", "box.invalid:443"); !errors.As(err, new(*udp.ResolveError)) || len(requests) > 0 {
		t.Errorf("%v, after %d requests to the proxy", err, len(requests))
	}
}

func TestADeadAddressCostsAHeadStartAndASlowOneIsWaitedFor(t *testing.T) {
	dead, live := netip.MustParseAddrPort("192.0.2.1:1"), netip.MustParseAddrPort("192.0.2.2:1")
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		conn, err := race(t.Context(), []netip.AddrPort{dead, live}, func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
			if addr == dead {
				<-ctx.Done()
				return nil, ctx.Err()
			}
			time.Sleep(time.Minute)
			return &net.TCPConn{}, nil
		})
		if took := time.Since(began); conn == nil || err != nil || took != headStart+time.Minute {
			t.Errorf("%v after %v", err, took)
		}
	})
}

func TestAClockThatIsYearsOutIsNamedAndIsNoImpostor(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	settings := server.Client().Transport.(*http.Transport).TLSClientConfig
	for _, clock := range []time.Time{server.Certificate().NotBefore.Add(-time.Hour), server.Certificate().NotAfter.Add(time.Hour)} {
		settings.Time = func() time.Time { return clock }
		if _, err := tls.Dial("tcp", server.Listener.Addr().String(), settings); !errors.Is(Obstacle(err), errOutOfDate) || Impostor(err) {
			t.Errorf("at %v: %v", clock, err)
		}
	}
}

// answering is a proxy that says one thing, whatever it is asked.
type answering struct {
	net.Conn
	answer io.Reader
}

func (a answering) Read(data []byte) (int, error) { return a.answer.Read(data) }
func (answering) Write(data []byte) (int, error)  { return len(data), nil }

func FuzzOnlyAProxysYesOpensATunnelAndNoneOfItsWordsAreShown(f *testing.F) {
	f.Add("HTTP/1.1 200 Connection established\r\n\r\n")
	f.Add("HTTP/1.0 407 \x1b[2J\r\nContent-Length: 1\r\n\r\nx")
	yes, shown := regexp.MustCompile(`^HTTP/\d\.\d +200\s`), regexp.MustCompile(`^the proxy in HTTPS_PROXY answers \d+ [\w '-]*$`)
	f.Fuzz(func(t *testing.T, answer string) {
		err := askForTunnel(answering{answer: strings.NewReader(answer)}, nil, "relay.test:443")
		if obstacle := Obstacle(err); err == nil && !yes.MatchString(answer) || obstacle != nil && !shown.MatchString(obstacle.Error()) {
			t.Errorf("%q gives %v", answer, err)
		}
	})
}
