// Bench measures the netcode against its targets, and prints the figures beside
// those of other rollback libraries. docs/performance.md gives the method.
// Run it from the top of the repository. It exits with 1 if a target is missed.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/backtrack-game/backtrack/tools/internal/traces"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

func main() {
	seeds := flag.Int("seeds", 40, "how many simulated matches make each figure")
	quick := flag.Bool("quick", false, "skip the rows that take real time: the CPU benchmarks and real UDP")
	onlyLines := flag.Bool("lines", false, "measure only the uneven lines, and any traces")
	var recorded []part
	flag.Func("trace", "also play the link recorded in `STEM`.up and STEM.down, which may end in .gz; may be repeated", func(stem string) error {
		link, err := traces.Read(stem)
		recorded = append(recorded, func(seeds int) ([]measure.Row, error) { return traceRows(link, seeds) })
		return err
	})
	flag.Parse()
	parts := append([]part{lineRows}, recorded...)
	if !*onlyLines {
		parts = slices.Concat([]part{steadyRows, aimRows}, parts, []part{pathRows, webSocketRows, meetingRows, internetRows, repairRows, blackoutRows, allocationRows, largeRows})
	}
	if !*onlyLines && !*quick {
		parts = append(parts, largeCostRows, cpuRows, udpRows)
	}
	if err := run(parts, max(*seeds, 1)); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// part measures some of the rows.
type part func(seeds int) ([]measure.Row, error)

func run(parts []part, seeds int) error {
	var rows []measure.Row
	for _, part := range parts {
		more, err := part(seeds)
		if err != nil {
			return err
		}
		rows = append(rows, more...)
	}
	fmt.Printf("Random bots, input delay 2, %d seeds. OTHERS are GGPO, GGRS, GekkoNet and Ikemen's Go GGPO, none encrypted.\n\n", seeds)
	return measure.Print(os.Stdout, rows)
}
