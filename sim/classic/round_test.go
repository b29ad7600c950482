package classic_test

import (
	"fmt"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
)

func TestNobodyActsDuringTheCountdown(t *testing.T) {
	s := startIn(t, classic.DefaultRules(classic.Classic))
	before := s.Players
	hold(&s, int(s.Rules.CountdownTicks), inputs{classic.Up | classic.Fire, classic.Left})
	if s.Players != before || liveBullets(&s) > 0 || s.Phase != sim.Fight {
		t.Errorf("phase %v, players %+v", s.Phase, s.Players)
	}
}

func TestFirstToThreeWinsAfterAPause(t *testing.T) {
	s := startIn(t, classic.DefaultRules(classic.Classic))
	var transcript []string
	for paused := 0; s.Phase != sim.Over; {
		before := s.Phase
		if classic.Step(&s, inputs{0, classic.Fire}); before != sim.RoundOver {
			continue
		}
		if paused++; s.Phase != before {
			transcript, paused = append(transcript, fmt.Sprint(s.Score, paused, s.Phase, s.Winner())), 0
		}
	}
	const want = "[[0 1] 90 countdown undecided [0 2] 90 countdown undecided [0 3] 90 over player2]"
	if got := fmt.Sprint(transcript); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	final := s
	if classic.Step(&s, inputs{classic.Fire}); s != final {
		t.Error("a step changed a match that was over")
	}
}

func TestADoubleKnockOutIsADraw(t *testing.T) {
	s := fight(t, classic.Classic)
	s.Players[0].HP, s.Players[1].HP = 1, 2
	shoot(s, inputs{classic.Fire, classic.Fire})
	if s.RoundWinner != sim.Draw || s.Score != [2]uint32{} || s.Players[0].Action != classic.KnockedOut {
		t.Errorf("winner %v, score %v, players %+v", s.RoundWinner, s.Score, s.Players)
	}
}

func TestARoundThatDragsOnGoesToTheHealthier(t *testing.T) {
	s := fight(t, classic.Classic)
	s.Players[1].HP--
	if hold(s, int(s.Rules.RoundTicks), inputs{}); s.RoundWinner != sim.Player1Won {
		t.Errorf("phase %v, winner %v", s.Phase, s.RoundWinner)
	}
}

func TestAMatchOfDrawsEndsUnlessItIsEndless(t *testing.T) {
	for endless, want := range map[bool]sim.Outcome{false: sim.Draw, true: sim.Undecided} {
		s := fight(t, classic.Classic)
		s.Rules.Endless = endless
		if hold(s, 50_000, inputs{}); s.Winner() != want {
			t.Errorf("endless %v: after %d rounds the outcome is %v", endless, s.Round, s.Winner())
		}
	}
}

func TestATickLimitIsExactWhateverTheScore(t *testing.T) {
	for limit, want := range map[int32]sim.Outcome{1: sim.Draw, 300: sim.Player1Won, 10_000: sim.Player1Won} {
		rules := classic.DefaultRules(classic.Classic)
		rules.TickLimit = limit
		s := startIn(t, rules)
		if hold(&s, 11_000, inputs{classic.Fire}); s.Tick != limit || s.Winner() != want {
			t.Errorf("limit %d: ended at tick %d with %v, score %v", limit, s.Tick, s.Winner(), s.Score)
		}
	}
}
