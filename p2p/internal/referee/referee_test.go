package referee_test

import (
	"fmt"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// truth returns a toy match in which both players hold input 1, up to tick.
func truth(tick rollback.Tick) rollback.Snapshot {
	var state toy.State
	var running rollback.Running
	for range tick {
		toy.Game{}.Step(&state, [2]toy.Input{1, 1})
		running = running.Next(toy.Game{}.Hash(&state), input.Hash([2]toy.Input{1, 1}))
	}
	return rollback.Snapshot{Tick: tick, Running: running, State: toy.Game{}.Encode(nil, &state)}
}

func base(tick rollback.Tick) referee.TickHash {
	return referee.TickHash{Tick: tick, Running: truth(tick).Running}
}

// honest reports the ticks in [from, to), and the hash at from.
func honest(from, to rollback.Tick) referee.Report {
	report := referee.Report{From: from, Base: base(from)}
	for range to - from {
		report.Inputs = append(report.Inputs, [2]input.Packed{{1}, {1}})
	}
	return report
}

// unproven returns a referee for whose start nobody has vouched.
func unproven(checkpoint rollback.Snapshot) *referee.Referee {
	r, err := referee.New(referee.For(toy.Game{}), checkpoint)
	if err != nil {
		panic(err)
	}
	return r
}

func start(checkpoint rollback.Snapshot) *referee.Referee {
	r := unproven(checkpoint)
	r.Vouch(rollback.Host, checkpoint.Tick, checkpoint.Digest())
	r.Vouch(rollback.Guest, checkpoint.Tick, checkpoint.Digest())
	return r
}

func TestOnlyWhatBothReportIsSimulated(t *testing.T) {
	r := start(truth(0))
	r.Hear(rollback.Host, honest(0, 1000))
	r.Hear(rollback.Guest, honest(20, 30))
	if r.Tick() != 0 || r.Next(rollback.Host) != 256 || r.Next(rollback.Guest) != 0 {
		t.Fatalf("at %d, wanting %d and %d", r.Tick(), r.Next(rollback.Host), r.Next(rollback.Guest))
	}
	r.Hear(rollback.Guest, honest(0, 20))
	r.Hear(rollback.Guest, honest(10, 30))
	if r.Snapshot().Digest() != truth(30).Digest() || r.Standing() != referee.Sound {
		t.Errorf("%+v, standing %v", r.Snapshot(), r.Standing())
	}
}

func TestARefereeStartsOnlyFromAStateWhoseDigestBothReport(t *testing.T) {
	forged := truth(10)
	forged.State = truth(11).State
	for want, checkpoint := range map[referee.Standing]rollback.Snapshot{referee.Sound: truth(10), referee.Astray: forged} {
		r, report := unproven(checkpoint), honest(10, 20)
		r.Vouch(rollback.Host, 10, checkpoint.Digest())
		r.Hear(rollback.Host, report)
		if r.Hear(rollback.Guest, report); r.Standing() != referee.Unproven || r.Tick() != 10 {
			t.Errorf("on one player's word, it stands %v at tick %d", r.Standing(), r.Tick())
		}
		r.Vouch(rollback.Guest, 10, truth(10).Digest())
		if r.Hear(rollback.Guest, report); r.Standing() != want {
			t.Errorf("standing %v, want %v", r.Standing(), want)
		}
	}
}

func TestTwoAccountsOfOneTickStopTheReferee(t *testing.T) {
	r, lie := start(truth(0)), honest(0, 20)
	lie.Inputs[12][0] = input.Packed{2}
	r.Hear(rollback.Host, honest(0, 20))
	if r.Hear(rollback.Guest, lie); r.Standing() != referee.InputsDiffer || r.Tick() != 12 {
		t.Errorf("standing %v at tick %d", r.Standing(), r.Tick())
	}
}

func TestARejoiningPlayersUnmatchedInputsAreForgotten(t *testing.T) {
	r, lost := start(truth(0)), honest(0, 20)
	lost.Inputs[15][1] = input.Packed{2}
	r.Hear(rollback.Guest, lost)
	r.Hear(rollback.Host, honest(0, 10))
	r.Forget(rollback.Guest)
	r.Hear(rollback.Host, honest(10, 30))
	if r.Hear(rollback.Guest, honest(10, 30)); r.Snapshot().Digest() != truth(30).Digest() {
		t.Errorf("%+v, standing %v", r.Snapshot(), r.Standing())
	}
}

func TestSinceServesOnlyWhatIsKept(t *testing.T) {
	r := start(truth(0))
	for tick := rollback.Tick(0); tick < 2000; tick += 200 {
		r.Hear(rollback.Host, honest(tick, tick+200))
		r.Hear(rollback.Guest, honest(tick, tick+200))
	}
	for tick, want := range map[rollback.Tick]int{-1: -1, 900: -1, 1500: 90, 1990: 10, 2000: 0, 2001: -1} {
		inputs, ok := r.Since(tick, 90)
		if ok != (want >= 0) || ok && (len(inputs) != want || r.RunningAt(tick+rollback.Tick(want)) != truth(tick+rollback.Tick(want)).Running) {
			t.Errorf("since %d: %d inputs, %v", tick, len(inputs), ok)
		}
	}
}

// The referee rules once both players have disputed the same epoch.
func ExampleReferee() {
	r := start(truth(0))
	for _, player := range []rollback.Player{rollback.Host, rollback.Guest} {
		report := honest(0, 30)
		report.Disputed, report.Dispute = true, base(24)
		if player == rollback.Guest {
			report.Dispute.Running++
		}
		r.Hear(player, report)
		ruling, ok := r.Ruling()
		fmt.Println(ok, ruling.Snapshot.Tick, ruling.Wrong)
	}
	// Output:
	// false 0 [false false]
	// true 24 [false true]
}

func TestARulingIsOfTheDisputedTickHoweverLateTheSecondPlayerAsks(t *testing.T) {
	r := start(truth(0))
	for tick := rollback.Tick(0); tick < 700; tick += 20 {
		for player := range rollback.Player(2) {
			report := honest(tick, tick+20)
			report.Base, report.Dispute = base(min(tick, 100)), base(104+4*rollback.Tick(player))
			report.Disputed, report.Epoch = tick > 100, rollback.Epoch(player)
			if tick == 680 {
				report.Epoch = 1
			}
			r.Hear(player, report)
		}
	}
	if ruling, ok := r.Ruling(); !ok || ruling.Disputed != 108 || ruling.Snapshot.Digest() != truth(108).Digest() {
		t.Errorf("%+v", ruling)
	}
}
