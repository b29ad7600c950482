package main

import (
	"fmt"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	rules "github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/modes"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

// aimingDuel is a duel on wifi between random bots whose aim turns a step every so many ticks.
func aimingDuel(seed uint64, ticksPerStep int) p2ptest.Setup[modes.State, modes.Input] {
	setup := p2ptest.Setup[modes.State, modes.Input]{
		Seed: seed, Profile: netsim.WiFi(), NATs: []netsim.NAT{netsim.PortRestricted, netsim.PortRestricted},
		Relay: &relay.Config{Games: []referee.Game{referee.For(modes.Game{})}, MaxState: modes.MaxState},
	}
	wish := modes.Wish{Duel: &rules.Wish{Rules: rules.DefaultRules()}}
	for seat := range setup.Players {
		bot, tick := duelbot.NewRandom(2*seed+uint64(seat)), 0
		setup.Players[seat] = p2p.Config[modes.State, modes.Input]{
			Game: modes.Game{}, Wish: wish.Encode(), Options: rollback.Options{Delay: rollback.FixedDelay(2)},
			Input: func(s *modes.State) modes.Input {
				tick++
				aim := rules.Aim(tick / ticksPerStep % rules.Directions)
				return modes.Input(bot.Input(&s.Duel, seat).Aiming(aim))
			},
		}
	}
	return setup
}

// aimRows measures the traffic of a mouse or a stick, whose every step is a change of input.
func aimRows(seeds int) (rows []measure.Row, err error) {
	for _, aim := range []struct {
		name         string
		ticksPerStep int
	}{{"6 times a second", 10}, {"on every tick", 1}} {
		var peers [2]usage
		for seed := range uint64(seeds) {
			if err := addSteadyPlay(&peers, aimingDuel(seed, aim.ticksPerStep), seeds); err != nil {
				return nil, err
			}
		}
		rows = append(rows, measure.Row{
			Measure: "wifi: all bytes/s in a duel whose aim moves " + aim.name,
			Ours:    fmt.Sprintf("%.0f / %.0f", peers[0].total(), peers[1].total()),
		})
	}
	return rows, nil
}
