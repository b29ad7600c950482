package lobby

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

const (
	// maxOutbox is more notes than the rate of chat lets pile up in a short outage.
	maxOutbox = 16
	// maxFirstTo is the longest match that can be planned.
	maxFirstTo = 99
	// maxMazeName is in characters.
	maxMazeName = 32
)

// A note is one message, as JSON, with one of its fields set. A later version can
// add fields and kinds, since what is not known is passed over.
type note struct {
	Offer  *offer    `json:"offer,omitempty"`
	Answer *answer   `json:"answer,omitempty"`
	Pick   *mazeNote `json:"pick,omitempty"`
	Say    string    `json:"say,omitempty"`
}

// An offer is all that the host has decided. Each replaces the last.
type offer struct {
	Revision   uint32 `json:"revision"`
	Ready      bool   `json:"ready"`
	Tally      Tally  `json:"tally"`
	GuestPicks bool   `json:"guest_picks"`
	Changed    bool   `json:"changed"`

	Mode      modes.Mode `json:"mode"`
	FirstTo   uint16     `json:"first_to"`
	OneHit    bool       `json:"one_hit"`
	NoPickups bool       `json:"no_pickups"`
	Seed      *uint64    `json:"seed,omitempty"`
	Maze      mazeNote   `json:"maze"`
}

// An answer says whether the guest is ready for one revision.
type answer struct {
	Revision uint32 `json:"revision"`
	Ready    bool   `json:"ready"`
}

// A mazeNote is a maze and its name. With no layout, the maze is to be generated.
type mazeNote struct {
	Name   string `json:"name,omitempty"`
	Layout []byte `json:"layout,omitempty"` // the fields of a maze.Layout, little-endian
}

func writeMaze(name string, layout *maze.Layout) mazeNote {
	if layout == nil {
		return mazeNote{}
	}
	fields, err := binary.Append(nil, binary.LittleEndian, layout)
	if err != nil {
		panic(err) // a layout has only numbers of fixed size
	}
	return mazeNote{Name: plain.Cut(name, maxMazeName), Layout: fields}
}

// into returns a plan with this maze, if that can be played.
func (m mazeNote) into(plan modes.Plan) (modes.Plan, error) {
	plan.Maze, plan.MazeName = nil, ""
	if m.Layout != nil {
		plan.Maze, plan.MazeName = new(maze.Layout), plain.Line(plain.Cut(m.Name, maxMazeName))
		if _, err := binary.Decode(m.Layout, binary.LittleEndian, plan.Maze); err != nil {
			return plan, err
		}
	}
	return plan, check(plan)
}

// check says why a plan cannot be offered.
func check(plan modes.Plan) error {
	if _, err := modes.ParseMode(plan.Mode.String()); err != nil {
		return err
	}
	if plan.FirstTo > maxFirstTo {
		return fmt.Errorf("a match can be at most first to %d", maxFirstTo)
	}
	if plan.Maze != nil {
		return plan.Maze.Validate()
	}
	return nil
}

func (e *Evening) post(n note) error {
	if len(e.outbox) >= maxOutbox {
		return errors.New("that was not sent: the other player's game is not answering")
	}
	e.outbox = append(e.outbox, n)
	return nil
}

// Flush hands the notes that are waiting to send. What send refuses is tried again the next time.
func (e *Evening) Flush(send func([]byte) error) {
	if !e.Together {
		return
	}
	sent := func(n note) bool {
		var data bytes.Buffer
		encoder := json.NewEncoder(&data)
		encoder.SetEscapeHTML(false) // at six bytes for each <, the longest line would not fit a message
		return encoder.Encode(n) == nil && send(data.Bytes()) == nil
	}
	if e.stale && !sent(e.standing()) {
		return
	}
	e.stale = false
	for len(e.outbox) > 0 && sent(e.outbox[0]) {
		e.outbox = e.outbox[1:]
	}
}

// standing returns the note that says where this side stands.
func (e *Evening) standing() note {
	if !e.Hosting() {
		return note{Answer: &answer{Revision: e.revision, Ready: e.Ready[e.Me]}}
	}
	plan := e.Plan
	return note{Offer: &offer{
		Revision: e.revision, Ready: e.Ready[e.Me], Tally: e.Tally, GuestPicks: e.GuestPicks, Changed: e.Changed,
		Mode: plan.Mode, FirstTo: plan.FirstTo, OneHit: plan.OneHit, NoPickups: plan.NoPickups,
		Seed: plan.Seed, Maze: writeMaze(plan.MazeName, plan.Maze),
	}}
}

// Hear takes a message from the other player. One that makes no sense, or is not theirs to send, changes nothing.
func (e *Evening) Hear(now time.Time, data []byte) {
	var n note
	if !e.Together || json.Unmarshal(data, &n) != nil {
		return
	}
	switch {
	case n.Offer != nil && !e.Hosting():
		e.hearOffer(n.Offer)
	case n.Answer != nil && e.Hosting():
		e.Talks = true
		e.Ready[rollback.Guest] = n.Answer.Ready && n.Answer.Revision == e.revision
	case n.Pick != nil && e.Hosting():
		e.hearPick(now, n.Pick)
	default:
		e.hearLine(now, n.Say)
	}
}

func (e *Evening) hearOffer(o *offer) {
	if o.Revision != e.revision {
		e.revision, e.Ready[e.Me] = o.Revision, false
	}
	e.Talks, e.Ready[rollback.Host] = true, o.Ready
	e.Tally, e.GuestPicks, e.Changed = o.Tally, o.GuestPicks, o.Changed

	// A plan that cannot be read, such as one of a newer mode, is shown as unknown.
	e.Plan = nil
	plan := modes.Plan{Mode: o.Mode, FirstTo: o.FirstTo, OneHit: o.OneHit, NoPickups: o.NoPickups, Seed: o.Seed}
	if plan, err := o.Maze.into(plan); err == nil {
		e.Plan = &plan
	}
}

func (e *Evening) hearPick(now time.Time, pick *mazeNote) {
	mayPick := e.GuestPicks && !e.settled()
	if !mayPick || !e.limits.pick.AllowN(now, 1) {
		return
	}
	if plan, err := pick.into(*e.Plan); err == nil {
		e.adopt(plan)
	}
}
