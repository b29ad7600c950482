package match

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/sim/modes"
)

type spectator = p2p.Spectator[modes.State, modes.Input]

// watch is follow for a spectator, who sees only confirmed states, one at a time.
func (f *publisher) watch(w *spectator, now time.Time) *OnlineStatus {
	status, events := &f.status, w.Events()
	if i := slices.IndexFunc(events, is[p2p.Started]); i >= 0 {
		f.summarise(archive.Left)
		f.begin(status.Lobby.Names)
		f.unannounced = new(events[i].(p2p.Started))
		events = slices.Concat(events[:i], events[i+1:])
	}
	if state := w.State(); state != nil && f.showWatched(model.Of(state)) {
		f.keepTime(now, w.Fraction())
		status.Deadline = time.Time{}
	}
	if slices.ContainsFunc(events, is[p2p.Interrupted]) {
		status.Deadline = status.Due.Add(p2p.OutageLimit)
	}
	f.hear(now, events, w.Leave)
	if f.unannounced != nil {
		hasNames, hasMoved := status.Lobby.Together, w.Tick() != f.unannounced.Tick
		if hasNames || hasMoved {
			f.announce()
		}
	}
	return new(*status)
}

// announce tells the observer of a spectator's start, if it has yet to be told. The start
// waits for the players' names, which come just after it, unless that message is lost.
// So it waits no longer than the match's first step, its end, or the next event.
func (f *publisher) announce() {
	if started := f.unannounced; started != nil {
		f.unannounced = nil
		f.config.Observer.Event(*started, new(f.status))
	}
}

// showPlayers takes a spectator's news of who is in the room.
func (f *publisher) showPlayers(room p2p.Players) {
	status := &f.status
	status.Lobby.Names = [2]string{seatName(room.Names[0], 0), seatName(room.Names[1], 1)}
	status.Lobby.Together = room.Names[1] != ""
	if status.SeatOpen = room.SeatOpen; room.SeatOpen {
		status.Vacant = true
	}
	if stillTheirMatch := status.Started() && !status.Vacant; stillTheirMatch {
		status.Names = status.Lobby.Names
	}
}

// showWatched adds a spectator's world to the frame, and reports whether it was new.
func (f *publisher) showWatched(world *model.World) bool {
	status := &f.status
	if status.Started() {
		passed := world.Tick - status.ConfirmedWorld.Tick
		if passed == 0 {
			return false
		}
		if tookSnapshot := passed != 1; tookSnapshot {
			status.jump()
		}
	}
	status.advance(world, time.Time{}, 0)
	return true
}

func is[E p2p.Event](event p2p.Event) bool {
	_, ok := event.(E)
	return ok
}
