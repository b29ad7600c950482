package match

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/sim"
)

type spectator = p2p.Spectator[sim.State, sim.Input]

// watch is follow for a spectator, who sees only confirmed states, one at a time.
func (f *follower) watch(w *spectator, now time.Time) *OnlineStatus {
	status, events := &f.status, w.Events()
	if slices.ContainsFunc(events, is[p2p.Started]) {
		f.summarise(reasonLeft)
		f.begin([2]string{})
	}
	if state := w.State(); state != nil && (!status.Started() || state.Tick != status.Confirmed.Tick) {
		if status.Started() && state.Tick != status.Confirmed.Tick+1 { // a snapshot was taken up
			status.Serial, status.History = status.Serial+1, nil
		}
		status.advance(state, now, tickPeriod)
		f.keepTime(now, w.Fraction())
		status.Deadline = time.Time{}
	}
	if slices.ContainsFunc(events, is[p2p.Interrupted]) {
		status.Deadline = status.Due.Add(p2p.OutageLimit)
	}
	f.hear(events, w.Leave)
	return new(*status)
}

func is[E p2p.Event](event p2p.Event) bool {
	_, ok := event.(E)
	return ok
}
