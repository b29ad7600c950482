package measure

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Row is one measurement beside its target.
type Row struct {
	Measure, Ours, Others, Target string
	// Missed is set if Ours does not meet Target.
	Missed bool
}

// Print writes rows as a table, and returns an error if any missed its target.
func Print(w io.Writer, rows []Row) error {
	var text strings.Builder
	missed, others := 0, ""
	for _, row := range rows {
		verdict := ""
		switch {
		case row.Missed:
			verdict = "MISSED"
			missed++
		case row.Target != "":
			verdict = "ok"
		}
		if row.Others != "" {
			others = "OTHERS"
		}
		fmt.Fprintf(&text, "%s\t%s\t%s\t%s\t%s\n", row.Measure, row.Ours, row.Target, verdict, row.Others)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(table, "MEASURE\tBACKTRACK\tTARGET\t\t"+others+"\n"+text.String()); err != nil {
		return err
	}
	if err := table.Flush(); err != nil || missed == 0 {
		return err
	}
	return fmt.Errorf("%d of the targets were missed", missed)
}
