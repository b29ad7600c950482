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
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

const (
	// maxOutbox is more messages than the rate of chat lets pile up in a short outage.
	maxOutbox = 16
	// maxFirstTo is the longest match that can be planned.
	maxFirstTo = 99
	// maxMazeName is in characters.
	maxMazeName = 32
)

// A message is JSON, with one of its fields set. A later version can
// add fields and kinds, since what is not known is passed over.
type message struct {
	Host     *hostState   `json:"offer,omitempty"`
	Guest    *guestState  `json:"answer,omitempty"`
	Pick     *mazeMessage `json:"pick,omitempty"`
	Audience *Audience    `json:"audience,omitempty"`
	Name     string       `json:"name,omitempty"`
	Say      string       `json:"say,omitempty"`
}

// A hostState is all that the host has decided. Each replaces the last.
type hostState struct {
	Revision   uint32 `json:"revision"`
	Ready      bool   `json:"ready"`
	Tally      Tally  `json:"tally"`
	GuestPicks bool   `json:"guest_picks"`
	Changed    bool   `json:"changed"`

	Mode      modes.Mode   `json:"mode"`
	FirstTo   uint16       `json:"first_to"`
	Variant   duel.Variant `json:"variant"`
	Handicap  int8         `json:"handicap"`
	NoPickups bool         `json:"no_pickups"`
	Seed      *uint64      `json:"seed,omitempty"`
	Maze      mazeMessage  `json:"maze"`
}

// A guestState says whether the guest is ready for one revision.
type guestState struct {
	Revision uint32 `json:"revision"`
	Ready    bool   `json:"ready"`
}

// A mazeMessage is a maze and its name. With no layout, the maze is to be generated.
type mazeMessage struct {
	Name   string `json:"name,omitempty"`
	Layout []byte `json:"layout,omitempty"` // the fields of a maze.Layout, little-endian
}

func writeMaze(name string, layout *maze.Layout) mazeMessage {
	if layout == nil {
		return mazeMessage{}
	}
	fields, err := binary.Append(nil, binary.LittleEndian, layout)
	if err != nil {
		panic(err) // a layout has only numbers of fixed size
	}
	return mazeMessage{Name: plain.Cut(name, maxMazeName), Layout: fields}
}

// into returns a plan with this maze, if that can be played.
func (m mazeMessage) into(plan modes.Plan) (modes.Plan, error) {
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
	if _, err := duel.ParseVariant(plan.Variant.String()); err != nil {
		return err
	}
	if plan.Handicap < -duel.MaxHandicap || plan.Handicap > duel.MaxHandicap {
		return fmt.Errorf("a handicap can be at most %d HP", duel.MaxHandicap)
	}
	if plan.FirstTo > maxFirstTo {
		return fmt.Errorf("a match can be at most first to %d", maxFirstTo)
	}
	if plan.Maze != nil {
		return plan.Maze.Validate()
	}
	return nil
}

func (l *Lobby) post(m message) error {
	if len(l.outbox) >= maxOutbox {
		return errors.New("that was not sent: the other player's game is not answering")
	}
	l.outbox = append(l.outbox, m)
	return nil
}

// Flush hands the messages that are waiting to send. What send refuses is tried again the next time.
func (l *Lobby) Flush(send func([]byte) error) {
	if !l.Together {
		return
	}
	sent := func(m message) bool {
		var data bytes.Buffer
		encoder := json.NewEncoder(&data)
		encoder.SetEscapeHTML(false) // at six bytes for each <, the longest line would not fit a seat's message
		return encoder.Encode(m) == nil && send(data.Bytes()) == nil
	}
	l.nameIsNews = l.nameIsNews && !sent(message{Name: l.Names[l.Me]})
	if l.stale && !sent(l.ownState()) {
		return
	}
	l.stale = false
	l.audienceIsNews = l.audienceIsNews && !sent(message{Audience: new(append(Audience{}, l.Audience...))})
	for len(l.outbox) > 0 && sent(l.outbox[0]) {
		l.outbox = l.outbox[1:]
	}
}

// ownState returns the message that says where this side stands.
func (l *Lobby) ownState() message {
	if !l.Hosting() {
		return message{Guest: &guestState{Revision: l.revision, Ready: l.Ready[l.Me]}}
	}
	plan := l.Plan
	return message{Host: &hostState{
		Revision: l.revision, Ready: l.Ready[l.Me], Tally: l.Tally, GuestPicks: l.GuestPicks, Changed: l.Changed,
		Mode: plan.Mode, FirstTo: plan.FirstTo, Variant: plan.Variant, Handicap: plan.Handicap, NoPickups: plan.NoPickups,
		Seed: plan.Seed, Maze: writeMaze(plan.MazeName, plan.Maze),
	}}
}

// Hear takes a message from the other player. One that makes no sense, or is not theirs to send, changes nothing.
func (l *Lobby) Hear(now time.Time, data []byte) {
	var m message
	if !l.Together || json.Unmarshal(data, &m) != nil {
		return
	}
	switch {
	case m.Host != nil && !l.Hosting():
		l.hearHostState(m.Host)
	case m.Guest != nil && l.Hosting():
		l.Talks = true
		l.Ready[rollback.Guest] = m.Guest.Ready && m.Guest.Revision == l.revision
	case m.Audience != nil && !l.Hosting():
		l.SetAudience(*m.Audience)
	case m.Pick != nil && l.Hosting():
		l.hearPick(now, m.Pick)
	case m.Name != "":
		l.Names[l.Other()] = plain.Name(m.Name, l.Names[l.Other()])
	default:
		l.hearLine(now, m.Say)
	}
}

func (l *Lobby) hearHostState(host *hostState) {
	if host.Revision != l.revision {
		l.revision, l.Ready[l.Me] = host.Revision, false
	}
	l.Talks, l.Ready[rollback.Host] = true, host.Ready
	l.Tally, l.GuestPicks, l.Changed = host.Tally, host.GuestPicks, host.Changed

	// A plan that cannot be read, such as one of a newer mode, is shown as unknown.
	l.Plan = nil
	plan := modes.Plan{
		Mode: host.Mode, FirstTo: host.FirstTo, Variant: host.Variant, Handicap: host.Handicap, NoPickups: host.NoPickups, Seed: host.Seed,
	}
	if plan, err := host.Maze.into(plan); err == nil {
		l.Plan = &plan
	}
}

func (l *Lobby) hearPick(now time.Time, pick *mazeMessage) {
	mayPick := l.GuestPicks && !l.settled()
	if !mayPick || !l.limits.pick.AllowN(now, 1) {
		return
	}
	if plan, err := pick.into(*l.Plan); err == nil {
		l.adopt(plan)
	}
}
