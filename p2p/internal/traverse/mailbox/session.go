// Package mailbox swaps records through a magic-wormhole mailbox server, which
// its makers offer to other applications. It uses the server's mailboxes alone,
// with no nameplate, and sends it nothing but sealed records.
//
// A [Session] is the protocol, as a state machine. A [Client] runs one on a websocket.
package mailbox

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// appID keeps our mailboxes apart from those of other applications.
	appID = "github.com/backtrack-game/backtrack/rendezvous"
	// pingEvery finds a connection that has died, and keeps a router from forgetting it.
	pingEvery = 30 * time.Second
	// answerPatience is how long the server may take to greet, or to answer, before a new connection is tried.
	answerPatience = 10 * time.Second
	// addEvery bounds how often a record is added, since the server keeps them all.
	addEvery = 250 * time.Millisecond
	// closing is the phase of the message with which a side says that it is about to close the mailbox.
	closing = "closing"
	// maxRefusal bounds the server's words that are shown.
	maxRefusal = 200
)

// sides name the players to the server. It lets only two names into a mailbox,
// so a player who comes back must have the same one.
var sides = [2]string{rollback.Host: "host", rollback.Guest: "guest"}

// Frame is one message, in either direction. Each type uses a few of the fields.
type Frame struct {
	Type    string `json:"type"`
	AppID   string `json:"appid,omitempty"`
	Side    string `json:"side,omitempty"`
	Mailbox string `json:"mailbox,omitempty"`
	Phase   string `json:"phase,omitempty"`
	Body    string `json:"body,omitempty"`
	Ping    int    `json:"ping,omitempty"`
	Mood    string `json:"mood,omitempty"`

	Welcome Welcome `json:"welcome,omitzero"`
}

// Welcome is the server's greeting.
type Welcome struct {
	// Error is why it serves nobody.
	Error string `json:"error,omitempty"`
	// Permissions are the ways to be let in, by name, of which any one will do. We know only "none".
	Permissions map[string]json.RawMessage `json:"permission-required,omitempty"`
}

// refusal is empty if we may go on.
func (w Welcome) refusal() string {
	text := w.Error
	if _, free := w.Permissions["none"]; text == "" && len(w.Permissions) > 0 && !free {
		text = "permission is required: " + strings.Join(slices.Sorted(maps.Keys(w.Permissions)), " or ")
	}
	return plain.Fit(plain.Line(text), maxRefusal)
}

// End is why a session is of no more use.
type End uint8

const (
	// NotEnded means that it still is.
	NotEnded End = iota
	// Failed means an error, or silence.
	Failed
	// Closed means that another connection has closed the mailbox, which must be opened again.
	Closed
	// Refused means that the server will not have us, now or later.
	Refused
)

// Session is one connection to the server. The zero value is ready.
type Session struct {
	began            time.Time
	welcomed, opened bool
	// caughtUp says that what the mailbox already held has all come.
	caughtUp bool
	added    rendezvous.Number
	mine     string // the body of the last record added
	add      pace.Every
	ping     pace.Every
	// These are when the ping and the record that await their answers went.
	pinged, unechoed time.Time
	end              End
}

// Advance returns what to send for a request that is not silent.
func (s *Session) Advance(turn *pace.Turn, request rendezvous.Request) (send []Frame) {
	s.began = cmp.Or(s.began, turn.Now)
	overdue := func(since time.Time) bool { return !since.IsZero() && turn.Waited(since, answerPatience) }
	if (!s.welcomed && overdue(s.began)) || overdue(s.pinged) || overdue(s.unechoed) {
		s.end = cmp.Or(s.end, Failed)
	}
	if !s.welcomed || s.end != NotEnded {
		return nil
	}
	if !s.opened {
		s.opened = true
		send = append(send, Frame{Type: "bind", AppID: appID, Side: sides[request.Player]}, Frame{Type: "open", Mailbox: request.Keys.Mailbox})
	}
	if request.Number != 0 && request.Number != s.added && turn.Every(&s.add, addEvery) {
		s.added, s.mine, s.unechoed = request.Number, hex.EncodeToString(request.Mine[:]), cmp.Or(s.unechoed, turn.Now)
		send = append(send, Frame{Type: "add", Phase: strconv.FormatInt(int64(s.added), 10), Body: s.mine})
	}
	// The server answers in order, so the first pong also marks the end of what the mailbox held.
	if s.pinged.IsZero() && turn.Every(&s.ping, pingEvery) {
		s.pinged = turn.Now
		send = append(send, Frame{Type: "ping", Ping: 1})
	}
	if len(send) > 0 {
		turn.WakeBy(turn.Now.Add(answerPatience))
	}
	return send
}

// Receive takes one of the server's messages, and adds what it says to news.
func (s *Session) Receive(data []byte, news *rendezvous.News) {
	var frame Frame
	if json.Unmarshal(data, &frame) != nil || s.end != NotEnded {
		return
	}
	switch frame.Type {
	case "welcome":
		s.welcomed = true
		if news.Refusal = frame.Welcome.refusal(); news.Refusal != "" {
			s.end = Refused
		}
	case "error":
		s.end = Failed
	case "pong":
		s.pinged, s.caughtUp, news.Answers, news.Searched = time.Time{}, true, true, true
	case "message":
		s.hearMessage(frame, news)
	}
}

func (s *Session) hearMessage(frame Frame, news *rendezvous.News) {
	switch box, err := hex.DecodeString(frame.Body); {
	case frame.Phase == closing && s.caughtUp:
		s.end = Closed
	case s.mine != "" && frame.Body == s.mine:
		s.unechoed, news.Stored = time.Time{}, s.added
	case err == nil:
		news.Add(box)
	}
}

// End says whether the connection is of no more use, and why.
func (s *Session) End() End { return s.end }

// Farewell is the last frames of a session. The server drops a mailbox once each side has closed it at
// some time, even if one has opened it again since, and does not tell that side. So the one who closes does.
// The one who is told closes too, since it may be leaving as well, and says nothing, which would have no end.
func (s *Session) Farewell() []Frame {
	farewell := []Frame{{Type: "add", Phase: closing, Body: "00"}, {Type: "close", Mood: "happy"}}
	if s.end == Closed {
		return farewell[1:]
	}
	return farewell
}
