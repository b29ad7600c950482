package view

import (
	"sync/atomic"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// This file is for a spectator between matches, who may take the seat once it is free.

// foundSeatTaken reports whether a guest was turned away because there is one already.
func foundSeatTaken(status *match.OnlineStatus) bool {
	refused := status.Failure != nil && status.Failure.Reason == p2p.RoomFull
	return refused && !status.Watching && !status.Lobby.Hosting()
}

func (s *onlineScreen) offerToWatch(a *App) {
	s.wait(a, "The seat is taken", "This game already has its two players.", answer{
		"Watch until the seat is free", func() { s.comeBack(a, match.Watch, s.match.Invitation()) },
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
func (s *onlineScreen) offerSeat(a *App, status *match.OnlineStatus) {
	host, guest := status.Lobby.Names[0], status.Lobby.Names[1]
	invitation := s.lookup.invitation.Load()
	switch {
	case !status.SeatOpen:
		s.wait(a, "In the room", host+" and "+guest+" are here. You will see their next match.")
	case invitation == nil:
		s.connect(a, status) // a moment longer, so that no card changes its buttons under a finger
	case *invitation != "":
		s.wait(a, "The seat is open", host+" is waiting for someone to play.", answer{
			"Take the seat", func() { s.comeBack(a, match.Join, *invitation) },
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
func (t *seatLookup) lookFor(a *App) {
	if t.sought {
		return
	}
	t.sought = true
	a.closing.Go(func() { t.invitation.Store(new(seatInvite(t.watchedBy, t.lastJoinedBy))) })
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
func (s *onlineScreen) wait(a *App, title, text string, waysOn ...answer) {
	answered := a.ask(title, text, &s.focus, append(waysOn, answer{"Leave", a.pop}))
	a.menuFooter("leave")
	if !answered && a.ui.WentBack() {
		a.pop()
	}
}

// comeBack enters the same room again, in another role.
func (s *onlineScreen) comeBack(a *App, enter func(string, match.OnlineConfig) *match.Online, invitation string) {
	a.release(s.match)
	*s = a.follow(enter(invitation, a.onlineConfig()))
}
