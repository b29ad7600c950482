package online

import (
	"sync/atomic"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// This file is for a spectator between matches, who may take the seat once it is free.

// foundSeatTaken reports whether a guest was turned away because there is one already.
func foundSeatTaken(status *match.OnlineStatus) bool {
	refused := status.Failure != nil && status.Failure.Reason == p2p.RoomFull
	return refused && !status.Watching && !status.Lobby.Hosting()
}

func (s *gameScreen) offerToWatch(a *view.App) {
	s.wait(a, "The seat is taken", "This game already has its two players.", view.Answer{
		Text: "Watch until the seat is free", Do: func() { s.comeBack(a, match.Watch, s.match.Invitation()) },
	})
}

// watchesRoom reports whether a spectator knows who is in the room, but has no match of theirs to see.
func watchesRoom(status *match.OnlineStatus) bool {
	if !status.Watching || status.Stopped {
		return false
	}
	beforeTheirFirst := status.Lobby.Together && !status.Started()
	return status.SeatOpen || status.Vacant || beforeTheirFirst
}

// offerSeat is what a spectator sees until there is a match.
func (s *gameScreen) offerSeat(a *view.App, status *match.OnlineStatus) {
	host, guest := status.Lobby.Names[0], status.Lobby.Names[1]
	invitation := s.lookup.invitation.Load()
	switch {
	case !status.SeatOpen:
		s.wait(a, "In the room", host+" and "+guest+" are here. You will see their next match.")
	case invitation == nil:
		s.connect(a, status) // a moment longer, so that no card changes its buttons under a finger
	case *invitation != "":
		s.wait(a, "The seat is open", host+" is waiting for someone to play.", view.Answer{
			Text: "Take the seat", Do: func() { s.comeBack(a, match.Join, *invitation) },
		})
	default:
		s.wait(a, "The seat is open", "To take it, ask "+host+" for the join code.")
	}
}

// A seatLookup is the answer of [seatInvite], which may stretch a code and so take longer than a frame.
type seatLookup struct {
	watchedBy, lastJoinedBy string
	sought                  bool
	invitation              atomic.Pointer[string] // nil until the answer has come
}

// lookFor starts on the answer, on a goroutine of its own, unless it has already.
func (t *seatLookup) lookFor(a *view.App) {
	if t.sought {
		return
	}
	t.sought = true
	a.Go(func() { t.invitation.Store(new(seatInvite(t.watchedBy, t.lastJoinedBy))) })
}

// seatInvite returns what this spectator can take the seat by, or "" if it has only a watch code.
// A guest who could not get in, and then was sent a watch invite, still has the first.
func seatInvite(watchedBy, lastJoinedBy string) string {
	watched, err := invite.Parse(watchedBy)
	if err == nil && !watched.Code.WatchOnly() {
		return watchedBy
	}
	joined, err := invite.Parse(lastJoinedBy)
	if err != nil || joined.Code.Watch() != watched.Code {
		return ""
	}
	if bareCode := joined.Relay == "" && len(joined.Addrs) == 0 && !joined.Extra.Given(); bareCode {
		// It may never have found the room, and the watch invite did.
		watched.Code = joined.Code
		return watched.String()
	}
	return lastJoinedBy
}

// wait shows a card with any ways on, and a way out.
func (s *gameScreen) wait(a *view.App, title, text string, waysOn ...view.Answer) {
	answered := a.Ask(title, text, &s.focus, append(waysOn, view.Answer{Text: "Leave", Do: a.Pop}))
	a.MenuFooter("leave")
	if !answered && a.UI.WentBack() {
		a.Pop()
	}
}

// comeBack enters the same room again, in another role.
func (s *gameScreen) comeBack(a *view.App, enter func(string, match.OnlineConfig) *match.Online, invitation string) {
	a.Release(s.match)
	*s = follow(a, enter(invitation, Config(a)))
}
