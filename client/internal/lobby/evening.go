// Package lobby is what two players agree and say between matches: the next
// match's plan, who is ready, the tally and the chat. Each side has an [Evening],
// and the two keep each other up to date with notes, which travel as a seat's messages.
//
// It owns no socket or clock, and must never touch a match: it only says when both
// want the next one. Nothing here is recorded.
package lobby

import (
	"errors"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A View is an evening as it stands. Nothing that it points to ever changes.
type View struct {
	Me    rollback.Player
	Names [2]string // safe to draw

	// Together says that the two have met, and neither has left.
	Together bool
	// Gathered says that they met in a lobby, so that even their first match waits until both are ready.
	Gathered bool
	// Talks says that the other player's game keeps an evening too. With one that
	// does not, such as a headless bot, all that can be done is to ask for a rematch.
	Talks bool

	// Plan is the next match. It is nil for a guest who has not been told.
	Plan *modes.Plan
	// Changed says that Plan is not what the last match was played by.
	Changed bool
	// GuestPicks says that the guest lost the last match, and so may pick the maze.
	GuestPicks bool
	Ready      [2]bool
	Tally      Tally

	Chat  []Line // oldest first
	Muted bool
	// Unsent is the latest line of this player's that was refused.
	Unsent Line
}

// Other returns the other player's seat.
func (v *View) Other() rollback.Player { return 1 - v.Me }

// Hosting reports whether this side sets the terms.
func (v *View) Hosting() bool { return v.Me == rollback.Host }

// A Tally counts the matches that these two have finished.
type Tally struct {
	Wins  [2]uint16 `json:"wins"`
	Draws uint16    `json:"draws"`
	// Last is the ID of the latest match that was counted.
	Last uint64 `json:"last"`
}

// An Evening is one player's side. The host's is the authority, and the guest's follows it.
type Evening struct {
	View
	// revision names what there is to be ready for. It moves on with each change of
	// plan and each match, so that a late "ready" is never taken for the next thing.
	revision uint32
	// chosen is the host's own plan, to go back to when a guest who picked a maze leaves.
	chosen modes.Plan

	// voted says that the seat has been told to go on to the next match, which cannot be taken back.
	voted bool

	stale  bool   // the other side lacks this side's latest offer or answer
	outbox []note // the other notes that wait to be sent
	limits limits
}

// Host returns a host's evening.
func Host(name string, plan modes.Plan) *Evening {
	return &Evening{View: View{Me: rollback.Host, Names: [2]string{name, ""}, Plan: &plan}, chosen: plan, limits: newLimits()}
}

// Guest returns a guest's evening.
func Guest(name string) *Evening {
	return &Evening{View: View{Me: rollback.Guest, Names: [2]string{"", name}}, limits: newLimits()}
}

// Meet is for when the other player arrives, or comes back after a crash. Their name must be safe to draw.
func (e *Evening) Meet(peer p2p.Met) {
	e.Names[e.Other()] = peer.PeerName
	e.Together, e.Gathered, e.Talks = true, peer.Lobby, false
	e.revise()
	e.Ready[e.Me] = e.voted
}

// Part is for a host whose guest has gone for good. The next guest inherits nothing.
func (e *Evening) Part() {
	fresh := Host(e.Names[e.Me], e.chosen)
	fresh.revision = e.revision
	*e = *fresh
}

// Begin is for when a match starts.
func (e *Evening) Begin() {
	e.voted = false
	// A guest who rejoins may have had the host's offer already, and it stands.
	if !e.Hosting() && e.Talks {
		e.Ready[e.Me], e.stale = false, true
		return
	}
	e.Changed, e.GuestPicks = false, false
	e.revise()
}

// Finish counts a match, unless the host's offer has done so already.
func (e *Evening) Finish(id uint64, outcome sim.Outcome) {
	if id == e.Tally.Last {
		return
	}
	e.Tally.Last, e.stale = id, true
	winner, decided := outcome.Seat()
	if !decided {
		e.Tally.Draws++
		return
	}
	e.Tally.Wins[winner]++
	e.GuestPicks = e.Talks && rollback.Player(winner) == rollback.Host
}

// revise makes both players say again that they are ready.
func (e *Evening) revise() {
	e.Ready, e.stale = [2]bool{}, true
	if e.Hosting() {
		e.revision++
	}
}

// SetReady says whether this player wants the next match as it is planned.
func (e *Evening) SetReady(ready bool) {
	hostHeedsAnswers := !e.Hosting() && e.Talks // and so waits, whatever this guest has voted
	mayTakeBack := !e.voted || hostHeedsAnswers
	if e.Together && mayTakeBack && ready != e.Ready[e.Me] {
		e.Ready[e.Me], e.stale = ready, true
	}
}

// HearVote takes the other player's vote for a rematch. One who talks says it better in a note.
func (e *Evening) HearVote() {
	if !e.Talks {
		e.Ready[e.Other()] = true
	}
}

// BothReady reports whether the next match can start.
func (e *Evening) BothReady() bool { return e.Ready == [2]bool{true, true} }

// Votes reports whether this side should now vote for a rematch. A vote is final,
// so the host keeps its own back until both are ready, if it has another way to know.
func (e *Evening) Votes() bool {
	if e.voted {
		return false
	}
	if e.Hosting() && e.Talks {
		return e.BothReady()
	}
	return e.Ready[e.Me]
}

// Voted is for when the seat has taken this side's vote, or the host's start.
func (e *Evening) Voted() { e.voted = true }

// settled reports whether the host has agreed to the plan with a guest who saw it.
func (e *Evening) settled() bool { return e.voted && e.Talks }

// SetPlan changes the next match.
func (e *Evening) SetPlan(plan modes.Plan) error {
	if !e.Hosting() {
		return errors.New("only the host sets the terms")
	}
	if e.settled() {
		return errors.New("the match is about to start, on the terms that you both were ready for")
	}
	if err := check(plan); err != nil {
		return err
	}
	chosen := plan
	if sameMaze := plan.Maze == e.Plan.Maze; sameMaze { // which may be the guest's
		chosen.Maze, chosen.MazeName = e.chosen.Maze, e.chosen.MazeName
	}
	e.adopt(plan)
	e.chosen = chosen
	return nil
}

func (e *Evening) adopt(plan modes.Plan) {
	e.Plan, e.Changed = &plan, true
	if e.Talks {
		e.revise()
	}
	e.stale = true
}

// PickMaze chooses the next maze, or with a nil layout has one generated.
func (e *Evening) PickMaze(name string, layout *maze.Layout) error {
	switch {
	case e.Hosting():
		plan := *e.Plan
		plan.Maze, plan.MazeName = layout, name
		return e.SetPlan(plan)
	case !e.GuestPicks:
		return errors.New("the maze is the host's to pick, unless you lost the last match")
	}
	// The host's next offer ends any readiness too, but the match must not start before it.
	e.SetReady(false)
	return e.post(note{Pick: new(writeMaze(name, layout))})
}
