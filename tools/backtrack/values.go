package main

import (
	"fmt"
	"math"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// This file is the parsers of the values that flags take.

func wholeFrom(low, high int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, low, high)
		}
		return n, nil
	}
}

func numberFrom(low, high float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || x < low || x > high {
			return 0, fmt.Errorf("%q is not a number from %g to %g", text, low, high)
		}
		return x, nil
	}
}

// durationUpTo reads a time such as 150ms. A bare number is milliseconds.
func durationUpTo(limit time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(text)
		if err != nil {
			d, err = time.ParseDuration(text + "ms")
		}
		if err != nil || d < 0 || d > limit {
			return 0, fmt.Errorf("%q is not a time from 0 to %v, such as 100ms", text, limit)
		}
		return d, nil
	}
}

// shareUpTo reads a share such as 5% or 0.05. A bare number from 1 up is a percentage.
func shareUpTo(limit float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		number, percent := strings.CutSuffix(text, "%")
		x, err := numberFrom(0, 100*limit)(number)
		if percent || x >= 1 {
			x /= 100
		}
		if err != nil || x > limit {
			return 0, fmt.Errorf("%q is not a share from 0 to %g%%, such as 5%% or 0.05", text, 100*limit)
		}
		return x, nil
	}
}

func parseIP(text string) (netip.Addr, error) {
	ip, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		return ip, fmt.Errorf("%q is not an IP address, such as 127.0.0.1", text)
	}
	return ip, nil
}

// parseTicks reads a list such as 300,900.
func parseTicks(text string) (ticks []int32, err error) {
	for field := range strings.SplitSeq(text, ",") {
		tick, err := wholeFrom(1, math.MaxInt32)(field)
		if err != nil {
			return nil, err
		}
		ticks = append(ticks, int32(tick))
	}
	return ticks, nil
}
