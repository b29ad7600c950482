// Determinism prints the hash of every tick of a long, busy match in each mode,
// and of a sweep of fixed-point arithmetic. run.sh compares what it prints on different platforms.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/classic/classicbot"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// snapshotTicks is how often the state goes through its encoding, so that the
// decoder is tried on each platform too.
const snapshotTicks = 1000

func main() {
	ticks := flag.Int("ticks", 100_000, "length of each mode's match")
	flag.Parse()
	if err := run(os.Stdout, *ticks); err != nil {
		fmt.Fprintln(os.Stderr, "determinism:", err)
		os.Exit(1)
	}
}

func run(w io.Writer, ticks int) error {
	out := bufio.NewWriter(w)
	if err := sweep(out, ticks); err != nil {
		return err
	}
	for _, mode := range []classic.Mode{classic.Classic, classic.Ricochet} {
		rules := classic.DefaultRules(mode)
		rules.Endless, rules.CooldownTicks, rules.ReadyTicks, rules.PauseTicks = true, 10, 5, 20
		if err := play(out, mode.String(), modes.Wish{Classic: &classic.Wish{Rules: rules}}, 1+uint64(mode), ticks); err != nil {
			return fmt.Errorf("%v: %w", mode, err)
		}
	}
	// The arena closes early, so that many rounds see it.
	rules := duel.DefaultRules()
	rules.Endless, rules.ReadyTicks, rules.PauseTicks, rules.HP = true, 5, 20, 6
	rules.PickupTicks, rules.CloseTicks, rules.RoundTicks = 30, 300, 900
	if err := play(out, "duel", modes.Wish{Duel: &duel.Wish{Rules: rules}}, 3, ticks); err != nil {
		return fmt.Errorf("duel: %w", err)
	}
	return out.Flush()
}

func play(out io.Writer, name string, wish modes.Wish, seed uint64, ticks int) error {
	var game modes.Game
	state, err := game.Open(wish, seed)
	if err != nil {
		return err
	}
	players := [2]*brawler{newBrawler(1), newBrawler(2)}
	for tick := 1; tick <= ticks; tick++ {
		blind := (tick-1)/sim.TicksPerSecond%3 == 0
		game.Step(&state, [2]modes.Input{players[0].input(&state, 0, blind), players[1].input(&state, 1, blind)})
		if _, err := fmt.Fprintf(out, "%v %d %016x\n", name, tick, game.Hash(&state)); err != nil {
			return err
		}
		if tick%snapshotTicks == 0 {
			if err := game.Decode(&state, game.Encode(nil, &state)); err != nil {
				return fmt.Errorf("tick %d: %w", tick, err)
			}
		}
	}
	return nil
}

// brawler is a fighter who never lets go of the trigger and who, one second in
// three, barges about blindly into walls, corners and the other player.
type brawler struct {
	fighter, random         classicbot.Bot
	duelFighter, duelRandom duelbot.Bot
}

func newBrawler(seed uint64) *brawler {
	return &brawler{classicbot.NewFighter(sim.Easy, seed), classicbot.NewRandom(seed), duelbot.NewFighter(sim.Easy, seed), duelbot.NewRandom(seed)}
}

func (b *brawler) input(s *modes.State, seat int, blind bool) modes.Input {
	switch {
	case s.IsDuel && blind:
		return modes.Input(b.duelRandom.Input(&s.Duel, seat))
	case s.IsDuel:
		return modes.Input(b.duelFighter.Input(&s.Duel, seat) | duel.Fire)
	case blind:
		return modes.Input(b.random.Input(&s.Classic, seat))
	}
	return modes.Input(b.fighter.Input(&s.Classic, seat) | classic.Fire)
}
