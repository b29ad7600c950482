package meeting

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/link"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var chess = protocol.Greeting{Rate: 60, Game: "chess", Rules: 3, Name: "Ann"}

// pair is two meetings with a perfect relay between them.
type pair struct {
	host, guest *Meeting
	now         time.Time
	random      *rand.ChaCha8
	// heard is what the host would be given.
	heard []wire.Kind
}

func newPair() *pair {
	p := &pair{now: time.Unix(1, 0), random: rand.NewChaCha8([32]byte{})}
	p.host, p.guest = p.newEnd(rollback.Host), p.newEnd(rollback.Guest)
	p.host.OpenRoster(secure.NewKey(p.random), roomkey.Ticket{})
	p.run()
	return p
}

func (p *pair) newEnd(player rollback.Player) *Meeting {
	return New(link.Config{Player: player, SeatKey: secure.NewKey(p.random), Dial: player == rollback.Guest, Rand: p.random, Greeting: chess})
}

// run lets a second pass.
func (p *pair) run() {
	for range 50 {
		p.now = p.now.Add(20 * time.Millisecond)
		p.carry(p.guest, p.host)
		p.carry(p.host, p.guest)
	}
}

func (p *pair) carry(from, to *Meeting) {
	from.Advance(&pace.Turn{Now: p.now})
	for _, d := range from.Outgoing() {
		to.Receive(p.now, d)
		for message, ok := to.Next(p.now); ok; message, ok = to.Next(p.now) {
			p.hear(to, message)
		}
	}
}

func (p *pair) hear(m *Meeting, message []byte) {
	switch kind := wire.KindOf(message); {
	case kind == protocol.KindGreeting:
		m.Greet(false)
		_ = m.HearGreeting(p.now, message) // both ends play chess
	case m == p.host:
		p.heard = append(p.heard, kind)
	}
}

func TestEachClashIsNamedAndLeavesThePeerUngreeted(t *testing.T) {
	const accepted = "<nil>"
	for want, change := range map[string]func(*protocol.Greeting) (cut int){
		accepted:             func(g *protocol.Greeting) int { g.Name = "Bo"; return 0 },
		ErrSenseless.Error(): func(*protocol.Greeting) int { return 4 },
		`is playing "go" and you are playing "chess"`:                        func(g *protocol.Greeting) int { g.Game = "go"; return 0 },
		"has rules version 2 and you have version 3; the other player needs": func(g *protocol.Greeting) int { g.Rules--; return 0 },
		"has rules version 4 and you have version 3; you need":               func(g *protocol.Greeting) int { g.Rules++; return 0 },
		"plays at 30 ticks a second and you play at 60":                      func(g *protocol.Greeting) int { g.Rate = 30; return 0 },
	} {
		theirs, m := chess, New(link.Config{Greeting: chess})
		cut := change(&theirs)
		message := wire.Marshal(nil, &theirs)
		got := fmt.Sprint(m.HearGreeting(time.Unix(1, 0), message[:len(message)-cut]))
		if !strings.Contains(got, want) || m.Greeted() != (want == accepted) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAGoodbyeIsSentOnce(t *testing.T) {
	p := newPair()
	p.guest.SayBye(protocol.Bye{})
	p.guest.SayBye(protocol.Bye{})
	p.run()
	if !slices.Equal(p.heard, []wire.Kind{protocol.KindBye}) || !p.guest.ByeArrived() {
		t.Errorf("the host heard %v", p.heard)
	}
}

func TestARosterIsAdoptedOnlyIfItIsSignedAndNamesBoth(t *testing.T) {
	p := newPair()
	open := p.host.Roster()
	if !p.host.SeatGuest() || p.host.SeatGuest() {
		t.Fatal("the seat must be given exactly once")
	}
	forged := p.host.Roster()
	forged.Host.Signature[0]++
	if p.guest.AdoptRoster(open) || p.guest.AdoptRoster(forged) || !p.guest.AdoptRoster(p.host.Roster()) {
		t.Error("the guest took the wrong roster")
	}
}

func TestAStrangerReplacesAGuestOnlyUntilTheSeatIsGiven(t *testing.T) {
	for _, seated := range []bool{false, true} {
		p := newPair()
		if seated {
			p.host.SeatGuest()
		}
		first := p.host.PeerKey()
		p.guest = p.newEnd(rollback.Guest)
		if p.run(); (p.host.PeerKey() == first) != seated {
			t.Errorf("seated %v: the wrong one has the channel", seated)
		}
	}
}
