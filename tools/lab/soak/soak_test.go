package main

import (
	"testing"
)

func TestAFixedSetOfSeedsEndsWell(t *testing.T) {
	var total outcome
	for seed := uint64(1); seed <= 40; seed++ {
		o, err := play(seed, func(string) {})
		if err != nil {
			t.Fatalf("%v\nrepeat it with: go run ./tools/lab/soak -seed %d -hours 0", err, seed)
		}
		total.seatBytes, total.relayBytes = max(total.seatBytes, o.seatBytes), max(total.relayBytes, o.relayBytes)
		total.faults += o.faults
		total.resyncs += o.resyncs
		total.earlierGuests += o.earlierGuests
		total.drills += o.drills
	}
	if total.faults < 200 || total.resyncs < 20 || total.earlierGuests < 5 || total.drills < 3 {
		t.Errorf("the seeds are too gentle: %+v", total)
	}
	if total.seatBytes < 64<<10 || total.relayBytes < 16<<10 {
		t.Errorf("the check of memory sees too little ever to fail: %+v", total)
	}
}

func TestSeedsThatOnceFoundAFaultEndWell(t *testing.T) {
	const digestsLagAfterAFreeze = 31000633
	if _, err := play(digestsLagAfterAFreeze, func(string) {}); err != nil {
		t.Error(err)
	}
}

func TestASeedRepeats(t *testing.T) {
	story := func() (text string) {
		if _, err := play(7, func(line string) { text += line + "\n" }); err != nil {
			t.Fatal(err)
		}
		return text
	}
	if first, second := story(), story(); first != second {
		t.Errorf("first:\n%s\nsecond:\n%s", first, second)
	}
}

func TestEveryBugCanStillBePlanted(t *testing.T) {
	for _, p := range plants {
		if _, err := p.apply("../../.."); err != nil {
			t.Error(err)
		}
	}
}
