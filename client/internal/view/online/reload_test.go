package online

import (
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/p2p"
)

// A pretence is a game's screen that is shown a status of the test's own making.
type pretence struct {
	gameScreen
	status match.OnlineStatus
}

func (p *pretence) Run(a *view.App) {
	p.refresh(a, &p.status)
	p.show(a, &p.status)
}

func TestARejoinAfterAMatchLeadsStraightToTheRoomWhereTheFirstTapCounts(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	gather(ann, bo)
	getReady(ann, bo)
	bo.AwaitScreen("Round 1")
	catchingUp := *bo.online()
	bo.game().match.Concede()
	bo.AwaitScreen("Room: ")

	again := viewtest.New(t)
	screen := &pretence{follow(again.App, bo.game().match), catchingUp}
	screen.status.ResultKnown, screen.status.Lobby.Gathered = true, false
	again.Push(screen)
	again.WantScreen("Connecting")
	screen.status.Frame, screen.status.ResultKnown = bo.online().Frame, true
	if again.WantScreen("Room: "); len(again.Notices()) > 0 {
		t.Errorf("it says %q", again.Notices())
	}
	controls, _ := again.UI.Targets()
	again.Touch(controls[0])
	ann.await("Bo to be ready", func(status *match.OnlineStatus) bool { return status.Lobby.Ready[1] })
}

func TestTheSeatThatIsKeptBringsBackTheChat(t *testing.T) {
	t.Parallel()
	ann, bo, again := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo"), newNetPlayer(t, "Bo")
	var kept view.Seat
	bo.Options.KeepSeat = func(seat view.Seat) { kept = seat }
	gather(ann, bo)
	ann.game().match.Say("good luck")
	bo.awaitLine("good luck")
	seat := kept
	if bo.Quit(); kept.Invite != "" || kept.Memory.Chat != nil {
		t.Errorf("a player who has left keeps %+v", kept)
	}
	ann.AwaitScreen("Hosting")
	Enter(again.App, seat)
	if again.AwaitScreen("Room: "); !strings.Contains(again.Window.Title, "Ann: good luck") {
		t.Errorf("the room is %q", again.Window.Title)
	}
}

func TestAHostIsToldThatTheyAreOfflineAndNotThatTheGameIsReady(t *testing.T) {
	for problem, want := range map[p2p.Reason]string{
		p2p.NoInternet: "You are offline", p2p.NoRendezvous: "Only your own network can join", "": "Getting your game ready",
	} {
		status := &match.OnlineStatus{Room: &p2p.Hosting{Problem: p2p.Notice{Reason: problem}}, Stage: p2p.Publishing}
		if got := waitingTitle(status); got != want {
			t.Errorf("with the problem %q, the page is headed %q", problem, got)
		}
	}
}

func TestEitherPlayerTakesAnotherNameInTheRoom(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Swift Wren")
	gather(ann, bo)
	for p, name := range map[*player]string{ann: "Ada", bo: "Bo"} {
		p.Tap(device.KeyUp, device.KeyEnter)
		p.WantScreen("Your name")
		p.Handle(device.TextEvent{Text: name})
		if p.Tap(device.KeyEnter); p.Settings.Name != name {
			t.Errorf("the setting is %q, want %q", p.Settings.Name, name)
		}
	}
	ann.AwaitScreen("Room: Ada 0-0 Bo")
	bo.AwaitScreen("Room: Ada 0-0 Bo")
	getReady(ann, bo)
	ann.AwaitScreen("Round 1: Ada 0-0 Bo")
	bo.AwaitScreen("Round 1: Ada 0-0 Bo")
}
