package tuning

import "testing"

func TestWhichTicksSend(t *testing.T) {
	// One letter a tick: p is a payload, and H is one with a hash. The input changes on the eighth.
	for atEase, want := range map[bool]string{
		true:  "..H..H.ppH..H..H",
		false: "HpppHpppHpppHppp",
	} {
		r, got := sendRate{quietTicks: 3, hashEvery: 4}, ""
		for tick := 1; tick <= len(want); tick++ {
			switch due, afterQuiet := r.payloadDue(tick, tick == 8, false, atEase); {
			case !due:
				got += "."
			case r.hashDue(tick, afterQuiet, false):
				got += "H"
			default:
				got += "p"
			}
		}
		if got != want {
			t.Errorf("at ease: %v\n got %s\nwant %s", atEase, got, want)
		}
	}
}
