// Package mailbox swaps records through a magic-wormhole mailbox server, which
// its makers offer to other applications. It uses the server's mailboxes alone,
// with no nameplate, and sends it nothing but sealed records.
//
// A [Session] is the protocol, as a state machine. A [Client] runs one on a websocket.
package mailbox

import (
	"encoding/hex"
	"encoding/json"
	"strconv"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// appID keeps our mailboxes apart from those of other applications.
	appID = "github.com/backtrack-game/backtrack/rendezvous"
	// pingEvery finds a connection that has died, and keeps a router from forgetting it.
	pingEvery = 30 * time.Second
	// pongPatience is how long the server may take over a ping.
	pongPatience = 10 * time.Second
	// addEvery bounds how often a record is added, since the server keeps them all.
	addEvery = 250 * time.Millisecond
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
}

// Session is one connection to the server. The zero value is ready.
type Session struct {
	opened bool
	added  rendezvous.Number
	mine   string // the body of the last record added
	add    pace.Every
	ping   pace.Every
	pinged time.Time // when the ping that awaits its answer went
	failed bool
}

// Advance returns what to send for a request that is not silent.
func (s *Session) Advance(turn *pace.Turn, request rendezvous.Request) (send []Frame) {
	if !s.opened {
		s.opened = true
		send = append(send, Frame{Type: "bind", AppID: appID, Side: sides[request.Player]}, Frame{Type: "open", Mailbox: request.Keys.Mailbox})
	}
	if request.Number != 0 && request.Number != s.added && turn.Every(&s.add, addEvery) {
		s.added, s.mine = request.Number, hex.EncodeToString(request.Mine[:])
		send = append(send, Frame{Type: "add", Phase: strconv.FormatInt(int64(s.added), 10), Body: s.mine})
	}
	// The server answers in order, so the first pong also marks the end of what the mailbox held.
	if !s.pinged.IsZero() {
		s.failed = s.failed || turn.Waited(s.pinged, pongPatience)
	} else if turn.Every(&s.ping, pingEvery) {
		s.pinged = turn.Now
		send = append(send, Frame{Type: "ping", Ping: 1})
	}
	return send
}

// Receive takes one of the server's messages, and adds what it says to news.
func (s *Session) Receive(data []byte, news *rendezvous.News) {
	var frame Frame
	if json.Unmarshal(data, &frame) != nil || s.failed {
		return
	}
	switch frame.Type {
	case "error":
		s.failed = true
	case "pong":
		s.pinged, news.Answers, news.Searched = time.Time{}, true, true
	case "message":
		if s.mine != "" && frame.Body == s.mine {
			news.Stored = s.added
		} else if box, err := hex.DecodeString(frame.Body); err == nil {
			news.Add(box)
		}
	}
}

// Failed reports whether the connection is of no more use.
func (s *Session) Failed() bool { return s.failed }

// Farewell is the last frame of a session. The server drops a mailbox once both sides have sent it.
func Farewell() Frame { return Frame{Type: "close", Mood: "happy"} }
