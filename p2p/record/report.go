package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Report is what [Verify] or [Compare] found.
type Report struct {
	// Last is the last tick that was checked, and Hash the fresh simulation's there.
	Last rollback.Tick
	Hash uint64
	// Recordings are a, and b if there are two.
	Recordings []Recording
	// Divergences are in order of tick. At most 100 of each recording's are listed.
	Divergences []Divergence
}

// Recording describes one that was checked.
type Recording struct {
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
	Wrong [2]bool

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
func (r Report) AgreesWith() (agrees [2]bool) {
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

// labels are what the recordings are called.
var labels = [2]string{"a", "b"}

// maxFieldLines keeps a divergence that has spread to a screenful.
const maxFieldLines = 20

// String returns the report for people to read. The last line is the verdict.
func (r Report) String() string {
	var text strings.Builder
	for i, recording := range r.Recordings {
		ending := fmt.Sprintf("ended %q", recording.Reason)
		if recording.Truncated {
			ending = "then cut short"
		}
		fmt.Fprintf(&text, "%s: player %d, ticks %d to %d, %s\n", labels[i], recording.Header.Player+1, recording.First, recording.Last, ending)
	}
	for _, d := range r.Divergences {
		fmt.Fprintf(&text, "tick %d: %s\n", d.Tick, d.blame())
		for _, f := range d.Fields[:min(len(d.Fields), maxFieldLines)] {
			fmt.Fprintf(&text, "  at tick %d, %s  a=%s  b=%s\n", d.FieldsTick, f.Name, f.A, f.B)
		}
		if more := len(d.Fields) - maxFieldLines; more > 0 {
			fmt.Fprintf(&text, "  and %d more\n", more)
		}
	}
	if first, diverged := r.First(); diverged {
		return text.String() + fmt.Sprintf("diverged: first at tick %d of %d", first.Tick, r.Last)
	}
	return text.String() + fmt.Sprintf("same: every hash holds up to tick %d, hash %016x", r.Last, r.Hash)
}

func (d *Divergence) blame() string {
	switch d.Cause {
	case InputsDiffer:
		return "the inputs differ"
	case StartsDiffer:
		return "the recordings start from states that disagree"
	case OtherSideDiffers:
		return "a desync was noticed in play; the recording of whoever was wrong names the field"
	}
	wrong, fresh := "a is wrong", "b"
	if d.Wrong[0] && d.Wrong[1] {
		wrong = "both are wrong"
	} else if d.Wrong[1] {
		wrong, fresh = "b is wrong", "a"
	}
	if d.Cause == RepairDiffers {
		wrong += ", by a repair and not by its own fault"
	}
	if d.AgainstFresh {
		return fmt.Sprintf("%s; %s here is a fresh simulation", wrong, fresh)
	}
	return wrong
}
