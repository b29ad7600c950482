package protocol

import (
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Wish asks the relay to deal a match.
type Wish struct {
	Match Match
	Wish  []byte
}

// Kind implements [wire.Message].
func (*Wish) Kind() wire.Kind { return KindWish }

// Fields implements [wire.Message].
func (m *Wish) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	c.Bytes(&m.Wish, MaxState)
}

// Dealt answers a Wish with a set-up, or with the reason for none.
type Dealt struct {
	Match   Match
	Setup   []byte
	Problem string
}

// Kind implements [wire.Message].
func (*Dealt) Kind() wire.Kind { return KindDealt }

// Fields implements [wire.Message].
func (m *Dealt) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	c.Bytes(&m.Setup, MaxState)
	c.Text(&m.Problem, maxText)
}

// Checkpoint is a state of a match: from a player to start the referee, or
// from the relay in answer to KindFetch.
type Checkpoint struct {
	Match    Match
	Snapshot rollback.Snapshot
	// Inputs are each player's from then on. The relay adds them for a host whose guest has crashed too.
	Inputs [2][]input.Packed
}

// Kind implements [wire.Message].
func (*Checkpoint) Kind() wire.Kind { return KindCheckpoint }

// Fields implements [wire.Message].
func (m *Checkpoint) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	snapshotFields(c, &m.Snapshot)
	input.RunsOfBoth(c, &m.Inputs, MaxCheckpointTicks)
}

// Vouch is the digest of a player's own state at the tick where the referee starts.
type Vouch struct {
	Match  Match
	Tick   rollback.Tick
	Digest rollback.Digest
}

// Kind implements [wire.Message].
func (*Vouch) Kind() wire.Kind { return KindVouch }

// Fields implements [wire.Message].
func (m *Vouch) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	wire.Uint(c, &m.Tick)
	c.Array(m.Digest[:])
}

// Report carries a player's confirmed inputs to the referee. Status answers it.
type Report struct {
	Match Match
	referee.Report
}

// Kind implements [wire.Message].
func (*Report) Kind() wire.Kind { return KindReport }

// Fields implements [wire.Message].
func (m *Report) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	tickHashFields(c, &m.Base)
	if c.Bool(&m.Disputed); m.Disputed {
		wire.Uint(c, &m.Epoch)
		tickHashFields(c, &m.Dispute)
	}
	wire.Uint(c, &m.From)
	pairsField(c, &m.Inputs)
}

func tickHashFields(c *wire.Codec, hash *referee.TickHash) {
	wire.Uint(c, &hash.Tick)
	wire.Fixed(c, &hash.Running, 8)
}

// Refereeing is what the relay's referee is doing about a match.
type Refereeing uint8

// The values of Refereeing. Their numbers are on the wire.
const (
	// NeedsCheckpoint means that there is no referee yet.
	NeedsCheckpoint Refereeing = iota
	// NeedsVouch means that there is one, which starts at Status.Next once this player has vouched for that.
	NeedsVouch
	// Following means that it wants the inputs from Status.Next on.
	Following
	// Strayed is NeedsCheckpoint after a referee went wrong.
	Strayed
	// GaveUp means that referees kept going wrong.
	GaveUp
	// InputsDiffer means that the players gave different inputs for one tick.
	InputsDiffer
	// Unwanted means that a relay inside the host has no spectators, and so runs no referee.
	Unwanted
)

// Status answers a Report.
type Status struct {
	Match      Match
	Refereeing Refereeing
	Next       rollback.Tick
}

// Kind implements [wire.Message].
func (*Status) Kind() wire.Kind { return KindStatus }

// Fields implements [wire.Message].
func (m *Status) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	wire.Uint(c, &m.Refereeing)
	wire.Uint(c, &m.Next)
}

// Ruling is the referee's answer to a dispute.
type Ruling struct {
	Match Match
	referee.Ruling
}

// Kind implements [wire.Message].
func (*Ruling) Kind() wire.Kind { return KindRuling }

// Fields implements [wire.Message].
func (m *Ruling) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	wire.Uint(c, &m.Epoch)
	wire.Uint(c, &m.Disputed)
	c.Bool(&m.Wrong[0])
	c.Bool(&m.Wrong[1])
	snapshotFields(c, &m.Snapshot)
}

// Follow asks for a match's inputs from Next on. Spectators pull, so the relay
// holds nothing for one who falls silent.
type Follow struct {
	Match Match
	Next  rollback.Tick
}

// Kind implements [wire.Message].
func (*Follow) Kind() wire.Kind { return KindFollow }

// Fields implements [wire.Message].
func (m *Follow) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	wire.Uint(c, &m.Next)
}

// Feed answers a Follow.
type Feed struct {
	Match Match
	// Lost says that the spectator must fetch a new checkpoint.
	Lost bool
	// Closed says that the players have left the room for good.
	Closed bool
	// Running is the running hash after Inputs, which start at From.
	Running rollback.Running
	From    rollback.Tick
	Inputs  [][2]input.Packed
}

// Kind implements [wire.Message].
func (*Feed) Kind() wire.Kind { return KindFeed }

// Fields implements [wire.Message].
func (m *Feed) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	c.Bool(&m.Lost)
	c.Bool(&m.Closed)
	wire.Fixed(c, &m.Running, 8)
	wire.Uint(c, &m.From)
	pairsField(c, &m.Inputs)
}
