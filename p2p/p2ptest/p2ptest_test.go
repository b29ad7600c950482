package p2ptest_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A ten-second match on an awful network, in a few milliseconds.
func Example() {
	table, err := p2ptest.New(p2ptest.Setup[toy.State, toy.Input]{
		Seed: 1, Profile: netsim.Awful(),
		Players: [2]p2p.Config[toy.State, toy.Input]{
			{Game: toy.Game{}, Input: toy.Random(1), Wish: toy.Lasting(600)},
			{Game: toy.Game{}, Input: toy.Random(2)},
		},
	})
	if err != nil {
		panic(err)
	}
	if err := table.Meet(); err != nil {
		panic(err)
	}
	table.Net.Run(15 * time.Second)
	fmt.Println(p2ptest.Events[p2p.Finished](table.Players[1])[0].Tick, table.Audit())
	// Output: 600 <nil>
}

func glitch(s *toy.State) {
	if s.Tick == 77 {
		s.Mix++
	}
}

func TestTheAuditFindsAWrongStateThatNothingExcuses(t *testing.T) {
	table, err := p2ptest.New(p2ptest.Setup[toy.State, toy.Input]{Players: [2]p2p.Config[toy.State, toy.Input]{
		{Game: toy.Game{}, Input: toy.Random(1)}, {Game: toy.Game{Bug: glitch}, Input: toy.Random(2)},
	}})
	if err != nil || table.Meet() != nil {
		t.Fatal("no match")
	}
	table.Net.Run(5 * time.Second)
	if err := table.Audit(); err == nil || !strings.Contains(err.Error(), "player 2: tick 77: confirmed hash") {
		t.Error(err)
	}
}

func TestPuppetsAreRefereedAndTellOfAWrongReferee(t *testing.T) {
	for _, game := range []toy.Game{{}, {Bug: glitch}} {
		net, at := netsim.New(1, netsim.WiFi()), netip.MustParseAddrPort("192.0.2.9:9")
		server, err := relay.NewServer(relay.Config{Games: []referee.Game{referee.For(game)}, Rand: net.Rand()})
		if err != nil {
			t.Fatal(err)
		}
		net.Add(at, server)
		var puppet *p2ptest.Puppet[toy.State, toy.Input]
		for player := range rollback.Guest + 1 {
			if puppet, err = p2ptest.NewPuppet(p2ptest.PuppetConfig[toy.State, toy.Input]{
				Game: toy.Game{}, Relay: at, Player: player, Inputs: func(s *toy.State) [2]toy.Input { return [2]toy.Input{toy.Input(s.Tick), 1} },
			}); err != nil {
				t.Fatal(err)
			}
			net.Add(netip.AddrPortFrom(at.Addr(), uint16(player)), puppet)
		}
		net.Run(10 * time.Second)
		if wrong := game.Bug != nil; (puppet.Err() != nil) != wrong || (puppet.Refereed() < 450) != wrong {
			t.Errorf("refereed %d ticks: %v", puppet.Refereed(), puppet.Err())
		}
	}
}
