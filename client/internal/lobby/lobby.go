// Package lobby is what two players agree and say between matches: the next
// match's plan, who is ready, the tally and the chat. Each side has a [Lobby],
// and the two keep each other up to date by a seat's messages.
//
// It owns no socket or clock, and must never touch a match: it only says when both
// want the next one. Nothing here is recorded.
package lobby

import (
	"cmp"
	"errors"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A View is a lobby as it stands. Nothing that it points to ever changes.
type View struct {
	Me rollback.Player
	Memory

	// Together says that the two have met, and neither has left.
	Together bool
	// Gathered says that they met in a lobby, so that even their first match waits until both are ready.
	Gathered bool
	// Talks says that the other player's game keeps a lobby too. With one that
	// does not, such as a headless bot, all that can be done is to ask for a rematch.
	Talks bool

	// Plan is the next match. It is nil for a guest who has not been told.
	Plan *modes.Plan
	// Changed says that Plan is not what the last match was played by.
	Changed bool
	// GuestPicks says that the guest lost the last match, and so may pick the maze.
	GuestPicks bool
	Ready      [2]bool
	Audience   Audience // safe to draw

	// Unsent is the latest line of this player's that was refused.
	Unsent Line
}

// Other returns the other player's seat.
func (v *View) Other() rollback.Player { return 1 - v.Me }

// Hosting reports whether this side sets the plan.
func (v *View) Hosting() bool { return v.Me == rollback.Host }

// A Tally counts the matches that these two have finished.
type Tally struct {
	Wins  [2]uint16 `json:"wins"`
	Draws uint16    `json:"draws"`
	// Last is the ID of the latest match that was counted.
	Last uint64 `json:"last"`
}

// A Lobby is one player's side. The host's is the authority, and the guest's follows it.
type Lobby struct {
	View
	// revision names what there is to be ready for. It moves on with each change of
	// plan and each match, so that a late "ready" is never taken for the next thing.
	revision uint32
	// chosen is the host's own plan, to go back to when a guest who picked a maze leaves.
	chosen modes.Plan

	// voted says that the seat has been told to go on to the next match, which cannot be taken back.
	voted bool

	nameIsNews     bool      // to the other side
	stale          bool      // the other side lacks this side's latest state
	audienceIsNews bool      // to the guest
	outbox         []message // the other messages that wait to be sent
	limits         limits
}

// Host returns a host's lobby.
func Host(name string, plan modes.Plan) *Lobby {
	return &Lobby{View: View{Me: rollback.Host, Memory: Memory{Names: [2]string{name, ""}}, Plan: &plan}, chosen: plan, limits: newLimits()}
}

// Guest returns a guest's lobby.
func Guest(name string) *Lobby {
	return &Lobby{View: View{Me: rollback.Guest, Memory: Memory{Names: [2]string{"", name}}}, limits: newLimits()}
}

// Meet is for when the other player arrives, or comes back after a crash. Their name must be safe to draw.
func (l *Lobby) Meet(peer p2p.Met) {
	// A greeting has the name that its player came with. If they have taken another, they say so next.
	l.Names[l.Other()], l.nameIsNews = cmp.Or(l.Names[l.Other()], peer.PeerName), true
	l.Together, l.Gathered, l.Talks = true, peer.Lobby, false
	l.revise()
	l.Ready[l.Me], l.audienceIsNews = l.voted, l.Hosting() && len(l.Audience) > 0
}

// Rename changes this player's name, unless the new one is blank.
func (l *Lobby) Rename(name string) {
	l.Names[l.Me], l.nameIsNews = plain.Name(name, l.Names[l.Me]), true
}

// Part is for a host whose guest has gone for good. The next guest inherits nothing.
func (l *Lobby) Part() {
	fresh := Host(l.Names[l.Me], l.chosen)
	fresh.revision, fresh.Audience = l.revision, l.Audience
	*l = *fresh
}

// Begin is for when a match starts.
func (l *Lobby) Begin() {
	l.voted = false
	// A guest who rejoins may have had the host's state already, and it stands.
	if !l.Hosting() && l.Talks {
		l.Ready[l.Me], l.stale = false, true
		return
	}
	l.Changed, l.GuestPicks = false, false
	l.revise()
}

// Finish counts a match, unless it was called off or the host's state has done so already.
func (l *Lobby) Finish(id uint64, outcome sim.Outcome) {
	if id == l.Tally.Last {
		return
	}
	l.Tally.Last, l.stale = id, true
	if winner, decided := outcome.Seat(); decided {
		l.Tally.Wins[winner]++
		l.GuestPicks = l.Talks && rollback.Player(winner) == rollback.Host
	} else if outcome == sim.Draw {
		l.Tally.Draws++
	}
}

// revise makes both players say again that they are ready.
func (l *Lobby) revise() {
	l.Ready, l.stale = [2]bool{}, true
	if l.Hosting() {
		l.revision++
	}
}

// SetReady says whether this player wants the next match as it is planned.
func (l *Lobby) SetReady(ready bool) {
	hostHeedsAnswers := !l.Hosting() && l.Talks // and so waits, whatever this guest has voted
	mayTakeBack := !l.voted || hostHeedsAnswers
	if l.Together && mayTakeBack && ready != l.Ready[l.Me] {
		l.Ready[l.Me], l.stale = ready, true
	}
}

// HearVote takes the other player's vote for a rematch. One who talks says it better in a message.
func (l *Lobby) HearVote() {
	if !l.Talks {
		l.Ready[l.Other()] = true
	}
}

// BothReady reports whether the next match can start.
func (l *Lobby) BothReady() bool { return l.Ready == [2]bool{true, true} }

// Votes reports whether this side should now vote for a rematch. A vote is final,
// so the host keeps its own back until both are ready, if it has another way to know.
func (l *Lobby) Votes() bool {
	if l.voted {
		return false
	}
	if l.Hosting() && l.Talks {
		return l.BothReady()
	}
	return l.Ready[l.Me]
}

// Voted is for when the seat has taken this side's vote, or the host's start.
func (l *Lobby) Voted() { l.voted = true }

// settled reports whether the host has agreed to the plan with a guest who saw it.
func (l *Lobby) settled() bool { return l.voted && l.Talks }

// SetPlan changes the next match.
func (l *Lobby) SetPlan(plan modes.Plan) error {
	if !l.Hosting() {
		return errors.New("only the host sets the terms")
	}
	if l.settled() {
		return errors.New("the match is about to start, on the terms that you both were ready for")
	}
	if err := check(plan); err != nil {
		return err
	}
	chosen := plan
	if sameMaze := plan.Maze == l.Plan.Maze; sameMaze { // which may be the guest's
		chosen.Maze, chosen.MazeName = l.chosen.Maze, l.chosen.MazeName
	}
	l.adopt(plan)
	l.chosen = chosen
	return nil
}

func (l *Lobby) adopt(plan modes.Plan) {
	l.Plan, l.Changed = &plan, true
	if l.Talks {
		l.revise()
	}
	l.stale = true
}

// PickMaze chooses the next maze, or with a nil layout has one generated.
func (l *Lobby) PickMaze(name string, layout *maze.Layout) error {
	switch {
	case l.Hosting():
		plan := *l.Plan
		plan.Maze, plan.MazeName = layout, name
		return l.SetPlan(plan)
	case !l.GuestPicks:
		return errors.New("the maze is the host's to pick, unless you lost the last match")
	}
	// The host's next state ends any readiness too, but the match must not start before it.
	l.SetReady(false)
	return l.post(message{Pick: new(writeMaze(name, layout))})
}
