package match

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/modes"
)

type spectator = p2p.Spectator[modes.State, modes.Input]

// watch is follow for a spectator, who sees only confirmed states.
func (p *publisher) watch(w *spectator, now time.Time) *OnlineStatus {
	status, events := &p.status, w.Events()
	if i := slices.IndexFunc(events, is[p2p.Started]); i >= 0 {
		p.summarise(archive.Left)
		p.begin(status.Lobby.Names)
		p.unannounced = new(events[i].(p2p.Started))
		events = slices.Concat(events[:i], events[i+1:])
	}
	if w.State() != nil && p.showWatched(w.Tick(), w.StateAt) {
		p.keepTime(now, w.Fraction())
		status.Deadline = time.Time{}
	}
	if slices.ContainsFunc(events, is[p2p.Interrupted]) {
		status.Deadline = status.Due.Add(p2p.OutageLimit)
	}
	p.hear(now, events, w.Leave)
	if p.unannounced != nil {
		hasNames, hasMoved := status.Lobby.Together, w.Tick() != p.unannounced.Tick
		if hasNames || hasMoved {
			p.announce()
		}
	}
	return new(*status)
}

// announce tells the observer of a spectator's start, if it has yet to be told. The start
// waits for the players' names, which come just after it, unless that message is lost.
// So it waits no longer than the match's first step, its end, or the next event.
func (p *publisher) announce() {
	if started := p.unannounced; started != nil {
		p.unannounced = nil
		p.config.Observer.Event(*started, new(p.status))
	}
}

// showPlayers takes a spectator's news of who is in the room.
func (p *publisher) showPlayers(room p2p.Players) {
	status := &p.status
	status.Lobby.Names = [2]string{seatName(room.Names[0], 0), seatName(room.Names[1], 1)}
	status.Lobby.Together = room.Names[1] != ""
	if status.SeatOpen = room.SeatOpen; room.SeatOpen {
		status.Vacant = true
	}
	if stillTheirMatch := status.Started() && !status.Vacant; stillTheirMatch {
		status.Names = status.Lobby.Names
	}
}

// showWatched brings the frame up to a spectator's newest tick, and reports whether that was new.
// A spectator that runs late has passed several, and the frame jumps only if one of them has gone.
func (p *publisher) showWatched(newest rollback.Tick, stateAt func(rollback.Tick) *modes.State) bool {
	status, first := &p.status, newest
	if status.Started() {
		switch next := rollback.Tick(status.ConfirmedWorld.Tick) + 1; {
		case next == newest+1:
			return false
		case stateAt(next) != nil:
			first = next
		default:
			status.jump()
		}
	}
	for tick := first; tick <= newest; tick++ {
		status.advance(model.Of(stateAt(tick)), time.Time{}, 0)
	}
	return true
}

func is[E p2p.Event](event p2p.Event) bool {
	_, ok := event.(E)
	return ok
}
