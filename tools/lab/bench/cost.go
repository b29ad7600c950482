package main

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

// allocationRows profiles every allocation of a whole match in steady play, and
// sorts them by the packages on their stacks.
func allocationRows(m method) ([]measure.Row, error) {
	table, err := meet(m.online(0, netsim.WiFi()))
	if err != nil {
		return nil, err
	}
	table.Net.Run(warmUp)
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	coreBefore, seatBefore := allocations()
	table.Net.Run(steadyPlay)
	core, seat := allocations()
	ticks := 2 * steadyPlay.Seconds() * rollback.TickRate
	return []measure.Row{
		{
			Measure: "wifi: allocations per tick in sim, rollback and link", Ours: fmt.Sprintf("%.3g", float64(core-coreBefore)/ticks),
			Target: "0", Missed: core > coreBefore, Others: "1, 61, 67, 136",
		},
		{Measure: "wifi: the same in a whole seat, reports included", Ours: fmt.Sprintf("%.2f", float64(seat-seatBefore)/ticks)},
	}, nil
}

// allocations counts those so far in the per-tick packages, and in all of a seat.
func allocations() (core, seat int64) {
	// The profile lags by up to two collections.
	runtime.GC()
	runtime.GC()
	runtime.GC()
	var records []runtime.MemProfileRecord
	n, whole := runtime.MemProfile(nil, true)
	for !whole {
		records = make([]runtime.MemProfileRecord, n+100)
		n, whole = runtime.MemProfile(records, true)
	}
	for _, record := range records[:n] {
		var stack strings.Builder
		for frames, more := runtime.CallersFrames(record.Stack()), true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			stack.WriteString(frame.Function + " ")
		}
		// The audit's own record of the match grows, and is no part of the netcode.
		if !strings.Contains(stack.String(), "/p2p.machine[") || strings.Contains(stack.String(), "p2ptest.(*journal") {
			continue
		}
		seat += record.AllocObjects
		if corePackages.MatchString(stack.String()) {
			core += record.AllocObjects
		}
	}
	return core, seat
}

var (
	corePackages  = regexp.MustCompile(`backtrack/(sim|sim/\w+|p2p/rollback|p2p/internal/transport/link)\.`)
	ratioLine     = regexp.MustCompile(`([\d.]+) x-classic`)
	benchmarkLine = regexp.MustCompile(`BenchmarkRollback8/(\w+)\S*\s+\d+\s+([\d.]+) ns/op\s+([\d.]+) x-yardstick`)
)

func cpuRows(method) (rows []measure.Row, err error) {
	output, err := exec.Command("go", "test", "./sim/classic", "-run", "^$", "-bench", "Rollback8").CombinedOutput()
	results := benchmarkLine.FindAllStringSubmatch(string(output), -1)
	if err != nil || len(results) == 0 {
		return nil, fmt.Errorf("the simulation's benchmark did not run:\n%s", output)
	}
	for _, result := range results {
		nanoseconds, timeErr := strconv.ParseFloat(result[2], 64)
		yardsticks, ratioErr := strconv.ParseFloat(result[3], 64)
		if err := errors.Join(timeErr, ratioErr); err != nil {
			return nil, err
		}
		rows = append(rows, measure.Row{
			Measure: "restore, 8 x (step, save, hash), " + result[1], Ours: fmt.Sprintf("%.2f yardsticks, %.2f µs", yardsticks, nanoseconds/1000),
			Target: "at most 1", Missed: yardsticks > 1, Others: "6.8 µs for a like game in C++",
		})
	}
	ratio, err := duelCostRow()
	return append(rows, ratio), err
}

func duelCostRow() (measure.Row, error) {
	output, err := exec.Command("go", "test", "./sim/duel", "-run", "^$", "-bench", "Rollback8").CombinedOutput()
	result := ratioLine.FindSubmatch(output)
	if err != nil || result == nil {
		return measure.Row{}, fmt.Errorf("the duel's benchmark did not run:\n%s", output)
	}
	ratio, err := strconv.ParseFloat(string(result[1]), 64)
	return measure.Row{
		Measure: "the same in the duel, over classic in one run", Ours: fmt.Sprintf("%.2f", ratio),
		Target: "at most 3", Missed: ratio > 3,
	}, err
}
