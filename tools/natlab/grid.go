//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
)

const gridGroup = "grid/"

var gridKinds = []nat{fullCone, addressRestricted, portRestricted, symmetric}

func gridName(host, guest nat) string { return gridGroup + host.name + "/" + guest.name }

// grid is a match through a relay for every pair of NATs.
func grid() (scenarios []scenario) {
	for _, host := range gridKinds {
		for _, guest := range gridKinds {
			scenarios = append(scenarios, scenario{name: gridName(host, guest), run: pair(host, guest)})
		}
	}
	return scenarios
}

// pair wants a direct path exactly where one can be punched. Finding one
// elsewhere would mean that the lab's NATs leak.
func pair(host, guest nat) func(*world) string {
	path := direct
	if blind := []nat{portRestricted, symmetric}; host == symmetric && slices.Contains(blind, guest) || guest == symmetric && slices.Contains(blind, host) {
		path = relayed
	}
	return func(w *world) string {
		relay, a, b := w.addRelay(), w.addHome(host).add("the host"), w.addHome(guest).add("the guest")
		return hostMatch(a, shortMatch, "--relay", relay).join(b).finish(path)
	}
}

// printGrid prints nothing if no pair was run.
func printGrid(outcomes map[string]outcome) {
	rows, ran := [][]string{{`host \ guest`}}, false
	for _, host := range gridKinds {
		rows[0] = append(rows[0], host.name)
		row := []string{host.name}
		for _, guest := range gridKinds {
			o, found := outcomes[gridName(host, guest)]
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
			fmt.Fprintf(&line, "%-20s", cell)
		}
		fmt.Println(strings.TrimSpace(line.String()))
	}
	fmt.Println()
}
