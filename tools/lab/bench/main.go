// Bench measures the netcode against its targets, and prints the figures beside
// those of other rollback libraries. docs/performance.md gives the method.
// Run it from the top of the repository. It exits with 1 if a target is missed.
// Arguments choose parts by name, such as lines or join.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/internal/traces"
	"github.com/backtrack-game/backtrack/tools/lab/internal/bots"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

// method is how the simulated matches are played.
type method struct {
	seeds     int
	frameRate int // zero for a seat that is woken at its deadlines
}

func (m method) online(seed uint64, profile netsim.Profile) bots.Setup {
	setup := bots.Online(seed, profile)
	setup.FrameRate = m.frameRate
	return setup
}

// part measures some of the rows. One that takes real time has a method of its own.
type part struct {
	name     string
	rows     func(method) ([]measure.Row, error)
	realTime bool
}

var parts = []part{
	{name: "steady", rows: steadyRows}, {name: "sticks", rows: stickRows}, {name: "lines", rows: lineRows},
	{name: "paths", rows: pathRows}, {name: "websocket", rows: webSocketRows}, {name: "join", rows: joinRows},
	{name: "internet", rows: internetRows}, {name: "repair", rows: repairRows}, {name: "blackout", rows: blackoutRows},
	{name: "allocations", rows: allocationRows}, {name: "large", rows: largeRows},
	{"cpu", largeCostRows, true}, {"cpu", cpuRows, true}, {"udp", udpRows, true},
}

func main() {
	seeds := flag.Int("seeds", 40, "how many simulated matches make each figure")
	quick := flag.Bool("quick", false, "skip the rows that take real time: the CPU benchmarks and real UDP")
	flag.Func("trace", "also play the link recorded in `STEM`.up and STEM.down, which may end in .gz; may be repeated", func(stem string) error {
		link, err := traces.Read(stem)
		parts = append(parts, part{name: "traces", rows: func(m method) ([]measure.Row, error) { return traceRows(m, link) }})
		return err
	})
	flag.Parse()
	chosen, err := choose(flag.Args(), *quick)
	if err == nil {
		err = run(chosen, max(*seeds, 1))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// choose returns the parts with these names, or with none all.
func choose(names []string, quick bool) (chosen []part, err error) {
	var known []string
	for _, p := range parts {
		known = append(known, p.name)
		if tooSlow := quick && p.realTime; slices.Contains(names, p.name) || len(names) == 0 && !tooSlow {
			chosen = append(chosen, p)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no part is called %q; they are %v", name, slices.Compact(known))
		}
	}
	return chosen, nil
}

// run measures each part as Host and Join play, and then as Conn.Update does.
func run(parts []part, seeds int) error {
	var rows []measure.Row
	for _, m := range []method{{seeds: seeds}, {seeds: seeds, frameRate: rollback.TickRate}} {
		byFrames := m.frameRate > 0
		for _, p := range parts {
			if byFrames && p.realTime {
				continue
			}
			more, err := p.rows(m)
			if err != nil {
				return err
			}
			for _, row := range more {
				if byFrames {
					row.Measure, row.Others = "by frames, "+row.Measure, ""
				}
				rows = append(rows, row)
			}
		}
	}
	fmt.Printf("Random bots, input delay 2, %d seeds. OTHERS are GGPO, GGRS, GekkoNet and Ikemen's Go GGPO, none encrypted.\n\n", seeds)
	return measure.Print(os.Stdout, rows)
}
