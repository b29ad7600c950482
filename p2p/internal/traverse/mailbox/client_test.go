package mailbox_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"go.uber.org/goleak"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox/mailboxsim"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/p2p/udp"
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

func (s *server) join(t *testing.T, player rollback.Player) *mailbox.Client {
	return join(t, player, s.url)
}

func join(t *testing.T, player rollback.Player, urls ...string) *mailbox.Client {
	socket, err := udp.Listen(netip.MustParseAddr("127.0.0.1"), 0)
	if err != nil {
		t.Fatal(err)
	}
	c := mailbox.New(mailbox.Beside(socket), urls...)
	t.Cleanup(func() {
		c.Close()
		_ = socket.Close() // nothing was sent
	})
	c.Ask(rendezvous.Request{Keys: keys, Player: player, Mine: rendezvous.Box{1 + byte(player)}, Number: 1})
	return c
}

func stored(news rendezvous.News) bool { return news.Stored == 1 }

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
	await(t, guest, "word of the host's going", func(news rendezvous.News) bool { return !news.Answers })
	guest.Close()
	await(t, host, "the mailbox's end", func(rendezvous.News) bool {
		s.Lock()
		defer s.Unlock()
		return s.Mailboxes() == 0
	})
}

func TestAClientPublishesAgainOnAServerThatHasRestarted(t *testing.T) {
	s := newServer(t)
	await(t, s.join(t, rollback.Host), "the echo", stored)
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
	if refused.End() != mailbox.Failed || ignored.End() != mailbox.Failed || news.Searched {
		t.Errorf("they ended as %v and %v, with the news %+v", refused.End(), ignored.End(), news)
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
	f.Add([]byte(`{"type":"welcome","welcome":{"error":"closed\u001b[2J\n` + strings.Repeat("é", 300) + `"}}`))
	f.Add([]byte(`{"type":"welcome","welcome":{"permission-required":{"hashcash":{"bits":6}}}}`))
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
		if refused := session.End() == mailbox.Refused; refused != (news.Refusal != "") || len(news.Refusal) > 200 || strings.ContainsFunc(news.Refusal, unicode.IsControl) {
			t.Errorf("the session ends by %d, and the player is shown %q", session.End(), news.Refusal)
		}
	})
}

func TestARecordIsNotStoredWhileTheServerIsAway(t *testing.T) {
	s := newServer(t)
	host := s.join(t, rollback.Host)
	await(t, host, "the echo", stored)
	s.Lock()
	defer s.Unlock() // no new connection is served until then
	_ = s.conns[0].CloseNow()
	await(t, host, "word of the loss", func(news rendezvous.News) bool { return news.Stored == 0 })
}

func TestAServerIsReachedAtItsSecondAddressWhileTheFirstHangs(t *testing.T) {
	t.Parallel()
	hanging := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(hanging.Close)
	await(t, join(t, rollback.Host, "ws"+strings.TrimPrefix(hanging.URL, "http"), newServer(t).url), "the echo", stored)
}

func TestAWelcomeThatTurnsUsAwayIsPassedOnAsPlainText(t *testing.T) {
	for welcome, want := range map[string]string{
		`{"error":"closed\nfor \u001b[2Jrepairs"}`:          "closed for \ufffd[2Jrepairs",
		`{"permission-required":{"hashcash":{"bits":6}}}`:   "permission is required: hashcash",
		`{"permission-required":{"hashcash":{},"none":{}}}`: "",
		`{"motd":"hello","current_cli_version":"0.24.0"}`:   "",
		`{"error":"` + strings.Repeat("x", 1000) + `"}`:     strings.Repeat("x", 200),
	} {
		var session mailbox.Session
		var news rendezvous.News
		session.Receive([]byte(`{"type":"welcome","welcome":`+welcome+`}`), &news)
		sent := session.Advance(&pace.Turn{}, rendezvous.Request{Keys: keys})
		if goesOn := want == ""; news.Refusal != want || goesOn != (len(sent) > 0) {
			t.Errorf("after %s the refusal is %q, and it sends %+v", welcome, news.Refusal, sent)
		}
	}
}

func TestAServerThatHasTurnedUsAwayIsNotAskedAgain(t *testing.T) {
	s := newServer(t)
	s.Welcome.Error = "closed"
	host := s.join(t, rollback.Host)
	await(t, host, "the refusal", func(news rendezvous.News) bool { return news.Refusal == "closed" })
	host.Ask(rendezvous.Request{})
	host.Ask(rendezvous.Request{Keys: keys})
	if news := host.News(); news.Resolving || news.Refusal == "" {
		t.Errorf("the news is %+v", news)
	}
}
