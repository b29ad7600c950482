package checker

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Verdict is the outcome of a check, by its name in JSON.
type Verdict string

// The verdicts.
const (
	// Same is a match in which every hash holds, as far as it was recorded.
	Same Verdict = "same"
	// Diverged is a recording that went wrong, even if it was repaired, or two that disagree.
	Diverged Verdict = "diverged"
	// Unreadable is input that says nothing either way.
	Unreadable Verdict = "unreadable"
)

// Result is what a check found.
type Result struct {
	Verdict Verdict
	Err     error // why it is Unreadable

	record.Report
	// Mode and OneHit, if set, say so in JSON, for a game that has such things.
	Mode   string
	OneHit bool
}

// exitStatus is 0 for Same, 1 for Diverged and 2 for Unreadable.
func (v Verdict) exitStatus() int { return slices.Index([]Verdict{Same, Diverged, Unreadable}, v) }

// WriteText writes the result for people to read. The last line is the verdict.
func (r Result) WriteText(w io.Writer) error {
	if r.Verdict == Unreadable {
		return plain.WriteLines(w, fmt.Sprintf("unreadable: %v", r.Err))
	}
	_, err := fmt.Fprintln(w, r.Report)
	return err
}

func finished(r record.Recording) bool { return r.Reason == record.ReasonFinished }

func truncated(r record.Recording) bool { return r.Truncated }

// causes are by their names in JSON.
var causes = map[record.Cause]string{
	record.StateDiffers: "state", record.InputsDiffer: "inputs", record.StartsDiffer: "start", record.RepairDiffers: "repair",
}

// MarshalJSON returns the object that --json prints. It
// describes the first divergence.
func (r Result) MarshalJSON() ([]byte, error) {
	type divergence struct {
		FirstTick  rollback.Tick  `json:"first_tick"`
		Fields     []record.Field `json:"fields"`
		FieldsTick rollback.Tick  `json:"fields_tick"`
		Cause      string         `json:"cause"`
		Wrong      []string       `json:"wrong"`
		AgreesWith []string       `json:"agrees_with"`
	}
	object := struct {
		Verdict   Verdict       `json:"verdict"`
		Ticks     rollback.Tick `json:"ticks"`
		Hash      string        `json:"hash"`
		Truncated bool          `json:"truncated"`
		Mode      string        `json:"mode,omitempty"`
		OneHit    bool          `json:"one_hit,omitempty"`
		Finished  *bool         `json:"finished,omitempty"`
		Message   string        `json:"message,omitempty"`
		*divergence
	}{
		Verdict: r.Verdict, Ticks: r.Last, Hash: fmt.Sprintf("%016x", r.Hash), Truncated: slices.ContainsFunc(r.Recordings, truncated),
		Mode: r.Mode, OneHit: r.OneHit,
	}
	if len(r.Recordings) > 0 {
		object.Finished = new(slices.ContainsFunc(r.Recordings, finished))
	}
	if r.Err != nil {
		object.Message = r.Err.Error()
	}
	if d, ok := r.First(); ok {
		if d.Cause == record.RepairDiffers { // which is no fault of the side that took it
			d.Wrong = record.Sides{}
		}
		object.divergence = &divergence{d.Tick, append([]record.Field{}, d.Fields...), d.FieldsTick, causes[d.Cause], d.Wrong.Labels(), r.AgreesWith().Labels()}
	}
	return json.Marshal(object)
}
