package repair

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// The snapshots of a made-up match: what its inputs lead to, what they do not, and what is no state at all.
var (
	sound  = rollback.Snapshot{Tick: 100, Running: 1, State: []byte("sound")}
	forged = rollback.Snapshot{Tick: 100, Running: 2, State: []byte("forged")}
	other  = rollback.Snapshot{Tick: 100, Running: 4, State: []byte("other")}
	broken = rollback.Snapshot{Tick: 100, Running: 3}
)

// session stands at tick 100 of that match.
type session struct {
	mismatch *rollback.Mismatch
	epoch    rollback.Epoch
	over     bool
}

func (*session) Confirmed() rollback.Tick                      { return 100 }
func (s *session) Over() bool                                  { return s.over }
func (*session) InputsAt(tick rollback.Tick) ([2]uint8, bool)  { return [2]uint8{1, 2}, tick < 100 }
func (*session) Base() (rollback.Tick, rollback.Running, bool) { return 90, 9, true }
func (s *session) Epoch() rollback.Epoch                       { return s.epoch }
func (*session) Simulate(rollback.Tick) rollback.Snapshot      { return sound }
func (*session) Vouches(snapshot rollback.Snapshot) bool       { return snapshot.Equal(sound) }

func (s *session) Mismatch() (rollback.Mismatch, bool) {
	if s.mismatch == nil {
		return rollback.Mismatch{}, false
	}
	return *s.mismatch, true
}

func (s *session) HearMismatch(rollback.Mismatch) error {
	s.mismatch = &rollback.Mismatch{Epoch: s.epoch, Tick: sound.Tick, Running: sound.Running}
	return nil
}

func (s *session) Restore(snapshot rollback.Snapshot) error {
	if snapshot.State == nil {
		return errors.New("no state")
	}
	s.mismatch, s.epoch = nil, s.epoch+1
	return nil
}

// side is one player's repair, and the story of what it has done.
type side struct {
	*Repair[uint8]
	session *session
	relay   Relay
	now     time.Time
	story   []string
}

func newSide(player rollback.Player) *side {
	s := &side{session: &session{}, now: time.Unix(1, 0)}
	s.Repair, s.relay = New(s.session, 1, player, rollback.TickRate), Relay{Admitted: protocol.Admitted{Referees: true}, InRoom: true, Idle: true}
	return s
}

func (s *side) note(ready Ready) {
	for _, message := range ready.Tell {
		if _, doubts := message.(*protocol.Doubt); doubts {
			s.story = append(s.story, "doubts")
		}
	}
	if r := ready.Restored; r != nil {
		s.story = append(s.story, fmt.Sprintf("takes %s by relay %v", r.Snapshot.State, r.ByRelay))
		if r.Unvouched {
			s.story = append(s.story, "unvouched")
		}
	}
	if ready.Verdict != PlayOn {
		s.story = append(s.story, fmt.Sprint("verdict ", ready.Verdict))
	}
}

// A step is one thing that happens to a side, which then has a turn.
type step func(*side)

func wait(d time.Duration) step { return func(s *side) { s.now = s.now.Add(d) } }

func disputed(s *side) {
	s.note(s.HearMismatch(s.now, protocol.Mismatch{Match: 1, Mismatch: rollback.Mismatch{Tick: 100, Running: forged.Running}}))
}

func relayRules(snapshot rollback.Snapshot) step {
	return func(s *side) {
		s.HearRuling(protocol.Ruling{Match: 1, Ruling: referee.Ruling{Epoch: s.session.epoch, Snapshot: snapshot}})
	}
}

func peerTakes(snapshot rollback.Snapshot, standIn bool) step {
	return func(s *side) {
		s.HearRepaired(protocol.Repaired{Ruling: protocol.Ruling{Match: 1, Ruling: referee.Ruling{Snapshot: snapshot}}, StandIn: standIn})
	}
}

func peerDoubts(s *side)  { s.HearDoubt(protocol.Doubt{Match: 1}) }
func relayInHost(s *side) { s.relay.Embedded = true }
func relayBack(s *side)   { s.Readmitted() }
func relaySilent(s *side) { s.relay.Silent = true }

func (s *side) play(steps ...step) string {
	for _, step := range steps {
		step(s)
		s.note(s.Advance(&pace.Turn{Now: s.now}, s.relay))
	}
	return strings.Join(s.story, ", ")
}

func TestWhoseSnapshotEndsADispute(t *testing.T) {
	const host, guest = rollback.Host, rollback.Guest
	for name, c := range map[string]struct {
		player rollback.Player
		steps  []step
		want   string
	}{
		"a healthy match takes none":        {guest, []step{relayRules(sound), peerTakes(sound, true)}, ""},
		"a ruling that holds":               {guest, []step{disputed, relayRules(sound)}, "takes sound by relay true"},
		"a ruling that the other has taken": {guest, []step{disputed, relayRules(forged), peerTakes(forged, false)}, "doubts, takes forged by relay true"},
		"a ruling that both doubt":          {host, []step{disputed, relayRules(forged), peerDoubts}, "doubts, takes sound by relay false"},
		"no ruling yet":                     {host, []step{disputed, wait(protocol.RelayPatience - 1)}, ""},
		"no ruling in time":                 {host, []step{disputed, wait(protocol.RelayPatience)}, "takes sound by relay false"},
		"a relay that has just come back":   {host, []step{disputed, relayBack, wait(rulingPatience - 1)}, ""},
		"one that keeps coming back":        {host, []step{disputed, relayBack, wait(rulingPatience - 1), relayBack, wait(1)}, "takes sound by relay false"},
		"a silent relay":                    {host, []step{relaySilent, disputed}, "takes sound by relay false"},
		"a guest never stands in":           {guest, []step{relaySilent, disputed, wait(time.Minute)}, ""},
		"a stand-in that holds":             {guest, []step{disputed, peerTakes(sound, true)}, "takes sound by relay false"},
		"a stand-in that does not hold":     {guest, []step{disputed, peerTakes(forged, true), wait(rulingPatience)}, fmt.Sprint("verdict ", Unvouched)},
		"the same, heard of late":           {guest, []step{disputed, wait(rulingPatience), peerTakes(forged, true), wait(protocol.RelayPatience - 1)}, ""},
		"the same, with a ruling to take":   {guest, []step{disputed, relayRules(other), peerTakes(forged, true)}, "doubts, takes other by relay true"},
		"the same, with no relay to hear":   {guest, []step{relaySilent, disputed, peerTakes(forged, true)}, "takes forged by relay false, unvouched"},
		"a ruling from inside the host":     {guest, []step{relayInHost, disputed, relayRules(forged), peerTakes(forged, false)}, "doubts, takes forged by relay true, unvouched"},
		"a stand-in that is no state":       {guest, []step{relaySilent, disputed, peerTakes(broken, true)}, fmt.Sprint("verdict ", BadSnapshot)},
	} {
		if got := newSide(c.player).play(c.steps...); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheFifthDesyncInARowEndsTheMatch(t *testing.T) {
	s := newSide(rollback.Guest)
	for range maxDesyncs - 1 {
		s.play(disputed, relayRules(sound))
	}
	if s.story = nil; s.play(disputed) != fmt.Sprint("verdict ", Persists) {
		t.Error(s.story)
	}
}

func TestReportsQuickenWhileSomeoneWaitsOnTheReferee(t *testing.T) {
	for name, c := range map[string]struct {
		step step
		want time.Duration
	}{
		"steady play": {wait(0), reportEvery},
		"a dispute":   {disputed, urgentEvery},
		"the end":     {func(s *side) { s.session.over = true }, urgentEvery},
	} {
		s := newSide(rollback.Guest)
		s.HearStatus(s.now, protocol.Status{Match: 1, Refereeing: protocol.Following, Next: 95}, s.relay)
		s.play(c.step)
		turn := pace.NewTurn(s.now, time.Minute)
		if report := s.Report(&turn, s.relay); report.From != 95 || len(report.Inputs) != 5 || turn.Wake.Sub(s.now) != c.want {
			t.Errorf("%s: %+v, and the next after %v", name, report, turn.Wake.Sub(s.now))
		}
	}
}

func TestARefereeThatNeedsACheckpointGetsOneASecond(t *testing.T) {
	s, sent := newSide(rollback.Host), 0
	for range 8 {
		if s.HearStatus(s.now, protocol.Status{Match: 1, Refereeing: protocol.NeedsCheckpoint}, s.relay) != nil {
			sent++
		}
		s.now = s.now.Add(reportEvery)
	}
	if sent != 2 {
		t.Errorf("%d checkpoints in two seconds", sent)
	}
}
