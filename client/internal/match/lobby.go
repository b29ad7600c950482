package match

import (
	"io/fs"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// This file is the lobby, between matches: what a player can do there, and how a
// publisher keeps its lobby and its seat in step.

// SetReady says whether this player wants the next match, which starts once both do.
func (m *Online) SetReady(ready bool) {
	m.send(func() { m.publisher.setReady(ready) })
}

// SetPlan changes a host's next match. Both players must then say again that they are ready.
func (m *Online) SetPlan(plan modes.Plan) {
	m.try(func() error { return m.publisher.lobby.SetPlan(plan) })
}

// PickMaze changes the next match's maze, as a host may, and a guest who has just lost.
func (m *Online) PickMaze(name string, layout *maze.Layout) {
	m.try(func() error { return m.publisher.lobby.PickMaze(name, layout) })
}

// Say sends a line of chat, and returns the ID that the lobby's Unsent will have if it is refused.
func (m *Online) Say(text string) lobby.LineID {
	id := lobby.LineID(m.linesSaid.Add(1))
	m.try(func() error { return m.publisher.lobby.Say(time.Now(), id, text) })
	return id
}

// Mute stops or starts showing what the other player says.
func (m *Online) Mute(muted bool) {
	m.send(func() { m.publisher.lobby.Mute(muted) })
}

// Concede gives up the match that is being played. Both players keep their seats.
func (m *Online) Concede() {
	m.send(func() { m.publisher.conceding = true })
}

// SendAway parts a host from its guest, who can come back unless [Online.ChangeCode] follows.
func (m *Online) SendAway() {
	m.try(func() error { return m.seat.SendAway() })
}

// ChangeCode closes a host's room, on any guest and spectators, and opens another.
func (m *Online) ChangeCode() {
	m.send(func() {
		if m.publisher.lobby.Hosting() {
			m.publisher.moving = true
			m.seat.Leave()
		}
	})
}

// ServePage is ChangeCode to a room whose host serves these files on its LAN, and so has links.
func (m *Online) ServePage(files fs.FS) {
	m.send(func() { m.publisher.config.PageFiles = files })
	m.ChangeCode()
}

// try is send for a command whose failure the player should be told of.
func (m *Online) try(command func() error) {
	m.send(func() {
		if err := command(); err != nil {
			m.publisher.warn(err.Error())
		}
	})
}

func (f *publisher) setReady(ready bool) {
	if !f.status.InMatch() {
		f.lobby.SetReady(ready)
	}
}

// keepLobby passes the lobby's decisions to the seat, and shows them in the status.
func (f *publisher) keepLobby(s *seat) {
	e, status := f.lobby, &f.status
	if standingBot := f.config.Stay && !f.config.Player.Person; standingBot {
		f.setReady(true)
	}
	f.wishForPlan(s)
	if !f.config.Once {
		e.Flush(s.Send)
	}
	if goOn(s, e) {
		e.Voted()
	}

	if newcomers := e.Audience.Without(status.Lobby.Audience); len(newcomers) > 0 {
		f.notify(newcomers.String())
	}
	wasOffered := status.RematchOffered
	status.Lobby, status.Silence = e.View, s.Silence()
	f.showVotes()
	if status.RematchOffered && !wasOffered {
		f.config.Observer.Event(p2p.RematchOffered{}, new(*status))
	}
}

func (f *publisher) showVotes() {
	e, status := f.lobby, &f.status
	status.RematchAsked = status.Over() && e.Ready[e.Me]
	status.RematchOffered = status.Over() && e.Ready[e.Other()]
}

// goOn asks the seat for the next match if it is time to, and reports whether the seat agreed.
// A result shows a moment before the seat is sure of it, so it may have to be asked again.
func goOn(s *seat, e *lobby.Lobby) bool {
	if inLobby := s.State() == nil; inLobby {
		return e.Hosting() && e.BothReady() && s.Start(nil) == nil
	}
	return e.Votes() && s.Rematch(nil) == nil
}

// recall takes up the room that a host has resumed: its wish is not that of the config.
func (f *publisher) recall(s *seat) {
	if wish, err := modes.DecodeWish(s.Wish()); err == nil {
		f.config.Wish, f.wishedPlan = wish, wish.Plan()
		f.lobby = lobby.Host(f.lobby.Names[0], f.config.replanned(f.wishedPlan))
	}
	f.config.Resume = ""
}

// wishForPlan gives a host's seat any new plan. Until there is one, the wish that
// the host opened with stands, though it may have rules that no plan describes.
func (f *publisher) wishForPlan(s *seat) {
	plan := f.lobby.Plan
	if !f.lobby.Hosting() || *plan == f.wishedPlan {
		return
	}
	wish := plan.Wish()
	if err := s.SetWish(wish.Encode()); err != nil {
		f.warn(err.Error())
		_ = f.lobby.SetPlan(f.wishedPlan) // it was good before
	} else {
		f.config.Wish = wish
	}
	f.wishedPlan = *f.lobby.Plan
}

// meet is for a player who has arrived, or come back.
func (f *publisher) meet(peer p2p.Met) {
	if f.status.Vacant {
		f.clearMatch()
	}
	f.status.Vacant, f.status.Reply = false, ""
	peer.PeerName = seatName(peer.PeerName, int(f.lobby.Other()))
	f.lobby.Meet(peer)
	f.tidyMemory()
}

// vacate is for a host whose guest has gone for good. How their match ended stays to be read, unless the host ended it.
func (f *publisher) vacate(reason p2p.Reason) {
	status := &f.status
	f.summarise(string(reason))
	f.awardForfeit(reason)
	if status.InMatch() && reason == p2p.SentAway {
		f.clearMatch()
	} else if status.InMatch() {
		status.ConfirmedWorld = status.ConfirmedWorld.Abandoned()
	}
	status.Vacant = true
	f.lobby.Part()
}

func (f *publisher) clearMatch() { f.status.Frame = Frame{Serial: f.status.Serial} }

// move forgets the room that has closed, before the host opens another.
func (f *publisher) move() {
	f.vacate(archive.Left)
	f.moving, f.tidied = false, false
	f.status.Vacant = false // so a room that expires with no guest is a failure, and not a reason to move again
	f.clearMatch()
	f.lobby.SetAudience(nil)
	f.status.Room, f.status.Stage, f.status.Lobby = nil, "", f.lobby.View
	f.status.Progress = hostProgress(f.config.Network)
}
