package deal

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
)

type dealer struct {
	*Dealer[toy.State, toy.Input]
	t   *testing.T
	now time.Time
}

var wish, relays = toy.Lasting(1), toy.Lasting(2)

// asking returns a dealer that has asked the relay for match 1.
func asking(t *testing.T) *dealer {
	d := &dealer{New(toy.Game{}, rand.NewChaCha8([32]byte{})), t, time.Unix(1, 0)}
	if err := d.SetWish(wish); err != nil {
		t.Fatal(err)
	}
	d.Prepare(1)
	if !d.asks(0, true) || d.asks(0, true) {
		t.Fatal("the relay must be asked exactly once")
	}
	return d
}

func (d *dealer) asks(after time.Duration, relayCan bool) bool {
	d.now = d.now.Add(after)
	ask, err := d.Advance(&pace.Turn{Now: d.now}, relayCan)
	if err != nil {
		d.t.Fatal(err)
	}
	return ask != nil && bytes.Equal(ask.Wish, wish)
}

func TestTheRelayDealsIfItCanAndOtherwiseTheHost(t *testing.T) {
	for name, c := range map[string]struct {
		answer   protocol.Dealt
		wait     time.Duration
		relayCan bool
		useless  bool
		want     []byte
	}{
		"it answers":            {protocol.Dealt{Match: 1, Setup: relays}, 0, true, false, relays},
		"for another match":     {protocol.Dealt{Match: 2, Setup: relays}, 0, true, false, nil},
		"with a problem":        {protocol.Dealt{Match: 1, Problem: "no"}, 0, true, true, wish},
		"with a set-up that is": {protocol.Dealt{Match: 1, Setup: []byte("bad")}, 0, true, true, wish},
		"it takes too long":     {protocol.Dealt{}, protocol.RelayPatience, true, false, wish},
		"it goes away":          {protocol.Dealt{}, 0, false, false, wish},
	} {
		d := asking(t)
		err := d.Hear(c.answer)
		d.asks(c.wait, c.relayCan)
		if setup, _ := d.Take(); !bytes.Equal(setup.Setup, c.want) || (err != nil) != c.useless {
			t.Errorf("%s: dealt %v, after the error %v", name, setup.Setup, err)
		}
		if _, again := d.Take(); again {
			t.Errorf("%s: one set-up was given twice", name)
		}
	}
}

func TestANewChannelIsAskedAgainWithTheLastGoodWish(t *testing.T) {
	d := asking(t)
	if d.SetWish([]byte("bad")) == nil {
		t.Error("a bad wish was taken")
	}
	if d.AskAgain(); !d.asks(0, true) {
		t.Error("the relay was not asked again")
	}
}

func TestARematchNeedsBothVotesFromThePresentPeer(t *testing.T) {
	var v Votes
	if news, again := v.Hear(protocol.Rematch{Match: 1}), v.Hear(protocol.Rematch{Match: 1}); !news || again || v.Agreed(1) {
		t.Errorf("news %v, and again %v", news, again)
	}
	v.Cast(1)
	if _, owed := v.Tell(); !owed || !v.Agreed(1) || v.Agreed(2) {
		t.Errorf("%+v", v)
	}
	v.ForgetPeer()
	if _, owed := v.Tell(); !owed || v.Agreed(1) || !v.Wants(1) {
		t.Errorf("after a new handshake: %+v", v)
	}
}
