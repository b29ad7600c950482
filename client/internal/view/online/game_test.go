package online

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A player is one whose matches use real sockets, on loopback only.
type player struct{ *viewtest.Player }

func newNetPlayer(t *testing.T, name string) *player { return &player{viewtest.NewOnLoopback(t, name)} }

func (p *player) pasteAndJoin(text string) {
	p.Choose(viewtest.RowJoin)
	p.Window.Copied = text
	p.Choose(2) // Paste and join
}

func TestAGuestInterruptsPracticeAndASpectatorFollows(t *testing.T) {
	t.Parallel()
	ann, bo, cy := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo"), newNetPlayer(t, "Cy")
	ann.Choose(viewtest.RowHost)
	ann.Choose(0)
	ann.AwaitScreen("Hosting")
	ann.Choose(0)
	invite := ann.Window.Copied
	ann.Choose(3)
	watch := ann.Window.Copied
	ann.Tap(device.KeyUp, device.KeyUp, device.KeyEnter)
	if ann.Look(); !strings.Contains(ann.Window.Title, "practising") {
		t.Fatalf("the screen is %q", ann.Window.Title)
	}

	bo.pasteAndJoin("  " + invite + "\r\n")
	cy.pasteAndJoin(watch)
	getReady(ann, bo)
	for _, p := range []*player{ann, bo, cy} {
		p.AwaitScreen("Round 1: Ann 0-0 Bo")
	}

	awaitAudience("Watching: Cy.", ann, bo)

	bo.Quit()
	ann.awaitForfeit("Bo")
	ann.Tap(device.KeyEscape)
	ann.AwaitScreen("Hosting " + invite)
	cy.AwaitScreen("The seat is open")
	cy.LowerGuard()
	cy.Tap(device.KeyEnter) // a watch code cannot take it, so all there is to do is leave
	cy.WantScreen("Join a game")
}

func (p *player) awaitForfeit(by string) {
	p.T.Helper()
	p.AwaitScreen("Result")
	status := p.online()
	final := status.ConfirmedWorld
	if winner, won := final.Winner.Seat(); !won || !status.Local[winner] || final.HowItEnded(status.Names) != by+" forfeited the match" {
		p.T.Errorf("the winner is %v, since %q", final.Winner, final.HowItEnded(status.Names))
	}
}

func TestEitherPlayerConcedesAndBothAreBackInTheRoom(t *testing.T) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	gather(ann, bo)
	for quitter, row := range map[*player]int{ann: 4, bo: 2} {
		getReady(ann, bo)
		ann.AwaitScreen("Round 1")
		bo.AwaitScreen("Round 1")
		quitter.Tap(device.KeyEscape)
		quitter.Choose(row)
		quitter.WantScreen("Concede the match?")
		quitter.Choose(1)
		for _, p := range []*player{ann, bo} {
			p.AwaitScreen("Room: Ann 0-0 Bo")
			if told := quitter.Settings.Name + " called off the match."; !slices.Contains(p.Notices(), told) || p.online().Lobby.Tally.Draws > 0 {
				t.Errorf("%s was told %q, and has the tally %+v", p.Settings.Name, p.Notices(), p.online().Lobby.Tally)
			}
		}
	}
	getReady(ann, bo)
	bo.AwaitScreen("Round 1")
	ann.Quit()
	bo.awaitForfeit("Ann")
}

// getReady has players who are on their way to a lobby start its match.
func getReady(players ...*player) {
	for _, p := range players {
		p.awaitLobby()
	}
	for _, p := range players {
		p.Tap(device.KeyR)
	}
}

func (p *player) awaitLobby() {
	p.T.Helper()
	p.AwaitScreen("Room: ")
	p.await("the other's first message", func(status *match.OnlineStatus) bool { return status.Lobby.Talks })
}

// online returns the status of the match that the player is in.
func (p *player) online() *match.OnlineStatus { return p.game().match.Status() }

func (p *player) game() *gameScreen {
	for _, s := range p.Screens() {
		if game, ok := s.(*gameScreen); ok {
			return game
		}
	}
	p.T.Fatalf("the screen is %q, and not online", p.Window.Title)
	return nil
}

func (p *player) await(what string, done func(*match.OnlineStatus) bool) {
	p.T.Helper()
	p.Await(what, func() bool { return done(p.online()) })
}

func TestOneKeyEachStartsARematchOnAFreshMaze(t *testing.T) {
	for _, mode := range []modes.Mode{modes.Duel, modes.Classic} {
		t.Run(mode.String(), func(t *testing.T) { playRematch(t, mode) })
	}
}

func playRematch(t *testing.T, mode modes.Mode) {
	t.Parallel()
	ann, bo := newNetPlayer(t, "Ann"), newNetPlayer(t, "Bo")
	config := Config(ann.App)
	if config.Wish = (modes.Plan{Mode: mode}).Wish(); mode == modes.Duel {
		rules := &config.Wish.Duel.Rules
		rules.CountdownTicks, rules.RoundTicks, rules.PauseTicks, rules.MaxRounds = 10, 10, 10, 1
		rules.CloseTicks, rules.WarnTicks = 5, 0
	} else {
		rules := &config.Wish.Classic.Rules
		rules.CountdownTicks, rules.RoundTicks, rules.PauseTicks, rules.MaxRounds = 10, 10, 10, 1
	}
	host := match.Host(config)
	Show(ann.App, host)
	ann.AwaitScreen("Hosting")
	bo.pasteAndJoin(host.Status().Room.Invite)
	getReady(ann, bo)
	ann.AwaitScreen("Result")
	bo.AwaitScreen("Result")

	first := host.Status()
	ann.Tap(device.KeyR)
	bo.Tap(device.KeyR)
	for deadline := time.Now().Add(time.Minute); host.Status().Serial == first.Serial && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	if second := host.Status(); second.ConfirmedWorld.Seed == first.ConfirmedWorld.Seed || second.RematchAsked() {
		t.Errorf("the rematch has seed %d, like the first; or it is still asked for", second.ConfirmedWorld.Seed)
	}
}
