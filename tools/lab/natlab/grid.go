//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
)

const gridGroup = "grid/"

var gridKinds = []nat{fullCone, addressRestricted, portRestricted, symmetric}

func gridName(group string, host, guest nat) string { return group + host.name + "/" + guest.name }

// grid is a match through a relay for every pair of NATs.
func grid() (scenarios []scenario) {
	for _, host := range gridKinds {
		for _, guest := range gridKinds {
			scenarios = append(scenarios, scenario{name: gridName(gridGroup, host, guest), byChance: needsProbing(host, guest), run: pair(host, guest)})
		}
	}
	return scenarios
}

func needsProbing(host, guest nat) bool {
	pair := []nat{host, guest}
	return slices.Contains(pair, symmetric) && slices.Contains(pair, portRestricted)
}

// pair wants a direct path exactly where one can be punched. Finding one
// elsewhere would mean that the lab's NATs leak.
func pair(host, guest nat) func(*world) string {
	path, ticks := direct, shortMatch
	if host == symmetric && guest == symmetric {
		path = relayed
	}
	if needsProbing(host, guest) {
		ticks = probingMatch
	}
	return func(w *world) string {
		relay, a, b := w.addRelay(), w.addHome(host).add("the host"), w.addHome(guest).add("the guest")
		return hostMatch(a, ticks, "--relay", relay).join(b).finish(path)
	}
}

// printGrid prints nothing if no pair was run.
func printGrid(group string, outcomes map[string]outcome) {
	rows, ran := [][]string{{group + `host\guest`}}, false
	for _, host := range gridKinds {
		rows[0] = append(rows[0], host.name)
		row := []string{host.name}
		for _, guest := range gridKinds {
			o, found := outcomes[gridName(group, host, guest)]
			switch ran = ran || found; {
			case !found:
				o.text = "-"
			case !o.passed:
				o.text = "FAIL"
			}
			row = append(row, o.text)
		}
		rows = append(rows, row)
	}
	if !ran {
		return
	}
	for _, row := range rows {
		var line strings.Builder
		for _, cell := range row {
			fmt.Fprintf(&line, "%-28s", cell)
		}
		fmt.Println(strings.TrimSpace(line.String()))
	}
	fmt.Println()
}
