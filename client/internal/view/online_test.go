package view

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// newNetPlayer returns a player whose matches use real sockets, on loopback only.
func newNetPlayer(t *testing.T, name string) *player {
	return newPlayer(t, func(o *Options) {
		o.Settings.Name, o.Online.Bind = name, netip.MustParseAddr("127.0.0.1")
	})
}

// awaitScreen draws frames until the network has led to a screen.
func (p *player) awaitScreen(title string) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if p.look(); strings.HasPrefix(p.window.title, title) {
			break
		}
	}
	p.wantScreen(title)
}

func (p *player) pasteAndJoin(text string) {
	p.choose(rowJoin)
	p.window.clipboard = text
	p.handle(device.PasteEvent{})
	p.tap(device.KeyEnter)
}

func TestAGuestInterruptsPracticeAndASpectatorFollows(t *testing.T) {
	t.Parallel()
	ann, bo, cy := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo"), newNetPlayer(t, "Cy")
	ann.choose(rowHost)
	ann.choose(0)
	ann.awaitScreen("Hosting")
	ann.choose(0)
	invite := ann.window.clipboard
	ann.choose(2)
	watch := ann.window.clipboard
	ann.tap(device.KeyUp, device.KeyEnter)
	if ann.look(); !strings.Contains(ann.window.title, "practising") {
		t.Fatalf("the screen is %q", ann.window.title)
	}

	bo.pasteAndJoin("  " + invite + "\r\n")
	cy.pasteAndJoin(watch)
	getReady(ann, bo)
	for _, p := range []*player{ann, bo, cy} {
		p.awaitScreen("Round 1: Ann 0-0 Bo")
	}

	bo.quit()
	ann.awaitScreen("Hosting " + invite)
	cy.awaitScreen("The seat is open")
	cy.guard.lower()
	cy.tap(device.KeyEnter) // a watch code cannot take it, so all there is to do is leave
	cy.wantScreen("Join a game")
}

// getReady has players who are on their way to a room start its match.
func getReady(players ...*player) {
	for _, p := range players {
		p.awaitLobby()
	}
	for _, p := range players {
		p.tap(device.KeyR)
	}
}

func (p *player) awaitLobby() {
	p.t.Helper()
	p.awaitScreen("Room: ")
	p.await("the other's first note", func(status *match.OnlineStatus) bool { return status.Lobby.Talks })
}

// online returns the status of the match that the player is in.
func (p *player) online() *match.OnlineStatus {
	for _, s := range p.screens {
		if online, ok := s.(*onlineScreen); ok {
			return online.match.Status()
		}
	}
	p.t.Fatalf("the screen is %q, and not online", p.window.title)
	return nil
}

func (p *player) await(what string, done func(*match.OnlineStatus) bool) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(p.online()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("waited in vain for %s; the screen is %q", what, p.window.title)
		}
	}
	p.look()
}

func TestOneKeyEachStartsARematchOnAFreshMaze(t *testing.T) {
	for _, mode := range []modes.Mode{modes.Duel, modes.Classic} {
		t.Run(mode.String(), func(t *testing.T) { playRematch(t, mode) })
	}
}

func playRematch(t *testing.T, mode modes.Mode) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	config := ann.onlineConfig()
	if config.Wish = (modes.Plan{Mode: mode}).Wish(); mode == modes.Duel {
		rules := &config.Wish.Duel.Rules
		rules.CountdownTicks, rules.RoundTicks, rules.PauseTicks, rules.MaxRounds = 10, 10, 10, 1
		rules.CloseTicks, rules.WarnTicks = 5, 0
	} else {
		rules := &config.Wish.Classic.Rules
		rules.CountdownTicks, rules.RoundTicks, rules.PauseTicks, rules.MaxRounds = 10, 10, 10, 1
	}
	host := match.Host(config)
	ann.ShowOnline(host)
	ann.awaitScreen("Hosting")
	bo.pasteAndJoin(host.Status().Room.Invite)
	getReady(ann, bo)
	ann.awaitScreen("Result")
	bo.awaitScreen("Result")

	first := host.Status()
	ann.tap(device.KeyR)
	bo.tap(device.KeyR)
	for deadline := time.Now().Add(time.Minute); host.Status().Serial == first.Serial && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	if second := host.Status(); second.ConfirmedWorld.Seed == first.ConfirmedWorld.Seed || second.RematchAsked {
		t.Errorf("the rematch has seed %d, like the first; or it is still asked for", second.ConfirmedWorld.Seed)
	}
}

func TestATypoIsNamedOnTheJoinScreenAndEscapeCancelsASearch(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	code := ann.host()
	ann.quit()
	ann.closing.Wait()

	bo.choose(rowJoin)
	bo.tap(device.KeyW) // keys put nothing in the field, whatever the layout
	bo.handle(device.TextEvent{Text: code[:10]})
	bo.tap(device.KeyEnter)
	bo.wantScreen("Join a game")
	if problem := bo.screens[1].(*joinScreen).problem; !strings.Contains(problem, "has 9") {
		t.Errorf("the screen says %q", problem)
	}

	bo.handle(device.TextEvent{Text: code[10:]})
	bo.tap(device.KeyEnter)
	bo.wantScreen("Connecting")
	bo.tap(device.KeyEscape)
	bo.wantScreen("Join a game")
	bo.tap(device.KeyEnter)
	bo.awaitScreen("No match")
}

func TestAPastedMessageJoinsHoweverAChatChangedIt(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	code := ann.host()

	bo.choose(rowJoin)
	bo.window.clipboard = "my code is\n" + strings.Replace(code, "-", "\u200b\u2011\r\n> ", 1) + " see you"
	bo.handle(device.PasteEvent{})
	if shown := bo.screens[1].(*joinScreen).text; shown != code {
		t.Errorf("the field shows %q", shown)
	}
	bo.tap(device.KeyEnter)
	bo.awaitScreen("Room: Ann 0-0 Bo")
}

// host opens a game on this network, and returns its code.
func (p *player) host() string {
	p.choose(rowHost)
	p.choose(0)
	p.awaitScreen("Hosting")
	return strings.Fields(p.window.title)[1]
}
