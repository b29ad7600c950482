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
	"github.com/backtrack-game/backtrack/sim/bot"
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
	for _, mode := range []sim.Mode{sim.Classic, sim.Ricochet} {
		if err := play(out, mode, ticks); err != nil {
			return fmt.Errorf("%v: %w", mode, err)
		}
	}
	return out.Flush()
}

func play(out io.Writer, mode sim.Mode, ticks int) error {
	var game sim.Game
	rules := sim.DefaultRules(mode)
	rules.Endless, rules.CooldownTicks, rules.ReadyTicks, rules.PauseTicks = true, 10, 5, 20
	state, err := game.Open(sim.Wish{Rules: rules}, 1+uint64(mode))
	if err != nil {
		return err
	}
	players := [2]*brawler{newBrawler(1), newBrawler(2)}
	for range ticks {
		sim.Step(&state, [2]sim.Input{players[0].input(&state, 0), players[1].input(&state, 1)})
		if _, err := fmt.Fprintf(out, "%v %d %016x\n", mode, state.Tick, state.Hash()); err != nil {
			return err
		}
		if state.Tick%snapshotTicks == 0 {
			if err := game.Decode(&state, game.Encode(nil, &state)); err != nil {
				return fmt.Errorf("tick %d: %w", state.Tick, err)
			}
		}
	}
	return nil
}

// brawler is a fighter who never lets go of the trigger and who, one second in
// three, barges about blindly into walls, corners and the other player.
type brawler struct{ fighter, random bot.Bot }

func newBrawler(seed uint64) *brawler {
	return &brawler{bot.NewFighter(bot.Easy, seed), bot.NewRandom(seed)}
}

func (b *brawler) input(s *sim.State, seat int) sim.Input {
	if s.Tick/sim.TicksPerSecond%3 == 0 {
		return b.random.Input(s, seat)
	}
	return b.fighter.Input(s, seat) | sim.Fire
}
