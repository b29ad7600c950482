//go:build linux

// Natlab plays the real programs through real Linux NATs, which it builds from
// network namespaces and nftables. `make natlab` runs it. Each match must
// end with both players on one hash and the expected path. The groups of scenarios are:
//
//	grid, code-grid              the 16 pairs of routers, with a relay and by internet code
//	relay-link-grid, link-grid   the same for a guest in a browser
//	code      the DHT and the mailbox, crashes and new addresses, and each way in which a code fails
//	invite    long invites, reply codes and forwarded ports
//	link      browsers as guests and hosts, Firefox, and the library's example
//	web       blocked UDP, and proxies
//	network   sign-in pages, dead name servers, block lists and NAT64
//	path      a direct path that is cut, moves, is narrow, or is over IPv6
//	relay     one with several addresses or a new one, STUN, and ACME
//	mapping   UPnP and NAT-PMP
//	lan       finding a host by broadcast, and through firewalls
//	doctor    what it says of each network
//
// It must never touch the machine's own network or outlive its run, so it first
// moves into namespaces of its own: see isolate.go.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// maxParallel bounds the scenarios under way. They mostly wait for real time to
// pass, so two cores carry this many.
const maxParallel = 8

// scenario is one experiment, in a world of its own.
type scenario struct {
	name string
	// needs names the outside programs that it runs, as run.sh knows them.
	needs []string
	// byChance says that it rests on port probing, which misses once in a few hundred tries. It gets a second.
	byChance bool
	// run returns what it saw, or calls failf.
	run func(w *world) string
}

// outcome is how a scenario went. Its text is what was seen, or why it failed.
type outcome struct {
	passed bool
	text   string
}

func main() {
	listNeeds := flag.Bool("needs", false, "only list the outside programs that the scenarios need")
	repeats := flag.Int("repeat", 1, "run each scenario so many times, with no second tries")
	flag.Parse()
	chosen, err := choose(slices.Concat(
		grid(), pathScenarios(), relayScenarios(), inviteScenarios(), mappingScenarios(), lanScenarios(),
		codeScenarios(), webScenarios(), networkScenarios(), linkScenarios(), doctorScenarios(),
	), flag.Args())
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, "natlab:", err)
		os.Exit(2)
	case *listNeeds:
		var needs []string
		for _, s := range chosen {
			needs = append(needs, s.needs...)
		}
		slices.Sort(needs)
		fmt.Println(strings.Join(slices.Compact(needs), " "))
	default:
		chosen = repeated(chosen, *repeats)
		os.Exit(isolated(func() bool { return report(chosen, runAll(chosen)) }))
	}
}

// choose returns the scenarios with these names, or in these groups. A group is
// what comes before a slash.
func choose(all []scenario, names []string) ([]scenario, error) {
	matches := func(s scenario, name string) bool { return strings.HasPrefix(s.name+"/", name+"/") }
	for _, name := range names {
		if !slices.ContainsFunc(all, func(s scenario) bool { return matches(s, name) }) {
			var groups []string
			for _, s := range all {
				group, _, _ := strings.Cut(s.name, "/")
				groups = append(groups, group)
			}
			return nil, fmt.Errorf("no scenario is called %q; the groups are %s", name, strings.Join(slices.Compact(groups), ", "))
		}
	}
	return slices.DeleteFunc(all, func(s scenario) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return matches(s, name) })
	}), nil
}

func repeated(scenarios []scenario, times int) (all []scenario) {
	if times <= 1 {
		return scenarios
	}
	for _, s := range scenarios {
		for n := range times {
			all = append(all, scenario{name: fmt.Sprintf("%d: %s", n+1, s.name), needs: s.needs, run: s.run})
		}
	}
	return all
}

func runAll(scenarios []scenario) map[string]outcome {
	var (
		began   = time.Now()
		results = make([]outcome, len(scenarios))
		slots   = make(chan struct{}, maxParallel)
		running sync.WaitGroup
	)
	fmt.Printf("Running %d scenarios, %d at a time, in real time.\n", len(scenarios), maxParallel)
	for i, s := range scenarios {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			if results[i] = s.try(i); s.byChance && !results[i].passed {
				results[i] = s.try(len(scenarios) + i)
				results[i].text += " (second try)"
			}
		})
	}
	running.Wait()
	fmt.Printf("That took %.0f s.\n\n", time.Since(began).Seconds())
	outcomes := map[string]outcome{}
	for i, s := range scenarios {
		outcomes[s.name] = results[i]
	}
	return outcomes
}

// try runs s in a new world, on a goroutine that failf may end.
func (s scenario) try(id int) outcome {
	if slices.Contains(s.needs, "page") {
		oneBrowserScenario.Lock()
		defer oneBrowserScenario.Unlock()
	}
	w := newWorld(id)
	var running sync.WaitGroup
	running.Go(func() {
		defer w.stop()
		w.outcome = outcome{passed: true, text: s.run(w)}
	})
	running.Wait()
	return w.outcome
}

// report prints the outcomes, and returns whether all passed.
func report(scenarios []scenario, outcomes map[string]outcome) bool {
	printGrid(gridGroup, outcomes)
	printGrid(codeGridGroup, outcomes)
	printGrid(linkGridGroup, outcomes)
	printGrid(relayLinkGridGroup, outcomes)
	failed := 0
	for _, s := range scenarios {
		switch o := outcomes[s.name]; {
		case !o.passed:
			failed++
			fmt.Printf("FAIL  %-24s %s\n", s.name, o.text)
		case !strings.Contains(s.name, gridGroup):
			fmt.Printf("ok    %-24s %s\n", s.name, o.text)
		}
	}
	fmt.Printf("%d passed, %d failed\n", len(scenarios)-failed, failed)
	return failed == 0
}
