package pacing

import (
	"testing"
	"time"
)

const (
	ms       = time.Millisecond
	drawTime = 2 * ms
)

// A screen is a double-buffered monitor with a pacer drawing on it.
type screen struct {
	Pacer
	claimed, period time.Duration
	firstFlip       time.Time
	now, next       time.Time
	// wakesLate is added to one return of Present in ten.
	wakesLate time.Duration
}

func newScreen(claimedHertz, hertz float64) *screen {
	start := time.Unix(1e9, 0)
	return &screen{claimed: duration(1 / claimedHertz), period: duration(1 / hertz), firstFlip: start, now: start}
}

// run draws for a while, and returns how many flips had no frame.
func (s *screen) run(length time.Duration, lull bool) (missed int) {
	var last time.Duration
	for end := s.now.Add(length); s.now.Before(end); {
		if s.now.Before(s.next) {
			s.now = s.next
		}
		f := Frame{Due: s.next, Began: s.now, Painted: s.now.Add(drawTime)}
		flip := f.Painted.Sub(s.firstFlip)/s.period + 1
		if f.Returned = s.firstFlip.Add(flip * s.period); flip%10 == 0 {
			f.Returned = f.Returned.Add(s.wakesLate)
		}
		if last > 0 {
			missed += int(flip - last - 1)
		}
		last, s.now, s.next = flip, f.Returned, s.Next(f, s.claimed, lull)
	}
	return missed
}

// wantLeading checks that the next frame is due just before a true flip.
func (s *screen) wantLeading(t *testing.T) {
	t.Helper()
	if missed := s.run(5*time.Second, false); missed > 0 {
		t.Errorf("%d flips were missed", missed)
	}
	early := s.period - s.next.Sub(s.firstFlip)%s.period
	if lead, ok := s.Lead(); !ok || early > drawTime+2*ms || (lead-early).Abs() > ms/4 {
		t.Errorf("frames are begun %v early, and the pacer says %v, %v", early, lead, ok)
	}
}

func TestFlipsAreFoundThoughTheMonitorRoundsItsRate(t *testing.T) {
	for claimed, hertz := range map[float64]float64{59: 59.94, 60: 59.94, 75: 75.03, 143: 143.86, 240: 239.76} {
		s := newScreen(claimed, hertz)
		s.run(3*time.Second, true)
		s.run(time.Second, false)
		s.wantLeading(t)
	}
}

func TestLateWakingsDoNotMoveTheFlips(t *testing.T) {
	s := newScreen(60, 60)
	s.wakesLate = 5 * ms
	s.run(5*time.Second, false)
	s.wantLeading(t)
}

func TestFlipsAreFoundAgainAfterAnyChange(t *testing.T) {
	for name, change := range map[string]func(*screen){
		"another monitor":     func(s *screen) { s.claimed, s.period = time.Second/144, time.Second/144 },
		"flips that are late": func(s *screen) { s.firstFlip = s.firstFlip.Add(6 * ms) },
		"flips that are soon": func(s *screen) { s.firstFlip = s.firstFlip.Add(-6 * ms) },
		"a pause":             func(s *screen) { s.next = s.now.Add(10 * time.Second) },
		"a night's sleep":     func(s *screen) { s.next = s.now.Add(8 * time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScreen(60, 60)
			s.run(5*time.Second, false)
			change(s)
			s.run(ms, false) // one frame
			s.run(10*time.Second, false)
			s.wantLeading(t)
		})
	}
}

func TestAPresentThatOnlyTakesLongIsNoMonitor(t *testing.T) {
	const refresh = time.Second / 60
	var p Pacer
	due := time.Unix(1e9, 0)
	for range 1000 {
		f := Frame{Due: due, Began: due, Painted: due.Add(ms), Returned: due.Add(14 * ms)}
		if due = p.Next(f, refresh, false); due != f.Beat(Brisk(refresh)) {
			t.Fatal("the pacer has locked on to its own beat")
		}
	}
}
