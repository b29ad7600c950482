package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/classic"
	rules "github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/modes"
	"github.com/backtrack-game/backtrack/tools/lab/internal/bots"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

// A stick, unlike a button, changes the input on every tick. These rows are at the default limit, on wifi.

// aimingDuel is a duel between random bots whose aim turns a step every so many ticks.
func aimingDuel(ticksPerStep int) func(seed uint64) p2p.Config[modes.State, modes.Input] {
	wish := modes.Wish{Duel: &rules.Wish{Rules: rules.DefaultRules()}}
	return func(seed uint64) p2p.Config[modes.State, modes.Input] {
		bot, tick := duelbot.NewRandom(seed), 0
		return p2p.Config[modes.State, modes.Input]{Game: modes.Game{}, Wish: wish.Encode(), Input: func(s *modes.State) modes.Input {
			tick++
			aim := rules.Aim(tick / ticksPerStep % rules.Directions)
			return modes.Input(bot.Input(&s.Duel, int(seed%2)).Aiming(aim))
		}}
	}
}

// lastInputs is a game that only keeps what it is given.
type lastInputs[I rollback.Input] struct{ rollback.Auto[[2]I] }

func (lastInputs[I]) ID() (string, uint16)           { return "last inputs", 1 }
func (lastInputs[I]) Start([]byte) (s [2]I, _ error) { return s, nil }
func (lastInputs[I]) Step(s *[2]I, inputs [2]I)      { *s = inputs }
func (lastInputs[I]) Over(*[2]I) bool                { return false }

func holding[I rollback.Input](next func(random *rand.Rand, seconds float64) I) func(seed uint64) p2p.Config[[2]I, I] {
	return func(seed uint64) p2p.Config[[2]I, I] {
		random, ticks := rand.New(rand.NewPCG(seed, 0)), 0.0
		return p2p.Config[[2]I, I]{Game: lastInputs[I]{}, Input: func(*[2]I) I {
			ticks++
			return next(random, ticks/rollback.TickRate)
		}}
	}
}

type stick struct{ X, Y int16 }

// circling goes round in two seconds, under a thumb that trembles.
func circling(random *rand.Rand, seconds float64) stick {
	y, x := math.Sincos(math.Pi * seconds)
	return stick{int16(30000*x) + int16(random.IntN(200)), int16(30000*y) + int16(random.IntN(200))}
}

type pad struct {
	Move, Aim stick
	Buttons   uint16
}

// twoPads have four sticks that circle, and buttons that change four times a second.
func twoPads(random *rand.Rand, seconds float64) (pads [2]pad) {
	for i := range pads {
		pads[i] = pad{circling(random, seconds+float64(i)), circling(random, 0.7*seconds), uint16(4 * seconds)}
	}
	return pads
}

// traffic measures all that players of a game send, with no relay and then with one that referees.
func traffic[S any, I rollback.Input](m method, name string, limit float64, others string, player func(seed uint64) p2p.Config[S, I]) ([]measure.Row, error) {
	var peers [2][2]usage
	for seed := range uint64(m.seeds) {
		setup := p2ptest.Setup[S, I]{Seed: seed, Profile: netsim.WiFi(), FrameRate: m.frameRate}
		for i, separate := range []*relay.Config{nil, {Games: []referee.Game{referee.For(player(0).Game)}}} {
			setup.Relay, setup.Players = separate, [2]p2p.Config[S, I]{player(2 * seed), player(2*seed + 1)}
			setup.Players[0].Delay, setup.Players[1].Delay = rollback.FixedDelay(2), rollback.FixedDelay(2)
			if err := addSteadyPlay(&peers[i], setup, m.seeds); err != nil {
				return nil, err
			}
		}
	}
	alone, refereed := peers[0], peers[1]
	bytes := pairRow("wifi, "+name+": all bytes/s", "%.0f", alone[0].total(), alone[1].total(), fmt.Sprint("at most ", limit), atMost(limit), others)
	if limit == 0 {
		bytes.Target, bytes.Missed = "", false
	}
	stalls := alone[0].stalls + alone[1].stalls + refereed[0].stalls + refereed[1].stalls
	return []measure.Row{bytes, {
		Measure: "wifi, " + name + ": with a relay; mean rollback; stalls",
		Ours:    fmt.Sprintf("%.0f; %.2f; %.2f", refereed[1].total(), alone[1].meanRollback(), stalls), Target: "no stalls", Missed: stalls > 0,
	}}, nil
}

func stickRows(m method) (rows []measure.Row, err error) {
	add := func(more []measure.Row, failed error) { rows, err = append(rows, more...), errors.Join(err, failed) }
	add(traffic(m, "buttons", 2200, "-, 8110, 9540, -", func(seed uint64) bots.Config { return bots.Players(seed/2, classic.Classic, 0)[seed%2] }))
	add(traffic(m, "aim 6 times a second", 4000, "", aimingDuel(10)))
	add(traffic(m, "aim on every tick", 4000, "", aimingDuel(1)))
	add(traffic(m, "a stick", 4500, "-, 9770, 11860, -", holding(circling)))
	add(traffic(m, "32 random bits", 4500, "", holding(func(random *rand.Rand, _ float64) uint32 { return random.Uint32() })))
	add(traffic(m, "two pads", 0, "", holding(twoPads)))
	return rows, err
}
