package online

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// The rows of a host's lobby, and of its wait for a guest on this network.
const (
	rowLobbyMode     = 1
	rowLobbySendAway = 7
	rowChangeMatch   = 4
)

// gather puts two players in a lobby, and returns the code.
func gather(host, guest *player) string {
	code := host.Host()
	guest.pasteAndJoin(code)
	host.awaitLobby()
	guest.awaitLobby()
	return code
}

func (p *player) awaitLine(text string) {
	p.T.Helper()
	p.await(text, func(status *match.OnlineStatus) bool {
		line, _ := latestLine(&status.Lobby)
		return line.Text == text
	})
}

func awaitAudience(words string, players ...*player) {
	for _, p := range players {
		p.await("the audience "+words, func(status *match.OnlineStatus) bool { return status.Lobby.Audience.String() == words })
	}
}

func TestTheLobbyShowsTheHostsPlanAndCarriesTalkFromEachDevice(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	gather(ann, bo)
	bo.Tap(device.KeyR)
	ann.await("Bo", func(status *match.OnlineStatus) bool { return status.Lobby.Ready[1] })
	ann.Choose(rowLobbyMode)
	ann.Tap(device.KeyRight, device.KeyRight) // sooner than the match can take the first
	bo.AwaitScreen("Room: Ann 0-0 Bo. Pinball duel")
	if bo.online().Lobby.Ready[1] {
		t.Error("Bo is still ready, for a mode that he never saw")
	}

	bo.Tap(device.KeyT, device.KeyR) // a letter, now
	bo.Handle(device.TextEvent{Text: "really?"})
	bo.Tap(device.KeyEnter)
	ann.awaitLine("really?")
	ann.Press(device.PadWest, device.PadRight, device.PadSouth)
	bo.awaitLine(phrases[1])
	if bo.WantScreen("Room: "); bo.online().Lobby.Ready[1] {
		t.Error("typing an R made Bo ready")
	}

	bo.Tap(device.KeyR, device.KeyT)
	bo.WantScreen("Talking")
	ann.Tap(device.KeyR)
	if bo.AwaitScreen("Round 1"); !bo.Wants.Steering {
		t.Error("the fight has closed the bar, but Bo cannot steer")
	}
}

func TestALineThatComesTooFastStaysInTheField(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	gather(ann, bo)
	var line string
	for n := 0; n < 50 && bo.online().Lobby.Unsent.Text == ""; n++ {
		line = fmt.Sprint("line ", n)
		bo.Tap(device.KeyT)
		bo.Handle(device.TextEvent{Text: line})
		bo.Tap(device.KeyEnter)
		bo.await("the line's fate", func(status *match.OnlineStatus) bool {
			said, _ := latestLine(&status.Lobby)
			return said.Text == line || status.Lobby.Unsent.Text == line
		})
	}
	bo.WantScreen("Talking")
	time.Sleep(time.Second)
	bo.Tap(device.KeyEnter)
	ann.awaitLine(line)
	bo.WantScreen("Room: ")
}

func TestOnlyTheLineThatWasRefusedComesBackAndOnlyOnce(t *testing.T) {
	var shown lobby.View
	bar := chatBar{typed: 2}
	// A coarse clock gives two lines the same time, and a player may repeat one.
	shown.Unsent = lobby.Line{ID: 1, Text: "again"}
	if bar.takeBack(&shown); bar.open || bar.draft != "" {
		t.Errorf("an earlier line came back: %+v", bar)
	}
	shown.Unsent.ID = 2
	for range 2 {
		if bar.takeBack(&shown); !bar.open || bar.draft != "again" {
			t.Errorf("the refused line left the bar as %+v", bar)
		}
	}
}

func TestThereIsTalkBeforeARound(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	config := Config(ann.App)
	config.Wish = modes.Plan{}.Wish()
	config.Wish.Duel.Rules.CountdownTicks = 3600
	Show(ann.App, match.Host(config))
	ann.AwaitScreen("Hosting")
	bo.pasteAndJoin(ann.online().Room.Code)
	getReady(ann, bo)
	bo.AwaitScreen("Round 1")
	bo.Tap(device.KeyT)
	bo.Handle(device.TextEvent{Text: "good luck"})
	bo.Tap(device.KeyEnter)
	ann.awaitLine("good luck")
}

func TestAHostSendsAGuestAwayAndASpectatorTakesTheSeat(t *testing.T) {
	t.Parallel()
	ann, bo, cy := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo"), newNetPlayer(t, "Cy")
	code := gather(ann, bo)
	cy.pasteAndJoin(code)
	cy.AwaitScreen("The seat is taken")
	cy.Choose(0) // Watch until the seat is free
	cy.AwaitScreen("In the room")
	awaitAudience("Waiting to play: Cy.", ann, bo)

	ann.Choose(rowLobbySendAway)
	ann.WantScreen("Send Bo away?")
	ann.Choose(1)
	bo.AwaitScreen("The room has closed")
	if failure := bo.online().Failure; failure.Reason != p2p.SentAway {
		t.Errorf("Bo is told %+v", failure)
	}
	cy.AwaitScreen("The seat is open")
	cy.Choose(0)
	ann.AwaitScreen("Room: Ann 0-0 Cy")
	awaitAudience("", ann, cy)

	ann.Choose(rowLobbySendAway)
	ann.Choose(2) // and change the code
	ann.await("a new code", func(status *match.OnlineStatus) bool { return status.Room != nil && status.Room.Code != code })
	cy.AwaitScreen("The room has closed")
	cy.Tap(device.KeyEscape, device.KeyEscape, device.KeyUp, device.KeyUp, device.KeyUp)
	cy.pasteAndJoin(ann.online().Room.Code)
	ann.AwaitScreen("Room: Ann 0-0 Cy")
}

func TestFramesGoOnWhileASpectatorsRightToTheSeatIsWorkedOut(t *testing.T) {
	t.Parallel()
	ann, bo, cy := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo"), newNetPlayer(t, "Cy")
	code := gather(ann, bo)
	cy.LastJoinedBy = code
	screen := follow(cy.App, match.Watch(ann.online().Room.Watch, Config(cy.App)))
	screen.lookup.sought = true // as if the answer were slow to come
	cy.Push(&screen)
	cy.AwaitScreen("In the room")
	bo.Quit()
	cy.await("the seat to open", func(status *match.OnlineStatus) bool { return status.SeatOpen })
	cy.Look()
	cy.WantScreen("Connecting")

	screen.lookup.sought = false
	cy.AwaitScreen("The seat is open")
	cy.Choose(0)
	ann.AwaitScreen("Room: Ann 0-0 Cy")
}

func TestAWatchCodeLeadsToTheSeatOnlyWithThatRoomsJoinCodeInHand(t *testing.T) {
	t.Parallel()
	ann, bo, cy := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo"), newNetPlayer(t, "Cy")
	code := gather(ann, bo)
	watch := ann.online().Room.Watch
	if got := seatInvite(watch, "K7M4Q-X9P2T-8HW3C"); got != "" {
		t.Errorf("another room's code, %s, is offered", got)
	}
	const elsewhere = "@192.0.2.7"
	bareCode, _, _ := strings.Cut(code, "@")
	bareWatch, _, _ := strings.Cut(watch, "@")
	if got := seatInvite(bareWatch+elsewhere, bareCode); got != bareCode+elsewhere {
		t.Errorf("a bare code is to be tried as %s, and not where the room was found", got)
	}

	cy.pasteAndJoin(code)
	cy.AwaitScreen("The seat is taken")
	cy.Tap(device.KeyEscape, device.KeyEscape, device.KeyUp, device.KeyUp, device.KeyUp)
	cy.pasteAndJoin(watch)
	cy.AwaitScreen("In the room")
	bo.Quit()
	cy.AwaitScreen("The seat is open")
	cy.Choose(0)
	ann.AwaitScreen("Room: Ann 0-0 Cy")
}

func TestClosingARoomAsksFirstAndPracticeIsOnItsOwnTerms(t *testing.T) {
	t.Parallel()
	ann := newNetPlayer(t, "Ann")
	ann.Host()
	ann.Choose(rowChangeMatch)
	ann.Tap(device.KeyLeft, device.KeyEscape, device.KeyUp, device.KeyUp, device.KeyUp, device.KeyEnter)
	if mode := ann.Screens()[2].(*gameScreen).waiting.practice.Status().ConfirmedWorld.Rules.Mode; mode != "ricochet" {
		t.Errorf("the practice is of %s", mode)
	}

	ann.Tap(device.KeyEscape, device.KeyEscape)
	ann.WantScreen("Close the room?")
	ann.Tap(device.KeyEnter)
	ann.WantScreen("Hosting")
	ann.Tap(device.KeyEscape)
	ann.Choose(1)
	ann.WantScreen("Host a game")
}

func TestANameIsAskedForOnceAndKept(t *testing.T) {
	for _, typed := range []string{"", "Ann"} {
		var saved string
		p := viewtest.New(t, func(o *view.Options) {
			o.Save = func(_, after settings.Settings) error {
				saved = after.Name
				return nil
			}
		})
		p.Choose(viewtest.RowJoin)
		p.WantScreen("Your name")
		p.Handle(device.TextEvent{Text: typed})
		p.Tap(device.KeyEnter)
		p.WantScreen("Join a game")
		p.Tap(device.KeyEscape, device.KeyUp, device.KeyEnter)
		if p.WantScreen("Host a game"); saved == "" || !strings.HasPrefix(saved, typed) {
			t.Errorf("after typing %q, the name is %q", typed, saved)
		}
	}
}

func TestTheReachThatWasChosenLastIsOfferedFirst(t *testing.T) {
	t.Parallel()
	ann := newNetPlayer(t, "Ann")
	for _, c := range []struct {
		last  settings.Reach
		relay string
		want  reach
	}{
		{settings.ByRelay, "", reachLAN}, {settings.ByRelay, "relay.test", reachRelay},
		{settings.ThisNetwork, "relay.test", reachLAN}, {settings.Internet, "", reachInternet},
	} {
		if ann.Settings.HostOn, ann.Settings.Relay = c.last, c.relay; usualReach(ann.App) != c.want {
			t.Errorf("%+v is offered as %v", c, usualReach(ann.App))
		}
	}
	ann.Choose(viewtest.RowHost)
	ann.Tap(device.KeyDown, device.KeyLeft, device.KeyUp, device.KeyEnter)
	if ann.AwaitScreen("Hosting"); ann.Settings.HostOn != settings.ThisNetwork {
		t.Errorf("the setting is still %q", ann.Settings.HostOn)
	}
}
