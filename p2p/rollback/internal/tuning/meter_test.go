package tuning

import "testing"

func TestTheRoundTripLeavesOutTheTimeThatAPayloadWasHeld(t *testing.T) {
	here, there := newMeter(rate, 0), newMeter(rate, 0)
	there.hold(at(40*ms), here.sent(at(0)))
	echo, _ := there.echo(at(50 * ms))
	if rtt, ok := here.echoed(at(90*ms), echo); rtt != 80*ms || !ok || here.trip.mean != rtt {
		t.Errorf("the round trip is %v, and its mean %v", rtt, here.trip.mean)
	}
}

func TestAPayloadThatIsOvertakenOrRepeatedIsNotLost(t *testing.T) {
	m := newMeter(rate, 0)
	for first := 0; first < 1000; first += 4 {
		// Of each four, one comes late, one twice, and the last never.
		for i, offset := range []int{0, 2, 1, 2} {
			if isNew := m.arrived(at(0), uint8(first+offset)); isNew != (i < 3) {
				t.Fatalf("payload %d is new: %v", first+offset, isNew)
			}
		}
	}
	if m.recentLoss() != 0.25 {
		t.Errorf("the loss is %v", m.recentLoss())
	}
}
