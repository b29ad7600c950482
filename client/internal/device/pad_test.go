package device

import "testing"

func TestAStickPointsToOneOfEightDirections(t *testing.T) {
	var none Buttons
	for stick, want := range map[[2]float64]Buttons{
		{0.2, -0.2}: none,
		{1, 0.3}:    none.With(PadRight),
		{-0.3, -1}:  none.With(PadUp),
		{-0.4, 0.4}: none.With(PadLeft).With(PadDown),
	} {
		if got := Stick(stick[0], stick[1]); got != want {
			t.Errorf("%v gives %04b, want %04b", stick, got, want)
		}
	}
}
