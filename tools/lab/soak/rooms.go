package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// In a room the host stays, and other guests come and go before the one whose match is judged.
const (
	mostEarlierGuests = 3
	// roomPatience is how long a step in a room may take on a calm network: the slowest is a call by internet code.
	roomPatience = time.Minute
)

// fillRoom has the earlier guests visit, and returns once the last guest is playing.
func (r *run[S, I]) fillRoom() error {
	host := r.Players[rollback.Host]
	if err := r.Start(rollback.Host); err != nil {
		return err
	}
	if err := r.await("the code", func() bool { return r.seen(rollback.Host, is[p2p.Hosting]) }); err != nil {
		return err
	}
	for range r.random.IntN(mostEarlierGuests + 1) {
		if err := r.visit(); err != nil {
			return err
		}
		r.earlierGuests++
	}
	// Each earlier guest was offered another length of match.
	if err := errors.Join(host.SetWish(r.game.players[rollback.Host].Wish), r.admitGuest()); err != nil {
		return err
	}
	return r.startMatch()
}

// visit has one guest come, perhaps play, and go in one of the ways that there are.
func (r *run[S, I]) visit() error {
	host := r.Players[rollback.Host]
	if err := errors.Join(host.SetWish(r.game.wishFor(pick[int32](r, 60, 100_000))), r.admitGuest()); err != nil {
		return err
	}
	if leavesFromLobby := r.lobby && r.chance(0.3); !leavesFromLobby {
		if err := r.startMatch(); err != nil {
			return err
		}
	}
	if err := r.squall(); err != nil {
		return err
	}
	if err := r.seeOff(); err != nil {
		return err
	}
	r.forgetVisit()
	return r.squall()
}

// admitGuest starts a new person's program, and waits until the two have met.
func (r *run[S, I]) admitGuest() error {
	r.say("a new guest comes")
	if err := r.StartNewGuest(); err != nil {
		return err
	}
	return r.await("the players to meet", func() bool { return r.bothSaw(is[p2p.Met]) })
}

// startMatch ends the lobby, if there is one, and waits until both are playing.
func (r *run[S, I]) startMatch() error {
	host, guest := r.Players[rollback.Host], r.Players[rollback.Guest]
	r.game.begin()
	if r.lobby {
		r.Net.Run(r.between(0, 5*time.Second))
		if r.seen(rollback.Host, is[p2p.Started]) {
			return errors.New("the match did not wait for the host")
		}
		if err := host.Start(nil); err != nil {
			return err
		}
	}
	return r.await("the match to start", func() bool { return host.Tick() > 0 && guest.Tick() > 0 })
}

// squall lets a few seconds pass, perhaps with a fault that no match should end of, and then lets the room recover.
func (r *run[S, I]) squall() error {
	if r.chance(0.5) {
		r.faults++
		if r.separate && r.chance(0.3) {
			r.restartRelay()
		} else {
			r.startNetworkFault(pick(r, rollback.Host, rollback.Guest))
		}
	}
	end := r.Net.Now().Add(r.between(0, 5*time.Second))
	for len(r.active) > 0 || r.Net.Now().Before(end) || r.Net.Now().Sub(r.stormyAt) < recoveryTime {
		if err := r.endFaults(); err != nil {
			return err
		}
		r.Net.Run(step)
		r.narrate()
	}
	return nil
}

// seeOff has the guest go, and requires that the host is told how.
func (r *run[S, I]) seeOff() error {
	host, guest := r.Players[rollback.Host], r.Players[rollback.Guest]
	if err := guest.Err(); err != nil {
		return fmt.Errorf("an earlier guest failed: %w", err)
	}
	how := pick(r, p2p.PeerQuit, p2p.PeerQuit, p2p.SentAway, p2p.Timeout)
	r.say("the guest goes: %s", how)
	// If this reaches the next guest, checkChat finds it.
	err := host.Send([]byte("for an earlier guest"))
	switch how {
	case p2p.PeerQuit:
		guest.Leave()
	case p2p.SentAway:
		err = errors.Join(err, host.SendAway())
	default:
		r.Kill(rollback.Guest)
	}
	if err != nil {
		return err
	}
	if !r.Net.RunUntil(p2p.OutageLimit+recoveryTime, func() bool { return r.seen(rollback.Host, is[p2p.Vacated]) }) {
		return errors.Join(errors.New("the seat did not open again"), host.Err())
	}
	r.Net.RunUntil(recoveryTime, guest.Done)
	r.Kill(rollback.Guest)
	if told := p2ptest.Events[p2p.Vacated](host)[0].Reason; told != how {
		return fmt.Errorf("the guest went by %s, and the host was told %s", how, told)
	}
	return r.checkMemory()
}

// forgetVisit clears the logs, so that what follows is judged alone. The table needs the host's invite.
func (r *run[S, I]) forgetVisit() {
	r.narrate()
	for i, p := range r.Players {
		p.Log = slices.DeleteFunc(p.Log, func(logged p2ptest.Logged) bool { return !is[p2p.Hosting](logged) })
		r.told[i] = len(p.Log)
	}
}

// closeEmptyRoom has a host who has lost the last guest leave, as one who does not stay would have.
func (r *run[S, I]) closeEmptyRoom() {
	if r.stays && r.seen(rollback.Host, is[p2p.Vacated]) {
		r.Players[rollback.Host].Leave()
	}
}

// failure returns what ended a player's match too soon, or nil.
func (r *run[S, I]) failure(who int) *p2p.Failure {
	if vacated := p2ptest.Events[p2p.Vacated](r.Players[who]); len(vacated) > 0 && !r.leftAtTheEnd(who) {
		return &p2p.Failure{Reason: vacated[0].Reason, Message: vacated[0].Message}
	}
	failure, _ := errors.AsType[*p2p.Failure](r.Players[who].Err())
	return failure
}

// leftAtTheEnd reports whether a host who stays had the match's result when its guest left.
func (r *run[S, I]) leftAtTheEnd(who int) bool {
	log := r.Players[who].Log
	i := slices.IndexFunc(log, is[p2p.Vacated])
	if i < 1 || log[i].Event.(p2p.Vacated).Reason != p2p.PeerQuit {
		return false
	}
	result, finished := log[i-1].Event.(p2p.Finished)
	return finished && result.Tick == r.ticks
}

// await runs the network until done, and fails if the host does first.
func (r *run[S, I]) await(what string, done func() bool) error {
	host, guest := r.Players[rollback.Host], r.Players[rollback.Guest]
	r.Net.RunUntil(roomPatience, func() bool { return done() || host.Err() != nil })
	if r.narrate(); done() {
		return nil
	}
	err := errors.Join(fmt.Errorf("waited in vain for %s", what), host.Err())
	if guest.Seat != nil {
		err = errors.Join(err, guest.Err())
	}
	return err
}

func is[E p2p.Event](logged p2ptest.Logged) bool {
	_, ok := logged.Event.(E)
	return ok
}

func (r *run[S, I]) seen(who rollback.Player, wanted func(p2ptest.Logged) bool) bool {
	return slices.ContainsFunc(r.Players[who].Log, wanted)
}

func (r *run[S, I]) bothSaw(wanted func(p2ptest.Logged) bool) bool {
	return r.seen(rollback.Host, wanted) && r.seen(rollback.Guest, wanted)
}
