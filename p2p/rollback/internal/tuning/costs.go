package tuning

import (
	"slices"
	"time"
)

// Costs keeps the time that each of the last 256 rollbacks took.
type Costs struct {
	recent [256]time.Duration
	count  int
}

// Add notes one more.
func (c *Costs) Add(cost time.Duration) {
	c.recent[c.count%len(c.recent)] = cost
	c.count++
}

// Summary returns their mean and 99th percentile.
func (c *Costs) Summary() (mean, p99 time.Duration) {
	recent := c.recent
	costs := recent[:min(c.count, len(recent))]
	if len(costs) == 0 {
		return 0, 0
	}
	slices.Sort(costs)
	for _, cost := range costs {
		mean += cost
	}
	return mean / time.Duration(len(costs)), costs[len(costs)*99/100]
}
