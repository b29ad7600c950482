package ring

import "testing"

func TestAReadNeverReturnsAnotherTicksValue(t *testing.T) {
	r := New[int32, int32](4)
	if r.At(0) != nil || r.At(-1) != nil {
		t.Error("an empty ring has a value")
	}
	for tick := range int32(10) {
		*r.Claim(tick) = 100 + tick
	}
	for tick := int32(-4); tick < 14; tick++ {
		if v, kept := r.At(tick), tick >= 6 && tick < 10; (v != nil) != kept || kept && *v != 100+tick {
			t.Errorf("tick %d: %v", tick, v)
		}
	}
}
