package online

import (
	"io"
	"net/http"
	"testing"
	"testing/fstest"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/p2p"
)

func TestAnInviteByAddressIsCopiedOnlyOnRequest(t *testing.T) {
	p, s := viewtest.New(t), &gameScreen{}
	room := &p2p.Hosting{Code: "C", Invite: "C-X", Watch: "W", Reach: p2p.ReachInternet, ByAddress: "play here", WatchByAddress: "watch here"}
	s.copyInvite(p.App, room)
	s.copyWatchCode(p.App, room)
	if p.Window.Copied != room.Invite || s.question == nil {
		t.Fatalf("unasked, it copied %q", p.Window.Copied)
	}
	for i, want := range []string{room.Watch, room.WatchByAddress} {
		if s.question.Answers[i].Do(); p.Window.Copied != want {
			t.Errorf("%q copied %q", s.question.Answers[i].Text, p.Window.Copied)
		}
	}
}

func TestTheMenuNeverDropsRelayOnly(t *testing.T) {
	t.Parallel()
	p := newNetPlayer(t, "Ann")
	p.Options.Online.RelayOnly = true
	p.Choose(viewtest.RowHost)
	p.Tap(device.KeyDown, device.KeyRight, device.KeyUp, device.KeyEnter)
	if p.AwaitScreen("No match"); p.online().Failure.Reason != p2p.BadConfig {
		t.Errorf("with no relay, it ended with %v", p.online().Failure)
	}
}

func TestAHostOnALANOpensAWebPortOnlyWhenAskedAndThenCopiesItsLink(t *testing.T) {
	t.Parallel()
	p := newNetPlayer(t, "Ann")
	p.Options.PageFiles = fstest.MapFS{"index.html": {Data: []byte("the game")}}
	if p.Host(); p.online().Room.Link != "" {
		t.Fatalf("unasked, it has the link %s", p.online().Room.Link)
	}
	p.Choose(2)
	p.Tap(device.KeyDown, device.KeyEnter)
	p.Await("a link", func() bool { return p.online().Room != nil && p.online().Room.Link != "" })
	p.LowerGuard()
	p.Tap(device.KeyEnter)
	answer, err := http.Get(p.Window.Copied)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = answer.Body.Close() }()
	if page, _ := io.ReadAll(answer.Body); string(page) != "the game" {
		t.Errorf("%s gave %q", p.Window.Copied, page)
	}
	guest := newNetPlayer(t, "Bob")
	Enter(guest.App, view.Seat{Invite: p.Window.Copied})
	guest.Await("the host", func() bool { return guest.online().Lobby.Together })
}
