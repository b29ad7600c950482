// Bench measures the netcode against its targets, and prints the figures beside
// those of other rollback libraries. docs/performance.md gives the method.
// Run it from the top of the repository. It exits with 1 if a target is missed.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/backtrack-game/backtrack/tools/internal/duel"
)

func main() {
	seeds := flag.Int("seeds", 40, "how many simulated matches make each figure")
	quick := flag.Bool("quick", false, "skip the rows that take real time: the CPU benchmarks and real UDP")
	flag.Parse()
	if err := run(max(*seeds, 1), *quick); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(seeds int, quick bool) error {
	parts := []func(seeds int) ([]duel.Row, error){steadyRows, meetingRows, internetRows, repairRows, blackoutRows, allocationRows, largeRows}
	if !quick {
		parts = append(parts, largeCostRows, cpuRows, udpRows)
	}
	var rows []duel.Row
	for _, part := range parts {
		more, err := part(seeds)
		if err != nil {
			return err
		}
		rows = append(rows, more...)
	}
	fmt.Printf("Random bots, input delay 2, %d seeds. OTHERS are GGPO, GGRS, GekkoNet and Ikemen's Go GGPO, none encrypted.\n\n", seeds)
	return duel.Print(os.Stdout, rows)
}
