package check_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/check"
	"github.com/backtrack-game/backtrack/p2p/checker"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

func TestOneCorruptFieldIsNamedWithItsTickAndBothValues(t *testing.T) {
	for _, tick := range []int32{1, 600, 1234} {
		a := recording(t).playTo(tick + 12).notice(tick + 6).repair(tick + 12).end(1500)
		b := recording(t).spoil(tick, classic.Corrupt).playTo(tick + 15).notice(tick + 6).repair(tick + 10).end(1500)
		hp := a.truth[tick].Players[1].HP
		line := func(a, b int16, blame string) string {
			return fmt.Sprintf("\ntick %d: players[1].hp  a=%d  b=%d  (%s)\n", tick, a, b, blame)
		}
		wantReport(t, check.Check(a.source(), b.source()), checker.Diverged, line(hp, hp-1, "inputs equal; b is wrong"),
			"this build agrees with a's", fmt.Sprintf("\ndiverged: first at tick %d of 1500", tick))
		wantReport(t, check.Check(b.source(), a.source()), checker.Diverged, line(hp-1, hp, "inputs equal; a is wrong"), "this build agrees with b's")
		wantReport(t, check.Check(b.source()), checker.Diverged, line(hp-1, hp, "b is a fresh simulation; a is wrong"),
			fmt.Sprintf("resynced to tick %d by the relay, which found player 2 wrong", tick+8))
		wantReport(t, check.Check(a.source()), checker.Same, fmt.Sprintf("tick %d: a desync was noticed in play", tick+6))
	}
}

func TestADivergenceThatHealsByItselfIsStillFound(t *testing.T) {
	blip := func(s *classic.State) { s.Players[0].Action = classic.KnockedOut }
	r := recording(t).spoil(300, blip).playTo(310).notice(304).end(400)
	wantReport(t, check.Check(r.source()), checker.Diverged, "tick 300: players[0].action  a=knocked_out  b=")
}

func TestEvidenceThatCouldNotBeSteppedIsStillShown(t *testing.T) {
	teleport := func(s *classic.State) { s.Players[0].Pos.X = fixed.FromInt(500) + fixed.One/4 }
	r := recording(t).spoil(50, teleport).playTo(60).notice(56).repair(60).end(100)
	wantReport(t, check.Check(r.source()), checker.Diverged, "tick 50: players[0].pos.x  a=500.25  b=-9.5")
}

func TestAStateThatCouldNotBeSteppedIsNeverPlayedOnFrom(t *testing.T) {
	r := recording(t).playTo(30)
	broken := r.truth[30]
	broken.Bullets[0] = classic.Bullet{Life: 9, Owner: 200}
	r.adopt(broken).end(30)
	wantReport(t, check.Check(r.source()), checker.Unreadable, "the game refuses its state of tick 30")
	if err := check.Trace(io.Discard, r.source(), 0, 100); !errors.Is(err, record.ErrDamaged) {
		t.Errorf("its trace gives %v", err)
	}
}

func TestWithoutEvidenceTheNextKeyframeNamesTheField(t *testing.T) {
	spoiled := func() *recorder { return recording(t).spoil(100, classic.Corrupt) }
	wantReport(t, check.Check(spoiled().crash(590).source()), checker.Diverged, "tick 100: the hash differs, and no full state")
	wantReport(t, check.Check(spoiled().end(700).source()), checker.Diverged, "tick 100: the hash differs; ", "tick 600: players[1].hp")
}

func TestBothSidesCanBeWrong(t *testing.T) {
	wrong := func(fault func(*classic.State)) *recorder {
		return recording(t).spoil(20, fault).playTo(30).notice(24).repair(30).end(60)
	}
	a, b := wrong(classic.Corrupt), wrong(func(s *classic.State) { s.Players[1].HP = 7 })
	wantReport(t, check.Check(a.source(), b.source()), checker.Diverged, "hp  a=99  b=7  (inputs equal; both are wrong)")
	wantReport(t, check.Check(a.source(), a.source()), checker.Diverged, "hp  a=99  b=100  (both files are wrong;")
}

func TestAFileIsNotQuotedForATickThatItLacks(t *testing.T) {
	short, wrong := recording(t).end(150), recording(t).spoil(300, classic.Corrupt).playTo(310).notice(304).repair(310).end(400)
	wantReport(t, check.Check(short.source(), wrong.source()), checker.Diverged, "(a is a fresh simulation; b is wrong)")
	wantReport(t, check.Check(wrong.source(), short.source()), checker.Diverged, "(b is a fresh simulation; a is wrong)")
}

func TestAWrongSnapshotIsFound(t *testing.T) {
	r := recording(t).playTo(30).notice(24)
	snapshot := r.truth[30]
	classic.Corrupt(&snapshot)
	wantReport(t, check.Check(r.adopt(snapshot).end(60).source()), checker.Diverged, "tick 30: players[1].hp  a=99  b=100",
		"a took a wrong state in a repair", "this build agrees with a's")
}

func TestEachOfSeveralDesyncsIsListedOnce(t *testing.T) {
	play := func(r *recorder) *recorder {
		return r.playTo(310).notice(304).repair(310).playTo(340).notice(336).repair(338).end(400)
	}
	a, b := play(recording(t).spoil(300, classic.Corrupt)), play(recording(t).spoil(330, classic.Corrupt))
	type found struct {
		Tick  rollback.Tick
		Cause record.Cause
		Wrong [2]bool
	}
	onlyA, onlyB := [2]bool{true, false}, [2]bool{false, true}
	for _, c := range []struct {
		result checker.Result
		want   []found
	}{
		{check.Check(a.source(), b.source()), []found{{300, record.StateDiffers, onlyA}, {330, record.StateDiffers, onlyB}}},
		{check.Check(b.source()), []found{{304, record.OtherSideDiffers, [2]bool{}}, {330, record.StateDiffers, onlyA}}},
	} {
		var got []found
		for _, d := range c.result.Divergences {
			got = append(got, found{d.Tick, d.Cause, d.Wrong})
		}
		if !slices.Equal(got, c.want) || c.result.AgreesWith() != [2]bool{} {
			t.Errorf("got %v, want %v; this build is said to agree with %v", got, c.want, c.result.AgreesWith())
		}
	}
}

// In these files the host's build gave the host every round, and the guest took its word five times.
const (
	faultyHost  = "../../testdata/v2-builds-host.btrec"
	misledGuest = "../../testdata/v2-builds-guest.btrec"
)

func TestBuildsThatDifferAreToldByTheFirstDivergenceAndWhichAgreesWithThisOne(t *testing.T) {
	result := check.Files([]string{faultyHost, misledGuest}, nil)
	wantReport(t, result, checker.Diverged, `
   resynced to tick 222 on the other player's word alone
   and again at tick 475, 822, 1035, 1266
tick 219: score[0]  a=1  b=0  (inputs equal; a is wrong)
tick 219: score[1]  a=0  b=1  (inputs equal; a is wrong)
   and again at tick 475, 819, 1034, 1265
tick 225: b was right until a repair gave it a wrong state
   and again at tick 475, 823, 1038, 1266
this build agrees with b's: that of player 2 "Zoë", version "0.2.0"
diverged: first at tick 219 of 1355
`)
	for want, paths := range map[string][]string{
		`"cause":"state","wrong":["a"],"agrees_with":["b"]}`: {faultyHost, misledGuest},
		`"cause":"state","wrong":["b"],"agrees_with":["a"]}`: {misledGuest, faultyHost},
		`"cause":"state","wrong":["a"],"agrees_with":[]}`:    {faultyHost},
		`"cause":"repair","wrong":[],"agrees_with":["a"]}`:   {misledGuest},
	} {
		if got, err := json.Marshal(check.Files(paths, nil)); err != nil || !strings.HasSuffix(string(got), want) {
			t.Errorf("%q: got %s, %v; want it to end %s", paths, got, err, want)
		}
	}
}

func TestAGuestWhoWasMisledIsNotBlamedInAStoredBTREither(t *testing.T) {
	wantReport(t, check.Files([]string{"../../testdata/v2-unvouched.btr"}, nil), checker.Diverged,
		"resynced to tick 1161 on the other player's word alone", "tick 1162: score[0]  a=1  b=0", "this build agrees with a's")
}

func TestStoredPairsCompare(t *testing.T) {
	pair := func(name string) checker.Result {
		return check.Files([]string{"../../testdata/v2-" + name + "-host.btrec", "../../testdata/v2-" + name + "-guest.btrec"}, nil)
	}
	wantReport(t, pair("duel"), checker.Same, "up to tick 2859, hash 881e1bd3b36d39bc")
	wantReport(t, pair("desync"), checker.Diverged, "tick 400: players[1].surplus  a=0  b=-1  (inputs equal; b is wrong)")
}

func TestDifferentInputsAreNotBlamedOnTheSimulation(t *testing.T) {
	press := func(in classic.Input) *recorder {
		r := recording(t)
		r.meddle = func(tick int32, inputs *[2]classic.Input) {
			if tick == 200 {
				inputs[1] = in
			}
		}
		return r.end(300)
	}
	result := check.Check(press(classic.Left).source(), press(classic.Up|classic.Lock).source())
	wantReport(t, result, checker.Diverged, "tick 200: inputs[1]  a=left  b=up+lock  (inputs differ)", "players[1].vel.y")
	if slices.Contains(result.Divergences[0].Wrong[:], true) {
		t.Error("a side was called wrong")
	}
}

func TestARecordingFromASnapshotIsComparedWhereItOverlaps(t *testing.T) {
	whole := recording(t).end(900)
	rejoined := newRecorder(t).playTo(500).begin(1).end(900)
	wantReport(t, check.Check(whole.source(), rejoined.source()), checker.Same, "ticks 500 to 900")
	wantReport(t, check.Check(recording(t).end(100).source(), rejoined.source()), checker.Same, "no tick in common")

	misled := newRecorder(t).spoil(500, classic.Corrupt).playTo(500).begin(1).end(900)
	wantReport(t, check.Check(whole.source(), misled.source()), checker.Diverged, "tick 500: players[1].hp", "start from states that disagree")
}
