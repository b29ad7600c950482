package pacing

import (
	"math"
	"time"
)

const (
	// memory is how many sights the line is fitted to, about: ten countdowns' worth.
	memory = 512
	// leastSights is enough to measure their scatter.
	leastSights = 16
	// leastScatter keeps a run of lucky sights from being trusted too far.
	leastScatter = 50 * time.Microsecond
	// wander is how much a crystal's rate may change as it warms.
	wander = 5e-6
	// A stray counts strayWeight against the line and a good sight one for it.
	// So it goes after eight strays running, or when over a quarter of sights are.
	strayWeight, maxStrays = 3, 24
	// A monitor's rate is told in whole hertz, so one of 59.94 may claim 59. A
	// beat quicker than that allows is the echo of our own frames.
	shortestPeriod, longestPeriod = 0.982, 1.02
)

// A flip is one refresh of the monitor, counted from the first that was seen.
type flip int64

// flips is a straight line, fitted by least squares through the sights of flips:
// the times at which the display let go of a Present that it had held.
type flips struct {
	claimed time.Duration // the period, as the monitor tells it
	origin  time.Time     // the first sight
	latest  time.Time
	strays  int

	// The fit, in flips (x) and seconds from the origin (y).
	weight, meanX, meanY, sumXX, sumXY, sumSquaredError float64
}

func (f *flips) forget() { *f = flips{claimed: f.claimed} }

// slope returns the period in seconds. The claimed one serves until sights outweigh it.
func (f *flips) slope() float64 { return (f.sumXY + f.claimed.Seconds()) / (f.sumXX + 1) }

func (f *flips) period() time.Duration { return duration(f.slope()) }

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// at returns when a flip happens.
func (f *flips) at(n flip) time.Time {
	return f.origin.Add(duration(f.meanY + (float64(n)-f.meanX)*f.slope()))
}

// position undoes at, with a fraction.
func (f *flips) position(t time.Time) float64 {
	return f.meanX + (t.Sub(f.origin).Seconds()-f.meanY)/f.slope()
}

func (f *flips) nearest(t time.Time) flip { return flip(math.Round(f.position(t))) }

func (f *flips) after(t time.Time) flip { return flip(math.Floor(f.position(t))) + 1 }

// found reports whether the line is a monitor's.
func (f *flips) found() bool {
	share := f.slope() / f.claimed.Seconds()
	return f.weight >= leastSights && share > shortestPeriod && share < longestPeriod
}

// doubt returns how far out the line may be at a time: three standard errors,
// which grow with the distance from the sights. It must have been found.
func (f *flips) doubt(t time.Time) time.Duration {
	scatter := max(math.Sqrt(f.sumSquaredError/f.weight), leastScatter.Seconds())
	away := f.position(t) - f.meanX
	return duration(3*scatter*math.Sqrt(1/f.weight+away*away/f.sumXX) + wander*t.Sub(f.latest).Seconds())
}

// see takes a sight, and reports whether it was on the line.
func (f *flips) see(t time.Time) bool {
	if lostCount := f.found() && f.doubt(t) > f.claimed/4; lostCount {
		f.forget()
	}
	if f.weight == 0 {
		f.origin = t
	}
	n := f.nearest(t)
	off := t.Sub(f.at(n))
	// A busy system wakes the window's thread late, and that says nothing of the flip.
	if tolerance := max(time.Millisecond, f.claimed/8); off.Abs() > tolerance {
		if f.strays += strayWeight; f.strays >= maxStrays {
			f.forget()
		}
		return false
	}
	f.strays, f.latest = max(0, f.strays-1), t
	f.fit(float64(n), t.Sub(f.origin).Seconds(), off.Seconds())
	return true
}

// fit is Welford's update, with old sights fading.
func (f *flips) fit(x, y, off float64) {
	const kept = 1 - 1.0/memory
	f.weight = f.weight*kept + 1
	dx := x - f.meanX
	f.meanX += dx / f.weight
	f.meanY += (y - f.meanY) / f.weight
	f.sumXX = f.sumXX*kept + dx*(x-f.meanX)
	f.sumXY = f.sumXY*kept + dx*(y-f.meanY)
	f.sumSquaredError = f.sumSquaredError*kept + off*off
}
