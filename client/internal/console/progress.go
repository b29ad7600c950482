package console

import (
	"fmt"
	"os"

	"golang.org/x/term"
)

// Progress shows how far a long job has got, on one line of a terminal. Anywhere
// else it shows nothing, so that logs stay clean.
type Progress struct {
	out     *os.File // nil if it is no terminal
	job     string
	percent int // last shown, or -1
}

// NewProgress returns a Progress that has shown nothing yet.
func NewProgress(out *os.File, job string) *Progress {
	if !term.IsTerminal(int(out.Fd())) {
		out = nil
	}
	return &Progress{out: out, job: job, percent: -1}
}

// Show takes the fraction that is done.
func (p *Progress) Show(done float64) {
	if percent := int(100 * done); p.out != nil && percent != p.percent {
		p.percent = percent
		_, _ = fmt.Fprintf(p.out, "\r%s %3d%%", p.job, percent) // a lost update is no loss
	}
}

// Clear empties the line.
func (p *Progress) Clear() {
	if p.percent >= 0 {
		p.percent = -1
		_, _ = fmt.Fprintf(p.out, "\r%*s\r", len(p.job+" 100%"), "")
	}
}
