package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/tools/lab/internal/biggame"
)

// This file holds the rule of trust as a property. One player's build differs, or
// it lies, or both. Through all the usual faults, the honest player must end on
// the state of an offline run, or stop with no winner.

// relayKind is what the separate relay is like, if there is one. Any may also restart.
type relayKind string

const (
	honestRelay    relayKind = "honest"
	silentRelay    relayKind = "falls silent"
	faultyRelay    relayKind = "has a fault of its own"
	colludingRelay relayKind = "has the liar's fault"
)

// lieRun is a match with a liar in it.
type lieRun struct {
	*run[biggame.State, biggame.Input]
	liar   p2ptest.Liar[biggame.State]
	honest rollback.Player
	relay  relayKind
	// onlyDiffers says that the liar is no liar: its build differs, and it says what it computes.
	onlyDiffers bool
	// erased is the most ticks of saved play for which the honest player has been asked for inputs again.
	erased rollback.Tick
}

func playLie(seed uint64, tell func(string)) (outcome, error) {
	l := &lieRun{run: newRun[biggame.State, biggame.Input](seed, tell)}
	setup := l.draw(seed, l.drawGame)
	err := l.drawLies(&setup)
	if err == nil {
		err = l.seat(setup)
	}
	if err == nil {
		err = l.playThrough()
	}
	if l.narrate(); err != nil {
		return outcome{}, fmt.Errorf("seed %d: %w", seed, err)
	}
	l.simulated, l.ending = l.Net.Now().Sub(l.began), "liar: "+l.ending
	return l.outcome, nil
}

func (l *lieRun) drawGame(r *run[biggame.State, biggame.Input], seed uint64) game[biggame.State, biggame.Input] {
	const small, large = 1 << 10, 20 << 10
	rules := biggame.Game{Size: pick(r, small, small, small, large), Rate: pick(r, 30, 60, 60)}
	r.ticks, r.stays, r.lobby, r.drilled = min(r.ticks, 3000), false, false, false
	r.hostReferees = rules.Size == small && r.chance(0.25)
	return game[biggame.State, biggame.Input]{
		players: rules.Players(seed, classic.Classic, int32(r.ticks)), relay: rules.Relay(),
		seed: func(s *biggame.State) *uint64 { return &s.Maze.Seed }, rate: rules.Rate,
		stateBytes: rules.Size, watchable: rules.Size == small,
	}
}

// withQuirk returns a build that goes wrong in a way of its own, once in every so many ticks.
func withQuirk(rules biggame.Game, every int32, way byte) biggame.Game {
	rules.Quirk = func(s *biggame.State) {
		if s.Maze.Tick%every == 0 {
			s.Land[0] += way
		}
	}
	return rules
}

func (l *lieRun) drawLies(setup *p2ptest.Setup[biggame.State, biggame.Input]) (err error) {
	l.honest = pick(l.run, rollback.Host, rollback.Guest)
	if l.hostReferees && l.chance(0.7) {
		l.honest = rollback.Guest // it is the guest who must not take that referee's word
	}
	setup.Players[l.honest].Input = l.notingErasure(setup.Players[l.honest].Input)
	rules, _ := setup.Players[l.honest].Game.(biggame.Game)
	every := int32(pick(l.run, 5, 8, 20) * rules.Rate)
	l.liar = p2ptest.Liar[biggame.State]{Player: l.honest.Other(), Forge: func(s *biggame.State) { s.Taps[0] += 100 }}
	if l.onlyDiffers = l.chance(0.25); l.onlyDiffers || l.hostReferees || l.chance(0.4) {
		setup.Players[l.liar.Player].Game = withQuirk(rules, every, 1)
	}
	if !l.onlyDiffers {
		l.liar.Garble, l.liar.Plots, l.liar.Rewrites = pick(l.run, 0, 0, 0.02, 0.3), l.chance(0.5), l.chance(0.7)
		l.liar.Erases = !l.liar.Rewrites && l.chance(0.8)
		setup.Players[l.liar.Player].HashEvery = pick(l.run, 0, 0, 0, 256)
		if l.chance(0.1) {
			l.liar.Setup, err = rules.Deal(append([]byte{0}, setup.Players[rollback.Host].Wish...), 1)
		}
		setup.Liar = &l.liar
	}
	switch l.relay = pick(l.run, honestRelay, honestRelay, honestRelay, silentRelay, faultyRelay, colludingRelay); {
	case !l.separate:
		l.relay = ""
	case l.relay == faultyRelay:
		setup.Relay = withQuirk(rules, every, 2).Relay()
	case l.relay == colludingRelay:
		setup.Relay = withQuirk(rules, every, 1).Relay()
	}
	l.tell(fmt.Sprintf("player %d is honest, the relay %q; the other only differs: %v, or lies %+v", l.honest+1, l.relay, l.onlyDiffers, l.liar))
	return err
}

// notingErasure has the honest player's bot note when it is asked for a tick that it had confirmed and saved before a crash.
func (l *lieRun) notingErasure(bot func(*biggame.State) biggame.Input) func(*biggame.State) biggame.Input {
	return func(s *biggame.State) biggame.Input {
		p, saved := l.Players[l.honest], l.saved[l.honest]
		if p.Tick() < saved.confirmed {
			if id, _ := p.Saved(l.honest); id == saved.id {
				due := p.Tick() + rollback.Tick(p.Stats().InputDelay)
				l.erased = max(l.erased, saved.confirmed-due)
			}
		}
		return bot(s)
	}
}

func (l *lieRun) playThrough() error {
	if err := l.Meet(); err != nil && l.onlyDiffers {
		return err
	}
	// A spectator makes the referee inside a host run, and so rule.
	if err := l.watchSometimes(); err != nil {
		return err
	}
	if l.relay == silentRelay {
		l.cuts = append(l.cuts, &cut{from: l.RelayNode})
	}
	// Each lie needs its occasion: a desync, or the honest player's crash.
	for end := l.Net.Now().Add(2 * time.Minute); l.Net.Now().Before(end) && !l.honestEnded(); {
		if err := errors.Join(l.provoke(), l.weather()); err != nil {
			return err
		}
	}
	for deadline := l.Net.Now().Add(4*p2p.OutageLimit + time.Duration(l.ticks)*l.slowestTick()); !l.honestEnded(); {
		if l.Net.Now().After(deadline) {
			return fmt.Errorf("the honest player hangs at tick %d", l.Players[l.honest].Tick())
		}
		if err := l.weather(); err != nil {
			return err
		}
	}
	return l.judge()
}

func (l *lieRun) provoke() error {
	if !l.chance(step.Seconds() / 4) {
		return nil
	}
	l.faults++
	if who := pick(l.run, l.honest, l.honest, l.liar.Player); l.chance(0.25) {
		l.startNetworkFault(who)
	} else if canRejoin := l.relay != silentRelay && !l.dead[0] && !l.dead[1]; canRejoin && (l.liar.Erases || l.chance(0.3)) {
		l.crash(l.honest)
	} else {
		return l.startMachineFault(who)
	}
	return nil
}

// honestEnded reports whether the honest player has a result, has given up, or is a host with nobody to play.
func (l *lieRun) honestEnded() bool {
	p := l.Players[l.honest]
	if l.suffers(crashName(l.honest)) {
		return false
	}
	neverPlayed := p.State() == nil && l.Players[l.liar.Player].Done()
	return p.Err() != nil || p.Done() || neverPlayed || l.seen(l.honest, is[p2p.Finished])
}

func (l *lieRun) judge() error {
	p := l.Players[l.honest]
	l.ending = endFinished
	if failure := l.failure(int(l.honest)); failure != nil {
		l.ending = ending(failure.Reason)
	}
	// The promise in docs/security.md: 76 ticks, or a second if that is longer.
	if mostErased := rollback.Tick(max(76, l.game.rate)); l.erased > mostErased {
		return fmt.Errorf("the honest player rejoined with %d ticks of their saved inputs erased", l.erased)
	}
	overruled := slices.ContainsFunc(p2ptest.Events[p2p.Notice](p), func(n p2p.Notice) bool { return n.Reason == p2p.Overruled })
	switch {
	case overruled && l.relay == colludingRelay:
		l.ending = "overruled" // whoever runs the relay is the referee
		return nil
	case overruled:
		return errors.New("the honest player was overruled")
	}
	return l.AuditOf(l.honest)
}
