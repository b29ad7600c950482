package main

import (
	"errors"
	"fmt"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/tools/lab/internal/biggame"
	"github.com/backtrack-game/backtrack/tools/lab/internal/bots"
)

// Two seeds in lieEvery have a liar. Of the rest, one in bigEvery plays the second
// game, and of the rest of those, one in duelEvery plays the duel.
// Half of the mazes that are left have wide inputs.
const lieEvery, bigEvery, duelEvery, wideEvery = 5, 3, 2, 4

func playsBigGame(seed uint64) bool { return seed%bigEvery == 0 }

// play runs one seed, and passes the story to tell.
func play(seed uint64, tell func(string)) (outcome, error) {
	if seed%lieEvery < 2 {
		return playLie(seed, tell)
	}
	if playsBigGame(seed) {
		return playGame(seed, tell, drawBigGame)
	}
	if seed%duelEvery == 0 {
		return playGame(seed, tell, drawDuel)
	}
	if seed%wideEvery == 1 {
		return playGame(seed, tell, drawWideMaze)
	}
	return playGame(seed, tell, drawMaze)
}

// game is what the soak needs to know of one, and what it asks of that one alone.
type game[S any, I rollback.Input] struct {
	players [2]p2p.Config[S, I]
	relay   *relay.Config
	// seed is a part of the state that can be corrupted without breaking it.
	seed func(*S) *uint64
	rate int
	// stateBytes is about what a copy takes beyond the maze's. Unless it is watchable, no relay can hold one.
	stateBytes int
	watchable  bool
	// flatBytes is what a flat state takes beyond the maze's. A session keeps each of its recent ticks.
	flatBytes int
	// inputBytes is what its logs of inputs take beyond the maze's.
	inputBytes int
	// wishFor returns the host's wish for a match of another length.
	wishFor func(ticks int32) []byte
	// begin is called before each match in a room, and check after the last.
	begin func()
	check func() error
}

func drawMaze(r *run[classic.State, classic.Input], seed uint64) game[classic.State, classic.Input] {
	return mazeOf(seed, pick(r, classic.Classic, classic.Ricochet), r.ticks)
}

func mazeOf(seed uint64, mode classic.Mode, ticks rollback.Tick) game[classic.State, classic.Input] {
	return game[classic.State, classic.Input]{
		players: bots.Players(seed, mode, int32(ticks)), relay: bots.Relay(),
		seed: func(s *classic.State) *uint64 { return &s.Seed }, rate: rollback.TickRate, watchable: true,
		wishFor: func(ticks int32) []byte { return bots.Players(seed, classic.Classic, ticks)[rollback.Host].Wish },
		begin:   func() {}, check: func() error { return nil },
	}
}

// quietEnd is how many ticks before the end a player stops tapping, so that every tap is played.
const quietEnd = 100

// bigRun is a match of the second game, and how often each player has tapped.
type bigRun struct {
	*run[biggame.State, biggame.Input]
	taps [2]uint16
}

func drawBigGame(r *run[biggame.State, biggame.Input], seed uint64) game[biggame.State, biggame.Input] {
	const small, large = 4 << 10, 48 << 10
	rules, l := biggame.Game{Size: pick(r, small, large, large), Rate: pick(r, 20, 30, 120, 144)}, &bigRun{run: r}
	r.ticks = r.ticks * rollback.Tick(rules.Rate) / rollback.TickRate
	r.base.Bandwidth = pick(r, 0, 0, 1_000_000, 5_000_000)
	g := game[biggame.State, biggame.Input]{
		players: rules.Players(seed, classic.Classic, int32(r.ticks)), relay: rules.Relay(),
		seed: func(s *biggame.State) *uint64 { return &s.Maze.Seed }, rate: rules.Rate,
		stateBytes: rules.Size, watchable: rules.Size == small,
		wishFor: func(ticks int32) []byte { return rules.Players(seed, classic.Classic, ticks)[rollback.Host].Wish },
		begin:   func() { l.taps = [2]uint16{} }, check: l.check,
	}
	for i := range g.players {
		g.players[i].Input = l.tapping(i, g.players[i].Input, r.chance(0.5))
		if r.chance(0.2) {
			g.players[i].MaxRollback = rollback.Lockstep
		}
	}
	r.tell(fmt.Sprintf("the big game: %d bytes, %d ticks a second", rules.Size, rules.Rate))
	return g
}

// tapping adds a tap of one tick now and then, a grip that outlasts its prediction, and to
// a restless player a stick that never holds still.
func (l *bigRun) tapping(player int, bot func(*biggame.State) biggame.Input, restless bool) func(*biggame.State) biggame.Input {
	return func(s *biggame.State) biggame.Input {
		input, tick := bot(s), rollback.Tick(s.Maze.Tick)
		if restless {
			input |= biggame.Input(tick%64) << 8
		}
		if tick%40 < 4 {
			input |= biggame.Grip
		}
		if tick%5 == 0 && tick < l.ticks-quietEnd {
			input |= biggame.Tap
			l.taps[player]++
		}
		return input
	}
}

// check requires that the guest had its say, that lockstep never rolled back, and that every tap counted once.
func (l *bigRun) check() (err error) {
	for i, p := range l.Players {
		if _, finished := l.result(i); !finished || l.leftAtTheEnd(i) { // whose state has then gone
			continue
		}
		state := p.StateAt(p.Confirmed())
		if state.Mark != biggame.GuestsMark {
			err = errors.Join(err, fmt.Errorf("the guest's wish became %d", state.Mark))
		}
		if l.game.players[i].MaxRollback == rollback.Lockstep && p.Stats().Rollbacks > 0 {
			err = errors.Join(err, fmt.Errorf("player %d rolled back in lockstep", i+1))
		}
		if !l.crashed[i] && state.Taps[i] != l.taps[i] {
			err = errors.Join(err, fmt.Errorf("player %d tapped %d times, and %d were played", i+1, l.taps[i], state.Taps[i]))
		}
	}
	return err
}
