package check

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/sim/replay"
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
	Err     error // why it is Unreadable: wraps an error of package replay or record, or ErrDifferentMatches

	Rules     model.Rules // of the match
	Ticks     int32       // the last tick that was checked
	Hash      uint64      // of the fresh simulation at that tick
	Truncated bool        // a recording stops before its match did

	Recordings  []Recording  // a, and b if there are two
	Divergences []Divergence // in order of tick
}

// Recording describes one file that was checked.
type Recording struct {
	Name        string
	Header      replay.Header
	First, Last int32 // ticks
	Truncated   bool
	Reason      string // why the match ended
	Repairs     []Repair
}

func (r Recording) finished() bool { return r.Reason == record.ReasonFinished }

// Repair is a resync that happened in play.
type Repair struct {
	Tick   int32 // of the referee's snapshot
	Source replay.Source
	Wrong  replay.Parties // in the referee's view
}

func unreadable(err error) Result { return Result{Verdict: Unreadable, Err: err} }

func newResult(report record.Report, sources []Source) Result {
	r := Result{Verdict: Same, Ticks: int32(report.Last), Hash: report.Hash}
	if _, diverged := report.First(); diverged {
		r.Verdict = Diverged
	}
	for _, d := range report.Divergences {
		r.Divergences = append(r.Divergences, divergenceOf(d))
	}
	for i, file := range report.Recordings {
		recording := Recording{
			Name: sources[i].Name, Header: headerOf(file.Header),
			First: int32(file.First), Last: int32(file.Last), Truncated: file.Truncated, Reason: file.Reason,
		}
		for _, resync := range file.Repairs {
			recording.Repairs = append(recording.Repairs, repairOf(resync))
		}
		r.Recordings, r.Truncated = append(r.Recordings, recording), r.Truncated || file.Truncated
	}
	return r
}

// first returns the earliest divergence that is in the recordings themselves.
func (r Result) first() (Divergence, bool) {
	for _, d := range r.Divergences {
		if d.Cause != OtherSideDiffers {
			return d, true
		}
	}
	return Divergence{}, false
}

// MarshalJSON returns the object that `backtrack check --json` prints. It
// describes the first divergence.
func (r Result) MarshalJSON() ([]byte, error) {
	type divergence struct {
		FirstTick  int32    `json:"first_tick"`
		Fields     []Field  `json:"fields"`
		FieldsTick int32    `json:"fields_tick"`
		Cause      string   `json:"cause"`
		Wrong      []string `json:"wrong"`
	}
	object := struct {
		Verdict   Verdict `json:"verdict"`
		Ticks     int32   `json:"ticks"`
		Hash      string  `json:"hash"`
		Truncated bool    `json:"truncated"`
		Mode      string  `json:"mode,omitempty"`
		OneHit    bool    `json:"one_hit,omitempty"`
		Finished  bool    `json:"finished"`
		Message   string  `json:"message,omitempty"`
		*divergence
	}{Verdict: r.Verdict, Ticks: r.Ticks, Hash: fmt.Sprintf("%016x", r.Hash), Truncated: r.Truncated}
	object.Mode, object.OneHit = r.Rules.Mode, r.Rules.OneHit
	object.Finished = slices.ContainsFunc(r.Recordings, Recording.finished)
	if r.Err != nil {
		object.Message = r.Err.Error()
	}
	if d, ok := r.first(); ok {
		object.divergence = &divergence{d.Tick, append([]Field{}, d.Fields...), d.FieldsTick, d.Cause.String(), d.culprits()}
	}
	return json.Marshal(object)
}

func (c Cause) String() string {
	return [...]string{"state", "inputs", "start", "other_side", "unknown"}[min(c, OtherSideDiffers+1)]
}

// label is what a recording is called in reports.
func label(index int) string { return string(rune('a' + index)) }

func (d *Divergence) culprits() []string {
	labels := []string{}
	for i, wrong := range d.Wrong {
		if wrong {
			labels = append(labels, label(i))
		}
	}
	return labels
}
