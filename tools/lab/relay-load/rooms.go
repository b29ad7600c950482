//go:build linux

package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/tools/lab/internal/measure"
)

const (
	// measureFor is how long each load is measured once it is steady.
	measureFor = 10 * time.Second
	// linearSlack is how much more a match may cost among ten times as many.
	linearSlack = 1.25
)

// cost is what one match takes of the relay.
type cost struct {
	bytes float64
	cores float64
}

func roomRows() (rows []measure.Row, err error) {
	var costs []cost
	for _, matches := range []int{200, 2000} {
		var before, after reading
		var c cost
		err := withServer(stockRelay, func(s *server) error {
			_, err := withCrowd(s, matches, func(*crowd) {
				before = s.read()
				time.Sleep(measureFor)
				after = s.read()
			})
			c = cost{float64(after.Heap-s.idle.Heap) / float64(matches), float64(after.CPU-before.CPU) / float64(measureFor) / float64(matches)}
			return err
		})
		if err != nil {
			return nil, err
		}
		costs = append(costs, c)
		name := fmt.Sprintf("%d refereed matches: ", matches)
		pace := float64(after.Ticks-before.Ticks) / float64(matches) / measureFor.Seconds()
		traffic := float64(after.BytesIn+after.BytesOut-before.BytesIn-before.BytesOut) / float64(matches) / measureFor.Seconds()
		rows = append(rows,
			measure.Row{Measure: name + "wrong referee hashes", Ours: fmt.Sprintf("%d in %d ticks", after.Strays, after.Ticks), Target: "0", Missed: after.Strays > 0},
			measure.Row{Measure: name + "ticks a second in each", Ours: fmt.Sprintf("%.1f", pace), Target: "keeps up", Missed: pace < 0.95*rollback.TickRate},
			measure.Row{Measure: name + "heap per room", Ours: fmt.Sprintf("%.1f KiB", c.bytes/1024), Target: "at most 64 KiB", Missed: c.bytes > 64<<10},
			measure.Row{Measure: name + "share of one core", Ours: fmt.Sprintf("%.1f%%", 100*c.cores*float64(matches))},
			measure.Row{Measure: name + "payload bytes/s per room, both ways", Ours: fmt.Sprintf("%.0f", traffic)},
		)
	}
	cpu, memory := costs[1].cores/costs[0].cores, costs[1].bytes/costs[0].bytes
	return append(rows, measure.Row{
		Measure: "cost per match at 2000 over that at 200", Ours: fmt.Sprintf("time %.2f, memory %.2f", cpu, memory),
		Target: fmt.Sprintf("at most %.2f", linearSlack), Missed: max(cpu, memory) > linearSlack,
	}), nil
}

// delayRows loads a relay with forwarded matches, first by UDP and then by WebSocket.
func delayRows() ([]measure.Row, error) {
	byUDP, udpErr := forwardedRows("by UDP", stockRelay)
	byWebSocket, webErr := forwardedRows("by WebSocket", webRelay)
	return append(byUDP, byWebSocket...), errors.Join(udpErr, webErr)
}

func forwardedRows(way string, kind serverKind) (rows []measure.Row, err error) {
	const (
		matches = 300
		// A load that cannot send this share of a match's datagrams proves nothing.
		leastPace = 0.95
	)
	err = withServer(kind, func(s *server) error {
		var before, after reading
		c, err := withCrowd(s, matches, func(c *crowd) {
			before = s.read()
			c.forwardWhile(func() { time.Sleep(measureFor) })
			after = s.read()
		})
		sent, delays := c.forwarded()
		if err != nil || len(delays) == 0 {
			return errors.Join(err, fmt.Errorf("nothing was forwarded %s", way))
		}
		name := fmt.Sprintf("%d matches forwarded %s: ", matches, way)
		pace := float64(sent) / (2 * matches * rollback.TickRate * measureFor.Seconds())
		core := float64(after.CPU-before.CPU) / float64(measureFor)
		memory := float64(after.Heap+after.Stacks-s.idle.Heap-s.idle.Stacks) / (2 * matches)
		rows = []measure.Row{
			{Measure: name + "added delay, median and p99", Ours: fmt.Sprintf("%v, %v",
				measure.Percentile(delays, 50).Round(10*time.Microsecond), measure.Percentile(delays, 99).Round(10*time.Microsecond))},
			{Measure: name + "datagrams lost", Ours: fmt.Sprintf("%d of %d", sent-len(delays), sent), Target: "under 0.1%", Missed: 1000*(sent-len(delays)) >= sent},
			{Measure: name + "sent, of one for each tick", Ours: fmt.Sprintf("%.0f%%", 100*pace), Target: "at least 95%", Missed: pace < leastPace},
			{Measure: name + "share of one core", Ours: fmt.Sprintf("%.1f%%", 100*core), Target: "under 100%", Missed: core >= 1},
			{Measure: name + "heap and stacks per client", Ours: fmt.Sprintf("%.1f KiB", memory/1024), Target: "under 128 KiB", Missed: memory >= 128<<10},
		}
		return nil
	})
	return rows, err
}
