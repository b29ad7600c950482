package match

import (
	"io/fs"
	"time"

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

// Rename changes what this player is called, from the next match on.
func (m *Online) Rename(name string) {
	m.send(func() {
		m.publisher.config.Player.Name = name // for the next room too
		m.publisher.lobby.Rename(name)
	})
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
			m.publisher.changingCode = true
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

func (p *publisher) setReady(ready bool) {
	if !p.status.InMatch() {
		p.lobby.SetReady(ready)
	}
}

// keepLobby passes the lobby's decisions to the seat, and shows them in the status.
func (p *publisher) keepLobby(s *seat) {
	room, status := p.lobby, &p.status
	if standingBot := p.config.Stay && !p.config.Player.Person; standingBot {
		p.setReady(true)
	}
	p.wishForPlan(s)
	if !p.config.Once {
		room.Flush(s.Send)
	}
	if goOn(s, room) {
		room.Voted()
	}
	if newcomers := room.Audience.Without(status.Lobby.Audience); len(newcomers) > 0 {
		p.notify(newcomers.String())
	}
	status.Lobby, status.Silence = room.View, s.Silence()
	if status.RematchOffered() && !p.offerTold {
		p.config.Observer.Event(p2p.RematchOffered{}, new(*status))
	}
	p.offerTold = status.RematchOffered()
}

// goOn asks the seat for the next match if it is time to, and reports whether the seat agreed.
// A result shows a moment before the seat is sure of it, so it may have to be asked again.
func goOn(s *seat, room *lobby.Lobby) bool {
	if inLobby := s.State() == nil; inLobby {
		return room.Hosting() && room.BothReady() && s.Start(nil) == nil
	}
	return room.Votes() && s.Rematch(nil) == nil
}

// resumeRoom takes up the room that a host has resumed: its wish is not that of the config.
func (p *publisher) resumeRoom(s *seat) {
	if wish, err := modes.DecodeWish(s.Wish()); err == nil {
		p.config.Wish, p.wishedPlan = wish, wish.Plan()
		p.lobby = lobby.Host(p.lobby.Names[0], p.config.replanned(p.wishedPlan))
		p.lobby.Recall(p.config.Memory)
	}
	p.config.Resume = ""
}

// wishForPlan gives a host's seat any new plan. Until there is one, the wish that
// the host opened with stands, though it may have rules that no plan describes.
func (p *publisher) wishForPlan(s *seat) {
	plan := p.lobby.Plan
	if !p.lobby.Hosting() || *plan == p.wishedPlan {
		return
	}
	wish := plan.Wish()
	if err := s.SetWish(wish.Encode()); err != nil {
		p.warn(err.Error())
		_ = p.lobby.SetPlan(p.wishedPlan) // it was good before
	} else {
		p.config.Wish = wish
	}
	p.wishedPlan = *p.lobby.Plan
}

// meet is for a player who has arrived, or come back.
func (p *publisher) meet(peer p2p.Met) {
	if p.status.Vacant {
		p.clearMatch()
	}
	p.status.Vacant, p.status.Reply = false, ""
	peer.PeerName = seatName(peer.PeerName, int(p.lobby.Other()))
	p.lobby.Meet(peer)
	p.tidyMemory()
}

// vacate is for a host whose guest has gone for good. How their match ended stays to be read, unless the host ended it.
func (p *publisher) vacate(reason p2p.Reason) {
	status := &p.status
	wasInMatch := status.InMatch()
	p.cutShort(reason)
	if wasInMatch && reason == p2p.SentAway {
		p.clearMatch()
	} else if status.InMatch() {
		status.ConfirmedWorld = status.ConfirmedWorld.Abandoned()
	}
	status.Vacant = true
	p.lobby.Part()
}

func (p *publisher) clearMatch() { p.status.Frame = Frame{Serial: p.status.Serial} }

// forgetRoom forgets the room that has closed, before the host opens another.
func (p *publisher) forgetRoom() {
	p.vacate(leftByChoice)
	p.changingCode, p.tidied = false, false
	p.status.Vacant = false // so a room that expires with no guest is a failure, and not a reason to open another
	p.clearMatch()
	p.lobby.SetAudience(nil)
	p.status.Room, p.status.Stage, p.status.Lobby = nil, "", p.lobby.View
	p.status.Progress = hostProgress(p.config.Network)
}
