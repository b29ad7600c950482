package scenario

import (
	"cmp"
	"math"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// guestIn returns a table whose guest has just come to a phase.
func guestIn(t *testing.T, phase string) *table {
	m := newTable(t, viaRelay, lasting(30))
	reach := func(phase string) { m.within(time.Minute, phase, func() bool { return m.guest.Phase() == phase }) }
	m.must(m.Start(rollback.Host))
	m.must(m.Start(rollback.Guest))
	switch phase {
	case "dealing":
		m.withheld = protocol.KindSetup
	case "awaiting handover":
		reach("playing")
		m.withheld = protocol.KindHandover
		m.must(m.Start(rollback.Guest))
	case "checking handover":
		m = guestIn(t, "awaiting handover")
		record := &protocol.Handover[toy.Input]{Setup: m.dealt, StateFollows: true} // and never comes
		m.guest.HearPeer(wire.Marshal(nil, record))
	case "leaving", "done":
		reach("playing")
		m.guest.Leave()
	case "lingering":
		reach("finished")
		m.guest.Leave()
	}
	reach(phase)
	return m
}

// seatIn is guestIn for any phase, those that only a host has included.
func seatIn(t *testing.T, phase string) (*table, *player) {
	if phase == "recovering" {
		m := playing(t, viaRelay)
		m.crashBoth()
		m.within(time.Minute, phase, func() bool { return m.host.Phase() == phase })
		return m, m.host
	}
	if phase == "lobby" {
		m := gathered(t, viaRelay)
		return m, m.guest
	}
	if phase == "dismissing" || phase == "seeing off" {
		m := playing(t, staying, lasting(30))
		if phase == "seeing off" {
			m.wantSameResult()
		}
		m.must(m.host.SendAway())
		return m, m.host
	}
	if phase != "closing" {
		m := guestIn(t, phase)
		return m, m.guest
	}
	m := playing(t)
	m.host.Leave()
	m.within(time.Minute, phase, func() bool { return m.host.Phase() == phase })
	return m, m.host
}

// samples has a message of each kind that has an effect, if it has one anywhere.
// The set-up and the record name neither player, so they cannot be played.
var samples = []wire.Message{
	&protocol.Admitted{}, &protocol.Refused{Why: protocol.RoomTooOld}, &protocol.Dealt{Match: 1}, &protocol.Checkpoint{Match: 1},
	&protocol.Status{Match: 1}, &protocol.Ruling{Match: 1},
	&protocol.Greeting{Rate: rollback.TickRate, Game: "toy"}, &protocol.Setup{Match: 1}, &protocol.Handover[toy.Input]{},
	&protocol.Mismatch{Match: 1, Mismatch: rollback.Mismatch{Inputs: 1}}, &protocol.Fresh{Match: 1},
	&protocol.Rematch{Match: 1}, &protocol.Bye{Reason: string(p2p.Timeout), Playing: true},
	&protocol.UserMessage{}, &protocol.UserAck{Count: 1}, &protocol.GuestWish{},
}

func TestEveryPhaseAgainstEveryKindOfMessage(t *testing.T) {
	type moves = map[wire.Kind]string
	const (
		admitted, refused, greeting    = protocol.KindAdmitted, protocol.KindRefused, protocol.KindGreeting
		setup, handover, mismatch, bye = protocol.KindSetup, protocol.KindHandover, protocol.KindMismatch, protocol.KindBye
		leaving                        = "leaving"
	)
	greeted := moves{refused: leaving, greeting: "dealing", setup: leaving, handover: leaving, bye: leaving}
	inPlay := moves{setup: leaving, handover: leaving, mismatch: leaving, bye: leaving}
	// Any kind that is not listed must leave the phase as it is.
	for phase, want := range map[string]moves{
		"entering":          {admitted: "waiting"},
		"waiting":           {refused: leaving, greeting: "dealing", bye: leaving},
		"lobby":             greeted,
		"dismissing":        {},
		"seeing off":        {},
		"dealing":           greeted,
		"awaiting handover": greeted,
		"checking handover": greeted,
		"recovering":        {refused: leaving, setup: leaving, handover: leaving, bye: leaving},
		"starting":          inPlay,
		"playing":           inPlay,
		"finished":          {setup: "lingering", handover: "lingering"},
		"leaving":           {},
		"lingering":         {},
		"closing":           {},
		"done":              {},
	} {
		t.Run(phase, func(t *testing.T) {
			t.Parallel()
			for _, message := range samples {
				m, p := seatIn(t, phase)
				rightSender, wrongSender := p.HearPeer, p.HearRelay
				if message.Kind() < protocol.KindPayload {
					rightSender, wrongSender = wrongSender, rightSender
				}
				if wrongSender(wire.Marshal(nil, message)); p.Phase() != phase {
					t.Errorf("%T from the wrong sender led to %s", message, p.Phase())
				}
				if rightSender(wire.Marshal(nil, message)); p.Phase() != cmp.Or(want[message.Kind()], phase) {
					t.Errorf("%T led to %s", message, p.Phase())
				}
				p.Leave()
				m.within(5*time.Second, "the seat to be done", p.Done)
			}
			wantUnmovedByOtherKinds(t, phase)
		})
	}
}

// wantUnmovedByOtherKinds sends each kind that has no sample, as a bare byte.
func wantUnmovedByOtherKinds(t *testing.T, phase string) {
	sampled := map[wire.Kind]bool{}
	for _, message := range samples {
		sampled[message.Kind()] = true
	}
	_, p := seatIn(t, phase)
	for kind := range wire.Kind(math.MaxUint8) {
		if !sampled[kind] {
			p.HearPeer([]byte{byte(kind)})
			p.HearRelay([]byte{byte(kind)})
		}
		if p.Phase() != phase {
			t.Fatalf("kind %#x led to %s", kind, p.Phase())
		}
	}
}

func TestOnlyAGoodbyeCountsFromAPlayerWhoIsNotGreeted(t *testing.T) {
	m := playing(t)
	say := func(message wire.Message) { m.host.HearPeer(wire.Marshal(nil, message)) }
	say(&protocol.Greeting{Game: "another"})
	m.host.Events() // the notice that they were turned away
	for _, message := range samples {
		if kind := message.Kind(); kind != protocol.KindGreeting && kind != protocol.KindBye {
			say(message)
		}
	}
	if events := m.host.Events(); len(events) > 0 {
		t.Fatalf("the host was told %v", events)
	}
	if say(&protocol.Bye{Reason: string(p2p.Timeout), Playing: true}); m.host.Phase() != "leaving" {
		t.Errorf("after a goodbye the host is %s", m.host.Phase())
	}
}

func TestASetupOrARecordThatIsCutShortEndsTheWaitForIt(t *testing.T) {
	for kind, phase := range map[wire.Kind]string{
		protocol.KindSetup:    "dealing",
		protocol.KindHandover: "awaiting handover",
	} {
		guest := guestIn(t, phase).guest
		guest.HearPeer([]byte{byte(kind)})
		wantReason(t, guest.Err(), p2p.ProtocolViolated, "makes no sense")
	}
}
