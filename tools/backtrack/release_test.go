package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/tools/internal/released"
)

// A mix says which build's program takes each part. With no relay, the host runs its own.
type mix struct {
	host, guest, spectator, relay string
	// crashes is the index of the player who is killed, and comesBack the program that rejoins with its key.
	crashes   int
	comesBack string
}

// A duel's mix has no part for a released player. Its spectator is refused unless both it and the relay are ours.
type duelMix struct {
	mix
	refused bool
}

func TestTheReleasedProgramsPlayOursInEveryPart(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays programs that are built with no race detector")
	}
	t.Parallel()
	old, our := released.Build(t, released.Source(t)), released.Build(t, released.Today(t))
	const host, guest = 0, 1
	// These mostly wait, so they all run at once, however few the cores.
	var running sync.WaitGroup
	for name, m := range map[string]mix{
		"a released host":                    {old.Game, our.Game, our.Game, "", guest, our.Game},
		"a released guest and spectator":     {our.Game, old.Game, old.Game, "", guest, old.Game},
		"a released host on our relay":       {old.Game, our.Game, old.Game, our.Relay, host, old.Game},
		"a released guest and relay":         {our.Game, old.Game, our.Game, old.Relay, host, our.Game},
		"a guest who updates after a crash":  {our.Game, old.Game, our.Game, old.Relay, guest, our.Game},
		"a host who updates after the crash": {old.Game, old.Game, our.Game, our.Relay, host, our.Game},
	} {
		running.Go(func() { t.Run(name, m.play) })
	}
	for name, m := range map[string]duelMix{
		"the duel on our relay":             {mix{our.Game, our.Game, our.Game, our.Relay, host, our.Game}, false},
		"the duel on a released relay":      {mix{our.Game, our.Game, our.Game, old.Relay, host, our.Game}, true},
		"the duel and a released spectator": {mix{our.Game, our.Game, old.Game, "", guest, our.Game}, true},
	} {
		running.Go(func() { t.Run(name, func(t *testing.T) { m.playMode(t, "--mode duel ", m.refused) }) })
	}
	running.Go(func() { t.Run("a released guest is refused the duel", func(t *testing.T) { refuse(t, old.Game) }) })
	running.Go(func() { t.Run("a released guest is given classic", func(t *testing.T) { fallBack(t, old.Game) }) })
	running.Go(func() { t.Run("a released guest comes second", func(t *testing.T) { comeSecond(t, old.Game, "") }) })
	running.Go(func() {
		t.Run("a released guest comes second on our relay", func(t *testing.T) { comeSecond(t, old.Game, "--relay "+startRelay(t, our.Relay)) })
	})
	running.Go(func() { t.Run("a host stays on a released relay", func(t *testing.T) { stayOn(t, old.Relay) }) })
	running.Wait()
}

func (m mix) play(t *testing.T) { m.playMode(t, "", false) }

// playMode takes one match through a repair and a rejoin.
func (m mix) playMode(t *testing.T, modeFlag string, spectatorRefused bool) {
	const ticks = 600
	users := [2]*user{newUser(t), newUser(t)}
	hostArgs := fmt.Sprint("host --ticks ", ticks, headless, modeFlag)
	if m.relay != "" {
		hostArgs += "--relay " + startRelay(t, m.relay)
	}
	host := users[0].startAs(m.host, hostArgs)
	room := host.next("hosting")
	spectator := newUser(t).startAs(m.spectator, "watch --headless --json "+room.text("watch"))
	joinArgs := "join " + room.text("invite") + headless
	players := [2]*process{host, users[1].startAs(m.guest, joinArgs+"--inject-desync 30")}
	for _, p := range players {
		if resync := p.next("resync"); fmt.Sprint(resync["wrong"]) != "[2]" {
			t.Errorf("the repair was %v", resync)
		}
	}

	players[m.crashes].signal(os.Kill)
	players[1-m.crashes].next("interrupted")
	again := [2]string{hostArgs + " --resume " + room.text("invite"), joinArgs}[m.crashes]
	players[m.crashes] = users[m.crashes].startAs(m.comesBack, again)
	if started := players[m.crashes].next("started"); started["tick"].(float64) < 30 {
		t.Errorf("the rejoin began with %v", started)
	}
	if spectatorRefused {
		wantError(spectator, "relay_refused", "must all simulate the same rules")
		wantSameEnd(ticks, players[0], players[1])
	} else {
		wantSameEnd(ticks, players[0], players[1], spectator)
	}
}

func wantError(p *process, reason, words string) {
	p.tb.Helper()
	if failure := p.next("error"); failure["reason"] != reason || !strings.Contains(failure.text("message"), words) {
		p.tb.Errorf("%q ended with %v, want %s and %q", p.Args[1:], failure, reason, words)
	}
	p.wantExit(exitFailed)
}

// refuse has a host who named the duel turn an old guest away, and then play the next.
func refuse(t *testing.T, oldGame string) {
	const ticks = 200
	host := newUser(t).start(fmt.Sprint("host --mode duel --ticks ", ticks, headless))
	joinArgs := "join " + host.next("hosting").text("invite") + headless
	old := newUser(t).startAs(oldGame, joinArgs)
	wantError(old, "version_mismatch", "you need to update")
	if notice := host.next("notice"); notice["reason"] != "version_mismatch" || strings.Contains(old.stdout.String(), `"started"`) {
		t.Errorf("the host was told %v, and the guest said %s", notice, &old.stdout)
	}
	wantSameEnd(ticks, host, newUser(t).start(joinArgs))
}

// comeSecond has a host who stays play one of our guests, then an old one, and then ours again.
func comeSecond(t *testing.T, oldGame, relayFlag string) {
	const ticks = 60
	host := newUser(t).start(fmt.Sprint("host --stay --ticks ", ticks, headless, relayFlag))
	joinArgs := "join " + host.next("hosting").text("invite") + headless
	wantServed(ticks, host, newUser(t).start(joinArgs))
	wantServed(ticks, host, newUser(t).startAs(oldGame, joinArgs))
	wantServed(ticks, host, newUser(t).start(joinArgs))
	host.signal(os.Interrupt)
	host.wantExit(exitOK)
}

// stayOn has a host try to stay on a relay that cannot open a seat again. Each guest then needs a new code.
func stayOn(t *testing.T, oldRelay string) {
	const ticks = 60
	host := newUser(t).start(fmt.Sprint("host --stay --ticks ", ticks, headless, "--relay ", startRelay(t, oldRelay)))
	for range 2 {
		wantServed(ticks, host, newUser(t).start("join "+host.next("hosting").text("invite")+headless))
	}
	host.signal(os.Interrupt)
	if said := host.wantExit(exitOK).stderr.String(); !strings.Contains(said, "too old to keep a code") {
		t.Errorf("the host said:\n%s", said)
	}
}

// fallBack has an old guest join a host who named no mode. Such a host has a window, so this one is made here.
func fallBack(t *testing.T, oldGame string) {
	const ticks = 200
	told := make(observer, 100)
	host := match.Host(match.OnlineConfig{
		Network: p2p.Network{Bind: netip.MustParseAddr("127.0.0.1")}, Observer: told, Player: match.Player{Name: "Ada"},
		Terms: match.Plan{Mode: match.Duel, OrClassic: true, TickLimit: ticks}.Terms(),
	})
	defer host.Close()
	old := newUser(t).startAs(oldGame, "join "+await[p2p.Hosting](t, told).Invite+headless)
	if notice := await[p2p.Notice](t, told); notice.Reason != p2p.OlderRules {
		t.Errorf("the host was told %+v", notice)
	}
	theirs, ours := wantSameEnd(ticks, old), await[p2p.Finished](t, told)
	if said := old.stderr.String(); !strings.Contains(said, "(update to duel) against Player 2: classic") || theirs["hash"] != fmt.Sprintf("%016x", ours.Hash) {
		t.Errorf("the host ended on %+v, and the guest said:\n%s", ours, said)
	}
}

// observer passes on a match's events.
type observer chan p2p.Event

func (o observer) Event(event p2p.Event, _ *match.OnlineStatus) { o <- event }
func (observer) Warn(string)                                    {}
func (observer) Summary(match.Summary)                          {}

// await waits for an event of one type, and passes over any others.
func await[E p2p.Event](t *testing.T, events observer) (wanted E) {
	for ok := false; !ok; {
		select {
		case event := <-events:
			wanted, ok = event.(E)
		case <-time.After(patience):
			t.Fatalf("no %T came", wanted)
		}
	}
	return wanted
}

// startAs is start for another build of the program.
func (u *user) startAs(program, args string) *process {
	p := u.command(args)
	p.Path = program
	return p.start()
}

// startRelay runs a relay on loopback until the test ends, and returns its address.
func startRelay(t *testing.T, program string) string {
	relay := exec.CommandContext(t.Context(), program, "--listen", "127.0.0.1:0", "--log", "json")
	relay.Env = newUser(t).env
	log, err := relay.StderrPipe()
	if err == nil {
		err = relay.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = relay.Wait() }) // the end of the test has killed it
	for lines := bufio.NewScanner(log); lines.Scan(); {
		var entry event
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.text("udp") != "" {
			return entry.text("udp")
		}
	}
	t.Fatalf("%s never listened", filepath.Base(program))
	return ""
}
