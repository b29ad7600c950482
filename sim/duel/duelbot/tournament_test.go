package duelbot

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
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

func noPickups(r *duel.Rules) { r.PickupTicks = 0 }

func handicap(hp int8) func(*duel.Rules) { return func(r *duel.Rules) { r.Handicap = hp } }

func onKeyboard(seed uint64) Bot {
	k := skills[sim.Hard]
	k.keyboard = true
	return newFighter(k, seed)
}

// tally is what a series of matches showed.
type tally struct {
	matches, won         int // by the first entrant
	fightTicks           []int32
	drawn, byArena       int // rounds
	wonByFirstSeat       int // rounds
	hits, bankShots      int
	backtracks, punished int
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

// tournament plays matches, each on its own mazes, by the default rules with any changes. The entrants
// change seats every match, and a handicap goes with them: a positive one is the first entrant's.
func tournament(tb testing.TB, first, second entrant, matches uint64, changes ...func(*duel.Rules)) *tally {
	tb.Helper()
	var t tally
	for seed := *firstSeed; seed < *firstSeed+matches; seed++ {
		played, seat := rules, int(seed%2)
		for _, change := range changes {
			change(&played)
		}
		played.Handicap *= int8(1 - 2*seat)
		s, err := duel.Game{}.Open(duel.Wish{Rules: played}, seed)
		if err != nil {
			tb.Fatal(err)
		}
		var bots [2]Bot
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
		fighting, before, bullets := s.Phase == sim.Fight, s.Players, s.Bullets
		duel.Step(s, [2]duel.Input{bots[0].Input(s, 0), bots[1].Input(s, 1)})
		for seat, b := range bots {
			if f, ok := b.(*fighter); ok {
				confiscate(s, &s.Players[seat], &before[seat], f.skill.denied)
			}
		}
		t.addMoves(s, bullets[:])
		if fighting && s.Phase == sim.RoundOver {
			t.addRound(s)
		}
	}
}

// addMoves counts the hits and backtracks of one tick, given its bullets as they were before.
func (t *tally) addMoves(s *duel.State, bullets []duel.Bullet) {
	count := func(counter *int, happened bool) {
		if happened {
			*counter++
		}
	}
	for seat := range s.Players {
		p := &s.Players[seat]
		banked := func(b duel.Bullet) bool {
			return b.Status == duel.Bounced && int(b.Owner) != seat && distance(b.Pos, p.Pos) < fixed.One
		}
		hit := p.Last.Hit == s.Tick
		count(&t.hits, hit)
		count(&t.bankShots, hit && slices.ContainsFunc(bullets, banked))
		count(&t.backtracks, p.Last.Backtrack == s.Tick)
		count(&t.punished, hit && s.Exposed(p))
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

var strengths = []sim.Strength{sim.Rookie, sim.Easy, sim.Normal, sim.Hard}

var moves = []struct {
	name string
	move move
}{
	{"dash", dashing}, {"catch", catching}, {"backtrack", backtracking}, {"collecting", collecting},
	{"timing", timing}, {"ambush", ambushing}, {"bank", banking}, {"habits", reading},
	{"shield", takingShield}, {"triple", takingTriple}, {"breaker", takingBreaker},
}

func reportWins(b *testing.B, t *tally) { b.ReportMetric(t.wins(), "%wins") }

func reportFights(b *testing.B, t *tally) {
	b.ReportMetric(t.fightSeconds(10), "s-p10")
	b.ReportMetric(t.fightSeconds(50), "s-p50")
	b.ReportMetric(t.fightSeconds(90), "s-p90")
	b.ReportMetric(t.firstSeatWins(), "%seat1")
	b.ReportMetric(t.draws(), "%draws")
	b.ReportMetric(t.arenaDecides(), "%arena")
	b.ReportMetric(percent(t.bankShots, t.hits), "%banked")
	b.ReportMetric(percent(t.punished, t.backtracks), "%punished")
}

// BenchmarkTournament gives the figures that the default rules are tuned by.
func BenchmarkTournament(b *testing.B) {
	row := func(name string, first, second entrant, report func(*testing.B, *tally), changes ...func(*duel.Rules)) {
		b.Run(name, func(b *testing.B) {
			var t *tally
			for b.Loop() {
				t = tournament(b, first, second, *matches, changes...)
			}
			report(b, t)
		})
	}
	normal, hard := strength(sim.Normal), strength(sim.Hard)
	for _, s := range strengths {
		row("equals/"+s.String(), strength(s), strength(s), reportFights)
	}
	for _, s := range strengths[1:] {
		row("ladder/"+s.String(), strength(s), strength(s-1), reportWins)
	}
	row("clumsy/rookie", newClumsy, strength(sim.Rookie), reportWins)
	row("clumsy/easy", newClumsy, strength(sim.Easy), reportWins)
	for _, script := range strategies {
		row("cheap/"+script.name+"-normal", cheap(script.play), normal, reportWins)
		row("cheap/"+script.name+"-hard", cheap(script.play), hard, reportWins)
	}
	for _, script := range sidesteppers {
		row("sidestep/"+script.name+"-hard", cheap(script.play), hard, reportWins)
		row("sidestep/"+script.name+"-hard-no-pickups", cheap(script.play), hard, reportWins, noPickups)
		row("sidestep/"+script.name+"-normal", cheap(script.play), normal, reportWins)
		row("sidestep/"+script.name+"-normal-no-pickups", cheap(script.play), normal, reportWins, noPickups)
	}
	for _, m := range moves {
		row("denied/"+m.name, without(m.move), hard, reportWins)
	}
	row("keyboard/hard", onKeyboard, hard, reportWins)
	for variant := duel.OneHit; variant < duel.Shuffle; variant++ {
		row("variant/"+variant.String(), normal, normal, reportFights, variant.Apply)
	}
	for hp := int8(1); hp <= duel.MaxHandicap; hp++ {
		row(fmt.Sprint("handicap/normal-hard+", hp), normal, hard, reportWins, handicap(hp))
		row(fmt.Sprint("handicap/clumsy-easy+", hp), newClumsy, strength(sim.Easy), reportWins, handicap(hp))
	}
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

func TestNoSidestepperBeatsAHardFighter(t *testing.T) {
	for _, script := range sidesteppers {
		if got := tournament(t, cheap(script.play), strength(sim.Hard), 10); got.wins() > 35 {
			t.Errorf("%s wins %.0f%%", script.name, got.wins())
		}
	}
}

func TestAClumsyPlayerBeatsTheRookieAboutHalfTheTime(t *testing.T) {
	if got := tournament(t, newClumsy, strength(sim.Rookie), 60); got.wins() < 35 || got.wins() > 65 {
		t.Errorf("they win %.0f%%", got.wins())
	}
}

func TestEveryVariantIsFoughtOutAndWonByTheBetterPlayer(t *testing.T) {
	for variant := range duel.Shuffle {
		got := tournament(t, strength(sim.Hard), strength(sim.Easy), 5, variant.Apply)
		if got.wins() < 80 || got.fightSeconds(50) > 20 {
			t.Errorf("%v: hard wins %.0f%%, in fights of %.1f s", variant, got.wins(), got.fightSeconds(50))
		}
	}
}
