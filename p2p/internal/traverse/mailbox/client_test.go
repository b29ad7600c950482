package mailbox_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox/mailboxsim"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var keys = rendezvous.NewKeys(roomkey.Rendezvous{1})

// server is the model, behind a real websocket on loopback.
type server struct {
	sync.Mutex
	mailboxsim.Server
	url   string
	conns []*websocket.Conn
}

func newServer(t *testing.T) *server {
	s := &server{}
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	s.url = "ws" + strings.TrimPrefix(listener.URL, "http")
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }() // the client has gone
	s.Lock()
	s.conns = append(s.conns, socket)
	conn := s.Accept(func(frame mailbox.Frame) { _ = wsjson.Write(r.Context(), socket, frame) })
	s.Unlock()
	for frame := (mailbox.Frame{}); wsjson.Read(r.Context(), socket, &frame) == nil; frame = (mailbox.Frame{}) {
		s.Lock()
		conn.Receive(frame)
		s.Unlock()
	}
}

func literal(_ context.Context, host string, port uint16) ([]netip.AddrPort, error) {
	return []netip.AddrPort{netip.AddrPortFrom(netip.MustParseAddr(host), port)}, nil
}

func (s *server) join(t *testing.T, player rollback.Player) *mailbox.Client {
	c := mailbox.New(s.url, netip.MustParseAddr("127.0.0.1"), literal)
	t.Cleanup(c.Close)
	c.Ask(rendezvous.Request{Keys: keys, Player: player, Mine: rendezvous.Box{1 + byte(player)}, Number: 1})
	return c
}

func await(t *testing.T, c *mailbox.Client, what string, done func(rendezvous.News) bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(c.News()); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never came", what)
		}
	}
}

func holds(box rendezvous.Box) func(rendezvous.News) bool {
	return func(news rendezvous.News) bool { return slices.Contains(news.Boxes, box) }
}

func TestTwoClientsSwapRecordsAndLeaveNoMailboxBehind(t *testing.T) {
	s := newServer(t)
	host := s.join(t, rollback.Host)
	await(t, host, "the echo", func(news rendezvous.News) bool { return news.Stored == 1 && news.Searched })
	guest := s.join(t, rollback.Guest)
	await(t, guest, "the host's record", holds(rendezvous.Box{1}))
	await(t, host, "the guest's record", holds(rendezvous.Box{2}))
	host.Close()
	guest.Close()
	await(t, host, "the mailbox's end", func(rendezvous.News) bool {
		s.Lock()
		defer s.Unlock()
		return s.Mailboxes() == 0
	})
}

func TestAClientPublishesAgainOnAServerThatHasRestarted(t *testing.T) {
	s := newServer(t)
	await(t, s.join(t, rollback.Host), "the echo", func(news rendezvous.News) bool { return news.Stored == 1 })
	s.Lock()
	s.Server = mailboxsim.Server{}
	_ = s.conns[0].CloseNow() // as a crash would
	s.Unlock()
	await(t, s.join(t, rollback.Guest), "the host's record", holds(rendezvous.Box{1}))
}

func TestASessionFailsOnAnErrorOrOnSilence(t *testing.T) {
	request, began := rendezvous.Request{Keys: keys}, time.Unix(1, 0)
	var refused, ignored mailbox.Session
	var news rendezvous.News
	refused.Advance(&pace.Turn{Now: began}, request)
	refused.Receive([]byte(`{"type":"error","error":"crowded"}`), &news)
	refused.Receive([]byte(`{"type":"pong","pong":1}`), &news)
	ignored.Advance(&pace.Turn{Now: began}, request)
	ignored.Advance(&pace.Turn{Now: began.Add(time.Minute)}, request)
	if !refused.Failed() || !ignored.Failed() || news.Searched {
		t.Errorf("failed: %v and %v, with the news %+v", refused.Failed(), ignored.Failed(), news)
	}
}

func TestOnlyAWebsocketAddressIsTaken(t *testing.T) {
	for text, ok := range map[string]bool{"ws://192.0.2.1:4000/v1": true, "wss://example.org/v1": true, "https://example.org": false, "example.org": false, "ws://": false, "ws://%": false} {
		if err := mailbox.CheckURL(text); (err == nil) != ok {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func FuzzSession(f *testing.F) {
	seed, _ := json.Marshal(mailbox.Frame{Type: "message", Body: strings.Repeat("00", len(rendezvous.Box{}))})
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var session mailbox.Session
		var news rendezvous.News
		session.Advance(&pace.Turn{}, rendezvous.Request{Keys: keys})
		for range 40 {
			session.Receive(data, &news)
		}
		if len(news.Boxes) > 16 || news.Stored != 0 {
			t.Errorf("%d boxes are held, and record %d counts as stored", len(news.Boxes), news.Stored)
		}
	})
}

func TestARecordIsNotStoredWhileTheServerIsAway(t *testing.T) {
	s := newServer(t)
	host := s.join(t, rollback.Host)
	await(t, host, "the echo", func(news rendezvous.News) bool { return news.Stored == 1 })
	s.Lock()
	defer s.Unlock() // no new connection is served until then
	_ = s.conns[0].CloseNow()
	await(t, host, "word of the loss", func(news rendezvous.News) bool { return news.Stored == 0 })
}
