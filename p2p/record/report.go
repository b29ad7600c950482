package record

import (
	"slices"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Report is what [Verify] or [Compare] found.
type Report struct {
	// Last is the last tick that was checked, and Hash the fresh simulation's there.
	Last rollback.Tick
	Hash uint64
	// Played is what String calls the match. It starts as the game's name.
	Played string
	// Recordings are a, and b if there are two.
	Recordings []Recording
	// Divergences are in order of tick. At most 100 of each recording's are listed.
	Divergences []Divergence
}

// Recording describes one that was checked.
type Recording struct {
	// Name is for String, if the caller sets it, as to that of a file.
	Name        string
	Header      Header
	First, Last rollback.Tick
	// Truncated says that it stops before its match did. Otherwise Reason is why that ended.
	Truncated bool
	Reason    string
	// Repairs are the first 100 that happened in play.
	Repairs []Repair
}

// Repair is a resync, as the recording side was told of it.
type Repair struct {
	p2p.Resync
	// Unvouched is [Entry.Unvouched].
	Unvouched bool
}

// Cause is what kind of difference a [Divergence] is.
type Cause uint8

// The causes.
const (
	// StateDiffers is a recording that left the fresh simulation of its inputs.
	StateDiffers Cause = iota
	// InputsDiffer is two recordings that disagree on what was pressed.
	InputsDiffer
	// StartsDiffer is two recordings that each follow from their own starting
	// states, which disagree.
	StartsDiffer
	// OtherSideDiffers is a desync that was noticed in play, but that happened
	// on a machine whose recording was not given.
	OtherSideDiffers
	// RepairDiffers is a recording that agreed with the fresh simulation until a repair
	// gave it a state that does not. The fault is with whoever supplied that state.
	RepairDiffers
)

// Divergence is one place where a match went wrong.
type Divergence struct {
	// Tick is the first whose state is wrong, or that differing inputs lead to.
	// For OtherSideDiffers it is the tick whose hashes differed in play.
	Tick  rollback.Tick
	Cause Cause
	// Wrong tells whether recordings a and b leave their fresh simulations.
	Wrong Sides

	// Fields are those that differ at FieldsTick. That is Tick, unless the
	// earliest full state in the file is a later one. If there is none, Fields is empty.
	Fields     []Field
	FieldsTick rollback.Tick
	// AgainstFresh is set if one value of each field is from a fresh simulation,
	// because no second recording has the tick or it is wrong in the same way.
	// That is b, unless only recording b is wrong.
	AgainstFresh bool
}

// First returns the earliest divergence that is in the recordings themselves.
// If there is none, every hash holds.
func (r Report) First() (Divergence, bool) {
	for _, d := range r.Divergences {
		if d.Cause != OtherSideDiffers {
			return d, true
		}
	}
	return Divergence{}, false
}

// AgreesWith tells of recordings a and b whether this build computes what that one's
// did, in a match where some state went wrong: it has the first divergence's tick, and
// never leaves the fresh simulation by itself. Only a wrong state tells builds apart.
func (r Report) AgreesWith() (agrees Sides) {
	first, diverged := r.First()
	if !diverged || first.Cause == InputsDiffer || first.Cause == StartsDiffer {
		return agrees
	}
	for i, recording := range r.Recordings {
		ownFault := func(d Divergence) bool { return d.Cause == StateDiffers && d.Wrong[i] }
		agrees[i] = recording.First < first.Tick && first.Tick <= recording.Last && !slices.ContainsFunc(r.Divergences, ownFault)
	}
	return agrees
}

// Sides says of recordings a and b whether something holds.
type Sides [2]bool

// labels are what the recordings are called.
var labels = [2]string{"a", "b"}

// Labels returns "a", "b", both or neither. It is never nil.
func (s Sides) Labels() []string {
	chosen := []string{}
	for i, label := range labels {
		if s[i] {
			chosen = append(chosen, label)
		}
	}
	return chosen
}
