package referee_test

import (
	"fmt"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// truth returns a toy match in which both players hold input 1, up to tick.
func truth(tick rollback.Tick) rollback.Snapshot {
	var state toy.State
	var running rollback.Running
	for range tick {
		toy.Game{}.Step(&state, [2]toy.Input{1, 1})
		running = running.Next(toy.Game{}.Hash(&state), [2]uint32{1, 1})
	}
	return rollback.Snapshot{Tick: tick, Running: running, State: toy.Game{}.Encode(nil, &state)}
}

func claim(tick rollback.Tick) referee.Claim {
	return referee.Claim{Tick: tick, Running: truth(tick).Running}
}

// honest reports the ticks in [from, to), and the hash at from.
func honest(from, to rollback.Tick) referee.Report {
	report := referee.Report{From: from, Base: claim(from)}
	for range to - from {
		report.Inputs = append(report.Inputs, [2]uint32{1, 1})
	}
	return report
}

func start(checkpoint rollback.Snapshot) *referee.Referee {
	r, err := referee.New(referee.For(toy.Game{}), checkpoint)
	if err != nil {
		panic(err)
	}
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
	if !r.Snapshot().Equal(truth(30)) || r.Standing() != referee.Sound {
		t.Errorf("%+v, standing %v", r.Snapshot(), r.Standing())
	}
}

func TestAFalseCheckpointIsFoundOutByTheOtherPlayer(t *testing.T) {
	forged := truth(10)
	forged.State = truth(11).State
	r := start(forged)
	r.Hear(rollback.Host, honest(10, 20))
	r.Hear(rollback.Guest, honest(10, 20))
	r.Hear(rollback.Guest, honest(20, 21))
	if r.Standing() != referee.Astray {
		t.Errorf("standing %v", r.Standing())
	}
}

func TestTwoAccountsOfOneTickStopTheReferee(t *testing.T) {
	r, lie := start(truth(0)), honest(0, 20)
	lie.Inputs[12][0] = 2
	r.Hear(rollback.Host, honest(0, 20))
	if r.Hear(rollback.Guest, lie); r.Standing() != referee.InputsDiffer || r.Tick() != 12 {
		t.Errorf("standing %v at tick %d", r.Standing(), r.Tick())
	}
}

func TestARejoiningPlayersUnmatchedInputsAreForgotten(t *testing.T) {
	r, lost := start(truth(0)), honest(0, 20)
	lost.Inputs[15][1] = 2
	r.Hear(rollback.Guest, lost)
	r.Hear(rollback.Host, honest(0, 10))
	r.Forget(rollback.Guest)
	r.Hear(rollback.Host, honest(10, 30))
	if r.Hear(rollback.Guest, honest(10, 30)); !r.Snapshot().Equal(truth(30)) {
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
		inputs, running, ok := r.Since(tick, 90)
		if ok != (want >= 0) || ok && (len(inputs) != want || running != truth(tick+rollback.Tick(want)).Running) {
			t.Errorf("since %d: %d inputs, %v", tick, len(inputs), ok)
		}
	}
}

// The referee rules once both players have disputed the same epoch.
func ExampleReferee() {
	r := start(truth(0))
	for _, player := range []rollback.Player{rollback.Host, rollback.Guest} {
		report := honest(0, 30)
		report.Disputed, report.Dispute = true, claim(24)
		if player == rollback.Guest {
			report.Dispute.Running++
		}
		r.Hear(player, report)
		ruling, ok := r.Ruling()
		fmt.Println(ok, ruling.Snapshot.Tick, ruling.Wrong)
	}
	// Output:
	// false 0 [false false]
	// true 30 [false true]
}

func TestARestingRefereeSimulatesNothingAndRulesOnceWoken(t *testing.T) {
	for _, wakeAt := range []rollback.Tick{85, 100, 104} {
		steps := 0
		r, err := referee.New(referee.For(toy.Game{Bug: func(*toy.State) { steps++ }}), truth(0))
		if err != nil {
			t.Fatal(err)
		}
		hearBoth := func(report referee.Report) { r.Hear(rollback.Host, report); r.Hear(rollback.Guest, report) }
		hearBoth(honest(0, 0))
		r.Rest()
		hearBoth(honest(0, 100))
		if _, _, fed := r.Since(0, 10); steps > 0 || fed || r.Next(rollback.Guest) != 100 {
			t.Fatalf("%d steps in a rest, and it wants tick %d", steps, r.Next(rollback.Guest))
		}
		if r.Wake(rollback.Snapshot{Tick: 90}) == nil || r.Wake(truth(wakeAt)) != nil {
			t.Fatal("it must wake to the sound checkpoint, and only to that")
		}
		dispute := honest(100, 110)
		dispute.Disputed, dispute.Dispute = true, claim(108)
		r.Hear(rollback.Host, dispute)
		dispute.Dispute.Running++
		r.Hear(rollback.Guest, dispute)
		if ruling, ok := r.Ruling(); !ok || !ruling.Snapshot.Equal(truth(110)) || ruling.Wrong != [2]bool{false, true} || steps != int(110-wakeAt) {
			t.Errorf("woken at %d, it took %d steps to rule %+v", wakeAt, steps, ruling)
		}
	}
}
