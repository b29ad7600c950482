package relay

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/stream"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A script is a list of steps, each an action and a role in one byte, a length, and so many bytes.
const (
	sendFrame = iota
	sendMessage
	sendDatagram
	sendAsApplicant
	reenter
	wait
	actions
)

func scriptStep(action byte, role protocol.Role, m wire.Message) []byte {
	data := wire.Marshal(nil, m)
	return append([]byte{action + actions*byte(role), byte(len(data))}, data...)
}

// raw is any bytes as a message.
type raw []byte

func (r raw) Kind() wire.Kind      { return wire.KindOf(r) }
func (r raw) Fields(c *wire.Codec) { c.Array(r[min(1, len(r)):]) }

// FuzzServer plays scripts from inside a room, past the encryption that would stop a fuzzer.
func FuzzServer(f *testing.F) {
	report := &protocol.Report{Match: 1, Report: referee.Report{Inputs: [][2]input.Packed{{{1}, {2}}, {{3}, {4}}}, Disputed: true, Dispute: referee.TickHash{Tick: 1}}}
	f.Add(slices.Concat(
		scriptStep(sendMessage, protocol.Host, &protocol.Wish{Match: 1}),
		scriptStep(sendMessage, protocol.Host, &protocol.Checkpoint{Match: 1, Snapshot: rollback.Snapshot{State: toy.Game{}.Encode(nil, &toy.State{})}}),
		scriptStep(sendFrame, protocol.Host, report), scriptStep(sendFrame, protocol.Guest, report),
		scriptStep(sendMessage, protocol.Watcher, protocol.Signal(protocol.KindFetch)),
		scriptStep(sendFrame, protocol.Watcher, &protocol.Follow{Match: 1}),
		scriptStep(sendFrame, protocol.Guest, protocol.Signal(protocol.KindForward)),
		scriptStep(sendFrame, protocol.Guest, &protocol.Enter{Forward: []byte{1}}),
		scriptStep(wait, 0, protocol.Signal(20)), scriptStep(reenter, protocol.Guest, raw{0}),
		scriptStep(sendFrame, protocol.Host, protocol.Signal(protocol.KindLeave)),
	))
	f.Add(slices.Concat(scriptStep(sendDatagram, 0, &protocol.Knock{}), scriptStep(sendDatagram, 0, &protocol.Hello{}), scriptStep(sendAsApplicant, 0, &protocol.Enter{})))
	channel := newShortcut(newRig(f, Config{})).channel

	f.Fuzz(func(t *testing.T, script []byte) {
		r := newRig(t, Config{Limits: Limits{Spectators: 2, RoomIdle: 20 * time.Second}})
		s, now := &shortcut{Server: r.Server, channel: channel}, r.net.Now()
		var members [3]*member
		var streams [3]*stream.Stream
		enter := func(role protocol.Role) {
			if m := s.enter(now, 1, role); m != nil {
				members[role], streams[role] = m, stream.New(protocol.MaxRelayMessage, protocol.MaxRelayMessage)
			}
		}
		for role := range protocol.Watcher + 1 {
			enter(role)
		}
		for len(script) >= 2 {
			action, role := script[0]%actions, protocol.Role(script[0]/actions%3)
			data := script[2:min(2+int(script[1]), len(script))]
			script = script[2+len(data):]
			s.Advance(now)
			hear := func(frame []byte) {
				if members[role].room != nil {
					s.hearMember(now, members[role], frame)
				}
			}
			switch action {
			case sendFrame:
				hear(data)
			case sendMessage:
				streams[role].Send(raw(data))
				streams[role].Flush(&pace.Turn{Now: now}, hear)
			case sendDatagram:
				s.checkAnswers(t, now, data, members[protocol.Host])
			case sendAsApplicant:
				s.hearApplicant(now, s.applicant(keysFor("a").Room), data)
			case reenter:
				enter(role)
			default:
				now = now.Add(time.Duration(wire.KindOf(data)) * 100 * time.Millisecond)
			}
			s.check(t)
		}
	})
}

// checkAnswers fails if a stranger's datagram gets more back than itself, STUN apart. Nobody else
// may hear of it but the host, who is told in fewer bytes of a knock with another version.
func (s *Server) checkAnswers(t *testing.T, now time.Time, data []byte, host *member) {
	s.Receive(now, datagram.Datagram{Remote: stranger, Data: data})
	var knock protocol.Knock
	allowed := map[netip.AddrPort]bool{
		stranger:           true,
		host.origin.Remote: wire.Unmarshal(data, &knock) && knock.Version != protocol.Version,
	}
	for _, answer := range s.out.Take() {
		if !allowed[answer.Remote] || len(answer.Data) > len(data) && !binding.IsRequest(data) {
			t.Fatalf("%x was answered with %v", data, answer)
		}
		allowed[answer.Remote] = false
	}
}

// check fails unless the relay's tables agree with each other.
func (s *Server) check(t *testing.T) {
	seated := 0
	for _, r := range s.roomList {
		for _, m := range r.members() {
			if seated++; m.room != r || s.members[m.origin] != m {
				t.Fatalf("a member of room %d is not listed", r.serial)
			}
		}
		if len(r.watchers) > s.cfg.Limits.Spectators || s.rooms[r.id] != r {
			t.Fatalf("room %d has %d spectators", r.serial, len(r.watchers))
		}
	}
	if seated != len(s.members) || len(s.roomList) > 1 {
		t.Fatalf("%d of %d members are in the %d rooms", seated, len(s.members), len(s.roomList))
	}
	for _, d := range s.out.Take() {
		if len(d.Data) > datagram.MaxSize {
			t.Fatalf("sent %d bytes", len(d.Data))
		}
	}
}
