package roomkey

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/invite"
)

func parse(t *testing.T, text string) invite.Invite {
	t.Helper()
	to, err := invite.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return to
}

// Two builds can meet only while these stay as they are.
func TestKeysAreDerivedAsSpecified(t *testing.T) {
	code := parse(t, "14D2P-F2DBN").Code
	keys := Of(code)
	if got := fmt.Sprint(keys.Room, keys.Watch); got != "fcbe0e5e221130b28571ccf1372c7813 W-MJ5C2-KS7FX" || code.Watch() != keys.Watch {
		t.Error(got, code.Watch())
	}
	watch := Of(parse(t, keys.Watch.String()).Code)
	if !watch.Code.WatchOnly() || watch.Room == keys.Room || watch.Shared == keys.Shared || watch.Watch != watch.Code {
		t.Errorf("the watch code %v leads back to the seats", watch.Code)
	}
}

func TestTheRendezvousKeyNeedsTheWholeCodeAndStaysAsItIs(t *testing.T) {
	to := parse(t, "MSBM8-CJ884-1E674")
	key := RendezvousOf(to.Code, to.Extra)
	otherExtra, _ := invite.NewExtra(rand.NewChaCha8([32]byte{})) // that source cannot fail
	otherCode := parse(t, "14D2P-F2DBN").Code
	if key == RendezvousOf(to.Code, otherExtra) || key == RendezvousOf(otherCode, to.Extra) || key == Of(to.Code).Shared {
		t.Error("two keys are the same")
	}
	if start := [4]byte(key[:]); start != [4]byte{0x7d, 0x17, 0x77, 0xc9} {
		t.Errorf("the key starts %#v", start)
	}
}
