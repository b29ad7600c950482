package classicbot_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
)

var modes = []classic.Mode{classic.Classic, classic.Ricochet}

// tally is what a series of matches showed.
type tally struct {
	matches, matchesToFirst int
	fightTicks              []int // of each round
	timeouts                int
	won, wonByFirstSeat     int // rounds that had a winner
	opened, wonByOpener     int // of those, rounds in which one player was hit first
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

// roundSeconds returns the length that the given percentage of rounds stay within.
func (t *tally) roundSeconds(percentile int) float64 {
	slices.Sort(t.fightTicks)
	return float64(t.fightTicks[len(t.fightTicks)*percentile/100]) / sim.TicksPerSecond
}

func (t *tally) play(s classic.State, bots [2]classicbot.Bot) {
	ticks, opener := 0, sim.Undecided
	for s.Phase != sim.Over {
		fighting := s.Phase == sim.Fight
		classic.Step(&s, [2]classic.Input{bots[0].Input(&s, 0), bots[1].Input(&s, 1)})
		if !fighting {
			continue
		}
		ticks++
		if opener == sim.Undecided {
			opener = firstBlood(&s)
		}
		if s.Phase == sim.RoundOver {
			t.addRound(&s, ticks, opener)
			ticks, opener = 0, sim.Undecided
		}
	}
	t.matches++
	if s.Winner() == sim.Player1Won {
		t.matchesToFirst++
	}
}

func firstBlood(s *classic.State) sim.Outcome {
	switch first, second := s.Players[0].HP, s.Players[1].HP; {
	case first > second:
		return sim.Player1Won
	case first < second:
		return sim.Player2Won
	case first < s.Rules.HP:
		return sim.Draw
	}
	return sim.Undecided
}

func (t *tally) addRound(s *classic.State, ticks int, opener sim.Outcome) {
	t.fightTicks = append(t.fightTicks, ticks)
	if ticks == int(s.Rules.RoundTicks) {
		t.timeouts++
	}
	if s.RoundWinner == sim.Draw {
		return
	}
	t.won++
	if s.RoundWinner == sim.Player1Won {
		t.wonByFirstSeat++
	}
	if opener != sim.Draw {
		t.opened++
	}
	if opener == s.RoundWinner {
		t.wonByOpener++
	}
}

// tournament plays default matches, each on its own generated maze.
func tournament(tb testing.TB, mode classic.Mode, first, second sim.Strength, matches uint64) *tally {
	tb.Helper()
	var t tally
	for seed := range matches {
		t.play(open(tb, classic.Wish{Rules: classic.DefaultRules(mode)}, seed),
			[2]classicbot.Bot{classicbot.NewFighter(first, 2*seed), classicbot.NewFighter(second, 2*seed+1)})
	}
	return &t
}

func open(tb testing.TB, wish classic.Wish, seed uint64) classic.State {
	tb.Helper()
	s, err := classic.Game{}.Open(wish, seed)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func TestRoundsBetweenEqualsAreFairAndBrisk(t *testing.T) {
	for _, mode := range modes {
		got := tournament(t, mode, sim.Normal, sim.Normal, 100)
		if short, long := got.roundSeconds(10), got.roundSeconds(90); short < 15 || long > 40 {
			t.Errorf("%v: most rounds last %.1f to %.1f s, want within 15 to 40", mode, short, long)
		}
		if share := percent(got.wonByFirstSeat, got.won); share < 44 || share > 56 {
			t.Errorf("%v: the first seat wins %.0f%% of rounds, want about half", mode, share)
		}
		if share := percent(got.wonByOpener, got.opened); share >= 70 {
			t.Errorf("%v: the first hit wins %.0f%% of rounds, want under 70%%", mode, share)
		}
	}
}

func TestStrongerFightersBeatWeakerOnes(t *testing.T) {
	for _, mode := range modes {
		for _, weaker := range []sim.Strength{sim.Easy, sim.Normal} {
			if got := tournament(t, mode, weaker+1, weaker, 10); got.matchesToFirst < 8 {
				t.Errorf("%v: %v beat %v in only %d of %d matches", mode, weaker+1, weaker, got.matchesToFirst, got.matches)
			}
		}
	}
}

// BenchmarkTournament gives the figures that the default rules are tuned by.
func BenchmarkTournament(b *testing.B) {
	pairs := [][2]sim.Strength{
		{sim.Easy, sim.Easy}, {sim.Normal, sim.Normal}, {sim.Hard, sim.Hard},
		{sim.Normal, sim.Easy}, {sim.Hard, sim.Normal},
	}
	for _, mode := range modes {
		for _, pair := range pairs {
			b.Run(fmt.Sprintf("%v/%v-%v", mode, pair[0], pair[1]), func(b *testing.B) {
				var t *tally
				for b.Loop() {
					t = tournament(b, mode, pair[0], pair[1], 300)
				}
				b.ReportMetric(t.roundSeconds(10), "s/round-p10")
				b.ReportMetric(t.roundSeconds(50), "s/round-p50")
				b.ReportMetric(t.roundSeconds(90), "s/round-p90")
				b.ReportMetric(percent(t.timeouts, len(t.fightTicks)), "%timed-out")
				b.ReportMetric(percent(t.wonByFirstSeat, t.won), "%seat1-wins")
				b.ReportMetric(percent(t.wonByOpener, t.opened), "%first-hit-wins")
			})
		}
	}
}
