package check

import (
	"fmt"
	"io"
	"strings"

	"github.com/backtrack-game/backtrack/internal/plain"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// WriteText writes the result for people to read. The last line is the verdict.
func (r Result) WriteText(w io.Writer) error {
	var lines []string
	for i, recording := range r.Recordings {
		lines = append(lines, recording.lines(label(i), r.Rules.Name())...)
	}
	for _, d := range r.Divergences {
		lines = append(lines, d.lines()...)
	}
	return plain.WriteLines(w, append(lines, r.conclusion())...)
}

func (r Result) conclusion() string {
	switch first, diverged := r.first(); {
	case r.Verdict == Unreadable:
		return fmt.Sprintf("unreadable: %v", r.Err)
	case diverged:
		return fmt.Sprintf("diverged: first at tick %d of %d", first.Tick, r.Ticks)
	}
	text := fmt.Sprintf("same: every hash holds up to tick %d, hash %016x", r.Ticks, r.Hash)
	if rs := r.Recordings; len(rs) == 2 && max(rs[0].First, rs[1].First) > min(rs[0].Last, rs[1].Last) {
		text += " (the files have no tick in common, so each was checked alone)"
	}
	return text
}

func (r *Recording) lines(label, mode string) []string {
	who := fmt.Sprintf("player %d", r.Header.Seat+1)
	if name := r.Header.Names[r.Header.Seat]; name != "" {
		who += " " + plain.Quote(name)
	}
	ending := "unfinished: ended " + plain.Quote(r.Reason)
	if r.finished() {
		ending = "finished"
	} else if r.Truncated {
		ending = "then cut short; the part before is intact"
	}
	lines := []string{fmt.Sprintf("%s: %s: %s, %s, ticks %d to %d, %s", label, r.Name, who, mode, r.First, r.Last, ending)}
	for _, repair := range r.Repairs {
		lines = append(lines, fmt.Sprintf("   resynced to tick %d by %v, which found %v wrong", repair.Tick, repairers[repair.Source], repair.Wrong))
	}
	return lines
}

func (d *Divergence) lines() []string {
	if d.Cause == OtherSideDiffers {
		return []string{fmt.Sprintf("tick %d: a desync was noticed in play, but what is recorded here agrees with a fresh "+
			"simulation; the recording of whoever was wrong names the field", d.Tick)}
	}
	var lines []string
	if len(d.Fields) == 0 {
		lines = append(lines, fmt.Sprintf("tick %d: the hash differs, and no full state was recorded after it  (%s)", d.Tick, d.blame()))
	} else if d.FieldsTick != d.Tick {
		lines = append(lines, fmt.Sprintf("tick %d: the hash differs; the first full state after it follows", d.Tick))
	}
	for _, f := range d.Fields {
		lines = append(lines, fmt.Sprintf("tick %d: %s  a=%s  b=%s  (%s)", d.FieldsTick, f.Name, f.A, f.B, d.blame()))
	}
	return lines
}

func (d *Divergence) blame() string {
	both := d.Wrong[0] && d.Wrong[1]
	switch {
	case d.Cause == InputsDiffer:
		return "inputs differ"
	case d.Cause == StartsDiffer:
		return "the files start from states that disagree"
	case d.AgainstFresh && both:
		return "both files are wrong; b here is a fresh simulation"
	case d.AgainstFresh && d.Wrong[1]:
		return "a is a fresh simulation; b is wrong"
	case d.AgainstFresh:
		return "b is a fresh simulation; a is wrong"
	case both:
		return "inputs equal; both are wrong"
	}
	return "inputs equal; " + strings.Join(d.culprits(), "") + " is wrong"
}

var repairers = map[replay.Source]string{replay.FromRelay: "the relay", replay.FromHost: "a player's fresh simulation"}
