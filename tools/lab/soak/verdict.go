package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

// ending is how a match ended.
type ending string

const (
	endFinished ending = "finished"
	endQuit            = ending(p2p.PeerQuit)
	endTimeout         = ending(p2p.Timeout)
	endRot             = ending(p2p.DesyncPersists)
)

const (
	// recoveryTime is how long the netcode may take to play on after the last
	// fault. The slowest way back is a failed rejoin and then a second one.
	recoveryTime = 12 * time.Second
	// The most memory that a seat, a relay inside it included, or a relay may hold.
	maxSeatBytes  = 512 << 10
	maxRelayBytes = 128 << 10
	// And the most copies of a larger state. A seat has one for each tick that it may predict, and those of a repair.
	repairStates   = 24
	maxSeatStates  = rollback.MaxRollbackLimit + repairStates
	maxRelayStates = 8
	// A seat keeps a flat state for each of 256 ticks instead.
	maxFlatStates = 256 + repairStates
)

// calm lets every fault end, and requires the match to come to a true ending.
func (r *run[S, I]) calm() error {
	deadline := r.Net.Now().Add(2*p2p.OutageLimit + time.Duration(r.ticks)*r.slowestTick())
	for !r.settled() {
		if r.Net.Now().After(deadline) {
			return fmt.Errorf("the match hangs at ticks %d and %d of %d", r.Players[0].Tick(), r.Players[1].Tick(), r.ticks)
		}
		if err := r.weather(); err != nil {
			return err
		}
	}
	// A fast clock reaches the limit sooner, and play may stop just before a fault is counted.
	limit := time.Duration(float64(p2p.OutageLimit)/(1+max(r.base.Drift, 0))) - time.Second
	timeoutExcused := r.fatal == endTimeout || r.fatal == endQuit || r.longestStorm >= limit
	r.ending = endFinished
	for i := range r.Players {
		if failure := r.failure(i); failure != nil && !r.dead[i] {
			r.ending = ending(failure.Reason)
			if !r.explains(r.ending, timeoutExcused) {
				return fmt.Errorf("player %d ended with %s, which no fault explains: %w", i+1, failure.Reason, failure)
			}
		}
	}
	return errors.Join(r.checkDesyncs(), r.checkResult(), r.checkSpeed(), r.checkWays(), r.checkSpares(), r.checkChat(), r.game.check(), r.checkMemory())
}

// slowestTick bounds how long a tick takes on a calm network.
func (r *run[S, I]) slowestTick() time.Duration {
	for _, p := range r.game.players {
		if p.MaxRollback == rollback.Lockstep {
			// With no delay, each tick waits for a forwarded input, and for any that were lost.
			return r.directPath().RTT + 4*time.Second/time.Duration(r.game.rate)
		}
	}
	// With the smallest prediction limit on the slowest path, play runs at about 20 ticks a second.
	return max(4*rollback.TickPeriod, 2*time.Second/time.Duration(r.game.rate))
}

// explains reports whether the faults make a failure's reason true.
func (r *run[S, I]) explains(reason ending, timeoutExcused bool) bool {
	switch reason {
	case endTimeout:
		// A player who was never told that the other has given up can only time out.
		return timeoutExcused || isReason(r.failure(0), endRot) || isReason(r.failure(1), endRot)
	case endRot:
		ticks := slices.Sorted(slices.Values(slices.Concat(r.corruptAt[:]...)))
		// Five corruptions close together look like one that keeps coming back.
		for i := 4; i < len(ticks); i++ {
			if ticks[i]-ticks[i-4] <= 2*rollback.Tick(rollback.RepairTime/time.Second)*rollback.Tick(r.game.rate) {
				return true
			}
		}
	}
	return reason == r.fatal
}

func isReason(failure *p2p.Failure, reason ending) bool {
	return failure != nil && ending(failure.Reason) == reason
}

// checkWays requires that nobody stays on a WebSocket who has UDP again. Each failure of UDP doubles the wait.
func (r *run[S, I]) checkWays() error {
	const longestWait = 5 * time.Minute
	if !r.webSockets || r.fatal != "" || r.noUDP != [2]bool{} || r.ending != endFinished {
		return nil
	}
	r.cuts = nil // the match may have ended in the middle of a fault
	for _, p := range r.Players {
		p.Node.BlockUDP(false)
	}
	if !r.Net.RunUntil(longestWait, func() bool { return r.Relay.Stats().ByWebSocket == 0 || r.Players[0].Done() || r.Players[1].Done() }) {
		return errors.New("UDP works, and a client has stayed on its WebSocket")
	}
	return nil
}

// checkSpares requires that port probing closed every socket but one, or is still under way.
func (r *run[S, I]) checkSpares() error {
	const wholeAttempt = 20 * time.Second
	for i, p := range r.Players {
		tidy := func() bool { return p.Node.Spares() <= 1 || p.Done() || r.dead[i] }
		if !r.Net.RunUntil(wholeAttempt, tidy) {
			return fmt.Errorf("player %d has %d spare sockets open", i+1, p.Node.Spares())
		}
	}
	return nil
}

// checkSpeed requires that the match ran no faster than a fast clock and time sync explain.
func (r *run[S, I]) checkSpeed() error {
	const fastest = 1.12
	ticks, seconds := r.Players[0].Tick(), r.Net.Now().Sub(r.began).Seconds()
	if float64(ticks) > fastest*seconds*float64(r.game.rate) {
		return fmt.Errorf("%d ticks were played in %.0f s, at %d a second", ticks, seconds, r.game.rate)
	}
	return nil
}

// checkDesyncs requires that nobody was blamed who had not been corrupted.
func (r *run[S, I]) checkDesyncs() error {
	corrupted := [...]bool{p2p.HostParty: len(r.corruptAt[0]) > 0, p2p.GuestParty: len(r.corruptAt[1]) > 0 || r.rotFrom != 0}
	for i, p := range r.Players {
		if desyncs := p2ptest.Events[p2p.Desync](p); len(desyncs) > 0 && corrupted == [3]bool{} {
			return fmt.Errorf("player %d saw %+v, and nothing was corrupted", i+1, desyncs[0])
		}
		for _, resync := range p2ptest.Events[p2p.Resync](p) {
			if slices.ContainsFunc(resync.Wrong, func(party p2p.Party) bool { return !corrupted[party] }) {
				return fmt.Errorf("player %d blamed the innocent: %+v", i+1, resync)
			}
		}
	}
	return nil
}

// checkResult requires that all who saw the match end saw the same state.
func (r *run[S, I]) checkResult() error {
	host, hostFinished := r.result(0)
	guest, guestFinished := r.result(1)
	switch {
	case hostFinished && guestFinished && host != guest:
		return fmt.Errorf("the players finished on %+v and %+v", host, guest)
	case r.ending == endFinished && r.fatal == "" && !hostFinished && !guestFinished:
		return errors.New("the match ended with neither a result nor a reason")
	case r.spectator == nil:
		return nil
	}
	r.Net.Run(5 * time.Second)
	if hostFinished && !r.separate && r.spectator.Tick() == 0 && r.spectator.Err() == nil {
		return errors.New("the host's own relay showed its spectator nothing")
	}
	for _, event := range r.spectator.Events() {
		if seen, ok := event.(p2p.Finished); ok && hostFinished && seen != host {
			return fmt.Errorf("the spectator finished on %+v and the host on %+v", seen, host)
		}
	}
	return nil
}

func (r *run[S, I]) checkMemory() error {
	r.seatBytes = max(r.seatBytes, measure.Footprint(r.Players[0].Seat.Seat), measure.Footprint(r.Players[1].Seat.Seat))
	r.relayBytes = max(r.relayBytes, measure.Footprint(r.Relay))
	seatLimit := maxSeatBytes + maxSeatStates*r.game.stateBytes + maxFlatStates*r.game.flatBytes + r.game.inputBytes
	relayLimit := maxRelayBytes + maxRelayStates*(r.game.stateBytes+r.game.flatBytes) + r.game.inputBytes
	if r.seatBytes > seatLimit || r.relayBytes > relayLimit {
		return fmt.Errorf("a seat holds %d bytes and the relay %d", r.seatBytes, r.relayBytes)
	}
	return nil
}
