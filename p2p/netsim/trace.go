package netsim

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxTraceLines is over an hour of a fast link, in 128 MiB.
const maxTraceLines = 1 << 24

// Trace is a recorded link: the moments at which it could carry something, in order.
type Trace []time.Duration

// ReadTrace reads the format of Mahimahi: a line for each moment, in milliseconds from the start.
func ReadTrace(from io.Reader) (trace Trace, err error) {
	lines := bufio.NewScanner(from)
	for number := 1; lines.Scan(); number++ {
		text := strings.TrimSpace(lines.Text())
		if text == "" {
			continue
		}
		ms, err := strconv.ParseUint(text, 10, 32)
		moment := time.Duration(ms) * time.Millisecond
		switch {
		case err != nil:
			return nil, fmt.Errorf("line %d is %.20q, not a number of milliseconds", number, text)
		case moment < trace.Length():
			return nil, fmt.Errorf("line %d is earlier than the one before it", number)
		case len(trace) == maxTraceLines:
			return nil, fmt.Errorf("it has over %d lines", maxTraceLines)
		}
		trace = append(trace, moment)
	}
	if lines.Err() == nil && trace.Length() == 0 {
		return nil, errors.New("it has no moment after the start")
	}
	return trace, lines.Err()
}

// Length returns the last moment.
func (t Trace) Length() time.Duration {
	if len(t) == 0 {
		return 0
	}
	return t[len(t)-1]
}

// Lane plays the trace over and over. A datagram is held until the next moment, however many are waiting.
func (t Trace) Lane() Lane {
	if t.Length() <= 0 {
		return nil
	}
	return func(at time.Duration) (time.Duration, bool) {
		at %= t.Length()
		next, _ := slices.BinarySearch(t, at)
		return t[next] - at, false
	}
}
