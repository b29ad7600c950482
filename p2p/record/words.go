package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// maxFieldLines keeps a divergence that has spread from burying the rest.
const maxFieldLines = 50

// String returns the report for people to read. The last line is the verdict.
func (r Report) String() string {
	var lines []string
	for i, recording := range r.Recordings {
		label := labels[i]
		if recording.Name != "" {
			label += ": " + recording.Name
		}
		lines = append(lines, fmt.Sprintf("%s: %s, %s, ticks %d to %d, %s",
			label, player(recording.Header), r.Played, recording.First, recording.Last, ending(recording)))
		lines = append(lines, repairLines(recording.Repairs)...)
	}
	lines = slices.Concat(lines, r.divergenceLines(), r.conclusion())
	for i, line := range lines {
		lines[i] = plain.Line(line)
	}
	return strings.Join(lines, "\n")
}

func player(h Header) string {
	who := fmt.Sprintf("player %d", h.Player+1)
	if name := h.Names[h.Player]; name != "" {
		who += " " + plain.Quote(name)
	}
	return who
}

func ending(r Recording) string {
	switch {
	case r.Reason == ReasonFinished:
		return "finished"
	case r.Truncated:
		return "then cut short; the part before is intact"
	}
	return "unfinished: ended " + plain.Quote(r.Reason)
}

// repairLines tell what that side was told in play, which need not be true.
func repairLines(repairs []Repair) []string {
	if len(repairs) == 0 {
		return nil
	}
	first := repairs[0]
	how := "by a player's fresh simulation, which found " + parties(first.Wrong) + " wrong"
	switch {
	case first.Unvouched:
		how = "on the other player's word alone"
	case first.Source == p2p.FromRelay:
		how = "by the relay, which found " + parties(first.Wrong) + " wrong"
	}
	lines := []string{fmt.Sprintf("   resynced to tick %d %s", first.Tick, how)}
	var later []string
	for _, repair := range repairs[1:] {
		later = append(later, fmt.Sprint(repair.Tick))
	}
	return append(lines, again(later)...)
}

func parties(wrong []p2p.Party) string {
	var names []string
	for _, party := range wrong {
		names = append(names, [...]string{"the relay", "player 1", "player 2"}[party])
	}
	if len(names) == 0 {
		return "nobody"
	}
	return strings.Join(names, " and ")
}

func again(ticks []string) []string {
	if len(ticks) == 0 {
		return nil
	}
	return []string{"   and again at tick " + strings.Join(ticks, ", ")}
}

// divergenceLines tell in full of the first divergence of each cause and side. Builds
// that differ part again after every repair, so of the rest they give only the ticks.
func (r Report) divergenceLines() (lines []string) {
	for i, d := range r.Divergences {
		alike := func(other Divergence) bool { return other.Cause == d.Cause && other.Wrong == d.Wrong }
		if slices.ContainsFunc(r.Divergences[:i], alike) {
			continue
		}
		var later []string
		for _, other := range r.Divergences[i+1:] {
			if alike(other) {
				later = append(later, fmt.Sprint(other.Tick))
			}
		}
		lines = slices.Concat(lines, r.describe(d), again(later))
	}
	return lines
}

func (r Report) describe(d Divergence) (lines []string) {
	switch first, _ := r.First(); {
	case d.Cause == OtherSideDiffers:
		return []string{fmt.Sprintf("tick %d: a desync was noticed in play, but what is recorded here agrees with a fresh "+
			"simulation; the recording of whoever was wrong names the field", d.Tick)}
	case d.Cause == RepairDiffers && first.Cause != d.Cause: // its fields are only those of the fault that it took over
		return []string{fmt.Sprintf("tick %d: %s was right until a repair gave it a wrong state", d.Tick, inWords(d.Wrong))}
	case len(d.Fields) == 0:
		return []string{fmt.Sprintf("tick %d: the hash differs, and no full state was recorded after it  (%s)", d.Tick, blame(d))}
	case d.FieldsTick != d.Tick:
		lines = []string{fmt.Sprintf("tick %d: the hash differs; the first full state after it follows", d.Tick)}
	}
	for _, f := range d.Fields[:min(len(d.Fields), maxFieldLines)] {
		lines = append(lines, fmt.Sprintf("tick %d: %s  a=%s  b=%s  (%s)", d.FieldsTick, f.Name, f.A, f.B, blame(d)))
	}
	if more := len(d.Fields) - maxFieldLines; more > 0 {
		lines = append(lines, fmt.Sprintf("   and %d more fields", more))
	}
	return lines
}

func blame(d Divergence) string {
	both, fresh := d.Wrong[0] && d.Wrong[1], "b"
	if !d.Wrong[0] {
		fresh = "a"
	}
	switch {
	case d.Cause == InputsDiffer:
		return "inputs differ"
	case d.Cause == StartsDiffer:
		return "the files start from states that disagree"
	case d.Cause == RepairDiffers:
		return fmt.Sprintf("%s here is a fresh simulation; %s took a wrong state in a repair", fresh, inWords(d.Wrong))
	case d.AgainstFresh && both:
		return "both files are wrong; b here is a fresh simulation"
	case d.AgainstFresh:
		return fmt.Sprintf("%s is a fresh simulation; %s is wrong", fresh, inWords(d.Wrong))
	case both:
		return "inputs equal; both are wrong"
	}
	return "inputs equal; " + inWords(d.Wrong) + " is wrong"
}

func inWords(which Sides) string { return strings.Join(which.Labels(), " and ") }

func (r Report) conclusion() (lines []string) {
	first, diverged := r.First()
	if !diverged {
		text := fmt.Sprintf("same: every hash holds up to tick %d, hash %016x", r.Last, r.Hash)
		if rs := r.Recordings; len(rs) == 2 && max(rs[0].First, rs[1].First) > min(rs[0].Last, rs[1].Last) {
			text += " (the files have no tick in common, so each was checked alone)"
		}
		return []string{text}
	}
	for i, agrees := range r.AgreesWith() {
		if agrees {
			header := r.Recordings[i].Header
			lines = append(lines, fmt.Sprintf("this build agrees with %s's: that of %s, version %s", labels[i], player(header), plain.Quote(header.Program)))
		}
	}
	return append(lines, fmt.Sprintf("diverged: first at tick %d of %d", first.Tick, r.Last))
}
