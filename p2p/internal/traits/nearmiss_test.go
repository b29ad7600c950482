package traits

import (
	"strings"
	"testing"
)

type (
	state struct{ Tick int }
	pad   uint8
	game  struct{}

	byPointer   struct{ game }
	wrongResult struct{ game }
	wrongCase   struct{ game }
	misspelt    struct{ game }
	byValue     struct{ game }
	otherInput  struct{ game }
	noSeed      struct{ game }
	noError     struct{ game }
	wrapper     struct{ Game }
	asField     struct {
		game
		TicksPerSecond int
	}
	innocent struct{ game }
)

func (game) ID() (string, uint16) { return "test", 1 }

func (*byPointer) TicksPerSecond() int       { return 30 }
func (wrongResult) MaxEncodedState() uint32  { return 1 << 20 }
func (wrongCase) TicksPersecond() int        { return 30 }
func (misspelt) TicksPerSec() int            { return 30 }
func (byValue) CopyState(_, _ state)         {}
func (otherInput) PredictInput(uint8) uint8  { return 0 }
func (noSeed) Deal([]byte) ([]byte, error)   { return nil, nil }
func (noError) Negotiate(_, _ []byte) []byte { return nil }
func (innocent) Players() int                { return 2 }
func (innocent) Heal(*state)                 {}
func (innocent) TicksPerRound() int          { return 600 }

func TestANearMissOfAnOptionalMethodIsNamed(t *testing.T) {
	for _, c := range []struct {
		game Game
		want string
	}{
		{byPointer{}, "TicksPerSecond has a pointer receiver"},
		{wrongResult{}, "make MaxEncodedState a func() int"},
		{&wrongResult{}, "make MaxEncodedState a func() int"},
		{wrongCase{}, "meant to be TicksPerSecond"},
		{misspelt{}, "meant to be TicksPerSecond"},
		{byValue{}, "make CopyState a func(*traits.state, *traits.state)"},
		{otherInput{}, "make PredictInput a func(traits.pad) traits.pad"},
		{noSeed{}, "make Deal a"},
		{noError{}, "make Negotiate a"},
		{asField{}, "TicksPerSecond is a field"},
		{wrapper{&byPointer{}}, "hides the method TicksPerSecond"},
	} {
		if err := Check[state, pad](c.game); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%T: got %v, want %q", c.game, err, c.want)
		}
	}
}

func TestAGameWithOtherMethodsOrTheRightOnesPasses(t *testing.T) {
	for _, g := range []Game{game{}, innocent{}, &byPointer{}, wrapper{innocent{}}} {
		if err := Check[state, pad](g); err != nil {
			t.Errorf("%T: %v", g, err)
		}
	}
}

func TestEachOptionalMethodIsListedByItsOwnName(t *testing.T) {
	for name, wanted := range optional[int, int]() {
		if got := wanted.Method(0).Name; got != name {
			t.Errorf("%s is listed as %s", got, name)
		}
	}
}
