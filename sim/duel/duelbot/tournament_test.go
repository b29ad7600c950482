package duelbot

import (
	"flag"
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
)

var (
	matches   = flag.Uint64("matches", 300, "matches in each row of the tournament")
	firstSeed = flag.Uint64("first-seed", 0, "seed of each row's first match")
	rules     = duel.DefaultRules()
)

// entrant makes a player for one match.
type entrant func(seed uint64) Bot

func strength(s sim.Strength) entrant { return func(seed uint64) Bot { return NewFighter(s, seed) } }

func cheap(play func(*script) duel.Input) entrant {
	return func(seed uint64) Bot { return newScript(play, seed) }
}

// without is a hard fighter that is denied a move.
func without(denied move) entrant {
	k := skills[sim.Hard]
	k.denied = denied
	return func(seed uint64) Bot { return newFighter(k, seed) }
}

func onKeyboard(seed uint64) Bot {
	k := skills[sim.Hard]
	k.keyboard = true
	return newFighter(k, seed)
}

// tally is what a series of matches showed.
type tally struct {
	matches, won   int // by the first entrant
	fightTicks     []int32
	drawn, byArena int // rounds
	wonByFirstSeat int // rounds
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

func (t *tally) wins() float64 { return percent(t.won, t.matches) }

func (t *tally) firstSeatWins() float64 { return percent(t.wonByFirstSeat, len(t.fightTicks)-t.drawn) }

func (t *tally) draws() float64 { return percent(t.drawn, len(t.fightTicks)) }

func (t *tally) arenaDecides() float64 { return percent(t.byArena, len(t.fightTicks)) }

// fightSeconds returns the length that the given percentage of fights stay within.
func (t *tally) fightSeconds(percentile int) float64 {
	slices.Sort(t.fightTicks)
	return float64(t.fightTicks[(len(t.fightTicks)-1)*percentile/100]) / sim.TicksPerSecond
}

// tournament plays default matches, each on its own mazes. The entrants change seats every match.
func tournament(tb testing.TB, first, second entrant, matches uint64) *tally {
	tb.Helper()
	var t tally
	for seed := *firstSeed; seed < *firstSeed+matches; seed++ {
		s, err := duel.Game{}.Open(duel.Wish{Rules: rules}, seed)
		if err != nil {
			tb.Fatal(err)
		}
		var bots [2]Bot
		seat := int(seed % 2)
		bots[seat], bots[1-seat] = first(2*seed), second(2*seed+1)
		t.play(&s, bots)
		t.matches++
		if winner, ok := s.Winner().Seat(); ok && winner == seat {
			t.won++
		}
	}
	return &t
}

func (t *tally) play(s *duel.State, bots [2]Bot) {
	for s.Phase != sim.Over {
		fighting, before := s.Phase == sim.Fight, s.Players
		duel.Step(s, [2]duel.Input{bots[0].Input(s, 0), bots[1].Input(s, 1)})
		for seat, b := range bots {
			if f, ok := b.(*fighter); ok {
				confiscate(s, &s.Players[seat], &before[seat], f.skill.denied)
			}
		}
		if fighting && s.Phase == sim.RoundOver {
			t.addRound(s)
		}
	}
}

// confiscate takes back what a player has just gained, by chance, from a move that they are denied.
func confiscate(s *duel.State, p, before *duel.Player, denied move) {
	caught := p.Last.Catch == s.Tick && denied&catching != 0
	collected := p.Last.Collect == s.Tick && denied&collecting != 0
	if caught || collected {
		p.Ammo, p.Regain = min(p.Ammo, before.Ammo), before.Regain
	}
	if denied&takingShield != 0 {
		p.Shield = false
	}
	if p.Weapon != duel.NoPower && denied&(takingShield<<(p.Weapon-duel.Shield)) != 0 {
		p.Weapon, p.Charges, p.Ammo = before.Weapon, before.Charges, min(p.Ammo, before.Ammo)
	}
}

func (t *tally) addRound(s *duel.State) {
	t.fightTicks = append(t.fightTicks, s.Clock)
	switch s.RoundWinner {
	case sim.Draw:
		t.drawn++
	case sim.Player1Won:
		t.wonByFirstSeat++
	}
	// The arena has had a say if it took any HP from someone who fell.
	if slices.ContainsFunc(s.Players[:], func(p duel.Player) bool { return p.HP == 0 && p.Last.Burn > 0 }) {
		t.byArena++
	}
}

var strengths = []sim.Strength{sim.Easy, sim.Normal, sim.Hard}

var moves = []struct {
	name string
	move move
}{
	{"dash", dashing}, {"catch", catching}, {"backtrack", backtracking}, {"collecting", collecting},
	{"shield", takingShield}, {"triple", takingTriple}, {"breaker", takingBreaker},
}

// BenchmarkTournament gives the figures that the default rules are tuned by.
func BenchmarkTournament(b *testing.B) {
	row := func(name string, first, second entrant, report func(*testing.B, *tally)) {
		b.Run(name, func(b *testing.B) {
			var t *tally
			for b.Loop() {
				t = tournament(b, first, second, *matches)
			}
			report(b, t)
		})
	}
	wins := func(b *testing.B, t *tally) { b.ReportMetric(t.wins(), "%wins") }
	for _, s := range strengths {
		row("equals/"+s.String(), strength(s), strength(s), func(b *testing.B, t *tally) {
			b.ReportMetric(t.fightSeconds(10), "s-p10")
			b.ReportMetric(t.fightSeconds(50), "s-p50")
			b.ReportMetric(t.fightSeconds(90), "s-p90")
			b.ReportMetric(t.firstSeatWins(), "%seat1")
			b.ReportMetric(t.draws(), "%draws")
			b.ReportMetric(t.arenaDecides(), "%arena")
		})
	}
	for _, s := range strengths[1:] {
		row("ladder/"+s.String(), strength(s), strength(s-1), wins)
	}
	for _, strategy := range strategies {
		for _, s := range strengths[1:] {
			row("cheap/"+strategy.name+"-"+s.String(), cheap(strategy.play), strength(s), wins)
		}
	}
	for _, m := range moves {
		row("denied/"+m.name, without(m.move), strength(sim.Hard), wins)
	}
	row("keyboard/hard", onKeyboard, strength(sim.Hard), wins)
}

// The tests below are a small cut of the tournament, held to the targets that so few matches can show.

func TestFightsBetweenEqualsAreBriskAndDecisive(t *testing.T) {
	for _, s := range strengths {
		got := tournament(t, strength(s), strength(s), 20)
		if median := got.fightSeconds(50); median < 8 || median > 15 || got.draws() >= 3 || got.arenaDecides() >= 20 {
			t.Errorf("%v: the median is %.1f s, with %.0f%% draws and %.0f%% decided by the arena", s, median, got.draws(), got.arenaDecides())
		}
	}
}

func TestEachStrengthBeatsTheOneBelow(t *testing.T) {
	for _, s := range strengths[1:] {
		if got := tournament(t, strength(s), strength(s-1), 15); got.wins() < 80 {
			t.Errorf("%v wins %.0f%%", s, got.wins())
		}
	}
}

func TestNoCheapStrategyBeatsAHardFighter(t *testing.T) {
	for _, strategy := range strategies {
		if got := tournament(t, cheap(strategy.play), strength(sim.Hard), 8); got.wins() > 25 {
			t.Errorf("%s wins %.0f%%", strategy.name, got.wins())
		}
	}
}
