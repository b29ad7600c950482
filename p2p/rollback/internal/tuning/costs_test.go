package tuning

import (
	"testing"
	"time"
)

func TestCostsForgetAllButTheLast256(t *testing.T) {
	var c Costs
	c.Add(time.Hour)
	for i := range time.Duration(256) {
		c.Add(2 * i)
	}
	if mean, p99 := c.Summary(); mean != 255 || p99 != 2*253 {
		t.Errorf("the mean is %d, and the 99th percentile %d", mean, p99)
	}
}
