package scenario

import (
	"errors"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func falseRuling(tick rollback.Tick) protocol.Ruling {
	state := toy.Game{}.Encode(nil, &toy.State{Tick: int32(tick), Mix: 666})
	return protocol.Ruling{Match: 1, Ruling: referee.Ruling{Disputed: tick, Snapshot: rollback.Snapshot{Tick: tick, State: state}}}
}

func TestNobodyCanPushASnapshotOnAHealthyMatch(t *testing.T) {
	m := playing(t, viaRelay)
	m.runTo(100)
	ruling := falseRuling(90)
	for _, p := range m.Players {
		p.HearRelay(wire.Marshal(nil, &ruling))
		p.HearRelay(wire.Marshal(nil, &protocol.Checkpoint{Match: 1, Snapshot: ruling.Snapshot}))
		p.HearRelay(wire.Marshal(nil, &protocol.Status{Match: 1, Refereeing: protocol.InputsDiffer}))
		p.HearPeer(wire.Marshal(nil, &protocol.Fresh{Match: 1, Tick: 90, Digest: ruling.Snapshot.Digest()}))
	}
	m.wantSameResult()
	wantEqual(t, count[p2p.Resync](m.host)+count[p2p.Resync](m.guest), 0)
}

func TestTwoInputsForOneTickEndTheMatchOnBothSides(t *testing.T) {
	m := playing(t)
	m.runTo(100)
	// Match 1, first tick 50, and for it one input that no toy player gives.
	m.host.HearPeer([]byte{byte(protocol.KindPayload), 1, 0, 0, 50, 0, 0b1_000, 127})
	m.wantFailure(m.host, 0, p2p.InputsDiffer)
	m.wantFailure(m.guest, time.Second, p2p.InputsDiffer)
}

func TestADisputeOverDifferentInputsEndsTheMatch(t *testing.T) {
	m := playing(t)
	m.runTo(100)
	m.host.HearPeer(wire.Marshal(nil, &protocol.Mismatch{Match: 1, Mismatch: rollback.Mismatch{Tick: 80, Since: 70, Inputs: 1}}))
	m.wantFailure(m.host, 0, p2p.InputsDiffer)
	m.wantFailure(m.guest, time.Second, p2p.InputsDiffer)
	wantEqual(t, count[p2p.Resync](m.host)+count[p2p.Resync](m.guest), 0)
}

func TestARelayCannotFillASpectatorsMemory(t *testing.T) {
	m := newTable(t, viaRelay)
	m.RelayNode.Replace(nil)
	w, _ := m.watch(0)
	opening := rollback.Snapshot{State: toy.Game{}.Encode(nil, &toy.State{})}
	w.HearRelay(wire.Marshal(nil, &protocol.Checkpoint{Match: 1, Snapshot: opening}))
	w.Advance(m.Net.Now())
	head, err := playhead.New(toy.Game{}, opening)
	m.must(err)
	for range 100 {
		feed := protocol.Feed{Match: 1, From: head.Tick, Inputs: make([][2]input.Packed, protocol.MaxTicks)}
		for range feed.Inputs {
			head.Step([2]toy.Input{})
		}
		feed.Running = head.Running
		w.HearRelay(wire.Marshal(nil, &feed))
	}
	if m.Net.Run(3800 * time.Millisecond); w.Tick() < protocol.MaxTicks || w.Tick() > 200 {
		t.Errorf("it held %d states", w.Tick())
	}
}

func TestAFeedAfterACheckpointThatCannotBeReadIsPassedOver(t *testing.T) {
	m := newTable(t, viaRelay)
	m.RelayNode.Replace(nil)
	w, _ := m.watch(0)
	w.HearRelay(wire.Marshal(nil, &protocol.Checkpoint{Match: 1}))
	w.Advance(m.Net.Now())
	w.HearRelay(wire.Marshal(nil, &protocol.Feed{Inputs: make([][2]input.Packed, 1)}))
	if failure, ok := errors.AsType[*p2p.Failure](w.Err()); !ok || failure.Reason != p2p.ProtocolViolated || w.State() != nil {
		t.Errorf("it ended with %v, at %v", w.Err(), w.State())
	}
}

// FuzzSeat requires that no message from a peer or relay makes a seat panic, or keeps it from leaving.
func FuzzSeat(f *testing.F) {
	ruling := falseRuling(8)
	mismatch := wire.Marshal(nil, &protocol.Mismatch{Match: 1, Mismatch: rollback.Mismatch{Tick: 5, Since: 5}})
	for _, message := range []wire.Message{
		&ruling, &protocol.Fresh{Match: 1}, &protocol.Status{Match: 1, Refereeing: protocol.NeedsVouch, Next: 3},
		&protocol.Status{Match: 1, Refereeing: protocol.Following, Next: 3},
		&protocol.Setup{Match: 2}, &protocol.Handover[toy.Input]{}, &protocol.Rematch{Match: 1}, &protocol.Bye{Reason: "timeout", Playing: true},
		&protocol.Refused{Why: protocol.RoomTooOld}, &protocol.Checkpoint{Match: 1, Snapshot: ruling.Snapshot}, &protocol.Feed{Match: 1, Inputs: [][2]input.Packed{{{1}, {2}}}},
	} {
		f.Add(uint8(0), mismatch, wire.Marshal(nil, message))
		f.Add(uint8(3), mismatch, wire.Marshal(nil, message))
	}
	f.Fuzz(func(t *testing.T, choice uint8, first, second []byte) {
		m := playing(t, viaRelay, profile(netsim.Clean()))
		w, _ := m.watch(0)
		m.runTo(20)
		target := m.Players[choice%2]
		if choice&2 != 0 {
			m.RelayNode.Replace(nil)
		}
		for _, message := range [][]byte{first, second} {
			target.HearPeer(message)
			target.HearRelay(message)
			w.HearRelay(message)
		}
		m.Net.Run(3 * time.Second)
		target.Leave()
		m.within(5*time.Second, "the seat to be done", target.Done)
	})
}
