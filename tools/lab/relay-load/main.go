//go:build linux

// Relay-load measures a relay under bounded loads on loopback, with real
// handshakes and real inputs. The relay runs as a second process, held to one
// core, so that its time and memory are its own. docs/performance.md gives the
// method. It exits with 1 if a target is missed.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

func main() {
	role := flag.String("serve", "", "run as the measured process; the load starts this itself")
	only := flag.String("only", "rooms,forwarding,delay,flood", "the loads to run")
	flag.Parse()
	var err error
	if *role != "" {
		err = serve(serverKind(*role))
	} else {
		err = measureAll(strings.Split(*only, ","))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "relay-load:", err)
		os.Exit(1)
	}
}

func measureAll(names []string) error {
	loads := map[string]func() ([]measure.Row, error){"rooms": roomRows, "forwarding": forwardingRows, "delay": delayRows, "flood": floodRows}
	if i := slices.IndexFunc(names, func(name string) bool { return loads[name] == nil }); i >= 0 {
		return fmt.Errorf("there is no load %q", names[i])
	}
	var rows []measure.Row
	for _, name := range names {
		fmt.Fprintln(os.Stderr, "running:", name)
		more, err := loads[name]()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		rows = append(rows, more...)
	}
	return measure.Print(os.Stdout, rows)
}
