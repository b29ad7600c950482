package view

import (
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/p2p"
)

func TestAnInviteByAddressIsCopiedOnlyOnRequest(t *testing.T) {
	p, s := newPlayer(t), &onlineScreen{}
	room := &p2p.Hosting{Code: "C", Invite: "C-X", Watch: "W", Reach: p2p.ReachInternet, ByAddress: "play here", WatchByAddress: "watch here"}
	s.copyInvite(p.App, room)
	s.copyWatchCode(p.App, room)
	if p.window.clipboard != room.Invite || s.question == nil {
		t.Fatalf("unasked, it copied %q", p.window.clipboard)
	}
	for i, want := range []string{room.Watch, room.WatchByAddress} {
		if s.question.answers[i].do(); p.window.clipboard != want {
			t.Errorf("%q copied %q", s.question.answers[i].text, p.window.clipboard)
		}
	}
}

func TestTheMenuNeverDropsRelayOnly(t *testing.T) {
	t.Parallel()
	p := newNetPlayer(t, "Ann")
	p.options.Online.RelayOnly = true
	p.choose(rowHost)
	p.tap(device.KeyDown, device.KeyRight, device.KeyUp, device.KeyEnter)
	if p.awaitScreen("No match"); p.online().Failure.Reason != p2p.BadConfig {
		t.Errorf("with no relay, it ended with %v", p.online().Failure)
	}
}
