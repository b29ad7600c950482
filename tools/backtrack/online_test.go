package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/sim/modes"
)

const headless = " --headless --bot random --json "

func needSignals(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a process a signal")
	}
}

func TestTwoPlayersAndASpectatorEndOnOneHashThatTheReplaysHold(t *testing.T) {
	t.Parallel()
	ann, bo := newUser(t), newUser(t, "BACKTRACK_NAME=Bo\x1b[2J\nerror")
	host := ann.start("host --ticks 300 --seed 42 --mode ricochet" + headless)
	room := host.next("hosting")
	// The spectator goes first, so that a slow start cannot make it miss the match.
	spectator := newUser(t).start("watch --headless --json", room.text("watch"))
	guest := bo.start("join", strings.ToLower(room.text("invite")), "--headless", "--json", "--record", "bo's.btr")
	for seat, p := range []*process{host, guest} {
		if e := p.next("started"); e["player"] != float64(seat+1) || e["maze_seed"] != 42.0 || p.next("path")["path"] != "direct" {
			t.Errorf("seat %d started with %v", seat+1, e)
		}
	}
	summary := wantSameEnd(300, host, guest, spectator)

	for field := range strings.FieldsSeq("path input_delay rtt_ms loss rollbacks mean_rollback max_rollback stalled_ticks desyncs resyncs replay") {
		if summary[field] == nil {
			t.Errorf("the summary has no %s", field)
		}
	}
	for line := range strings.Lines(host.stdout.String()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("stdout has words: %q", line)
		}
	}
	if words := host.stderr.String(); !strings.Contains(words, "Bo") || strings.Contains(words, "\x1b") || strings.Contains(words, "\nerror") {
		t.Errorf("the guest's name is not plain text in:\n%q", words)
	}
	check := bo.start("check", summary.text("replay"), "bo's.btr", "--json").wantExit(exitOK)
	if verdict := <-check.events; verdict["verdict"] != "same" || verdict["hash"] != summary["hash"] {
		t.Errorf("check says %v", verdict)
	}
	if played := bo.start("watch bo's.btr --headless --json").next("summary"); played["hash"] != summary["hash"] {
		t.Errorf("the replay ends on %v", played)
	}
}

func TestASpectatorWhoComesLateIsToldWhoIsPlaying(t *testing.T) {
	t.Parallel()
	host := newUser(t).start("host --name Ann" + headless)
	room := host.next("hosting")
	newUser(t).start("join --name Bo" + headless + room.text("invite")).next("started")
	// The first wakes the host's referee, so the second is sent the state at once, ahead of the names.
	for range 2 {
		started := newUser(t).start("watch --headless --json", room.text("watch")).next("started")
		if fmt.Sprint(started["names"]) != "[Ann Bo]" {
			t.Errorf("started %v", started)
		}
	}
}

func TestAScriptGetsTheDuelUnlessItAsksForAnotherMode(t *testing.T) {
	for flags, mode := range map[string]string{"": "duel", "--mode classic": "classic", "--one-hit": "duel"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			host := u.start("host --ticks 60" + headless + flags)
			guest := u.start("join --inject-desync 20" + headless + host.next("hosting").text("invite"))
			if started := guest.next("started"); started["mode"] != mode {
				t.Errorf("started %v", started)
			}
			summary := wantSameEnd(60, guest, host)
			played := u.start("watch --headless --json", summary.text("replay")).next("summary")
			if played["hash"] != summary["hash"] || played["desyncs"] != 1.0 || played["resyncs"] != 1.0 {
				t.Errorf("the match ended on %v, and its replay on %v", summary, played)
			}
		})
	}
}

func TestADesyncOnEitherSideIsRepairedAndItsCommandNamesTheTick(t *testing.T) {
	for wrong := range 2 {
		t.Run(fmt.Sprint("player ", wrong+1), func(t *testing.T) {
			t.Parallel()
			var flags [2]string
			flags[wrong] = "--inject-desync 45"
			u := newUser(t)
			host := u.start("host --mode classic --ticks 120" + headless + flags[0])
			guest := u.start("join" + headless + flags[1] + " " + host.next("hosting").text("invite"))
			for _, p := range []*process{host, guest} {
				desync, resync := p.next("desync"), p.next("resync")
				if desync["tick"].(float64) < 45 || resync["source"] != "self" || fmt.Sprint(resync["wrong"]) != fmt.Sprint([]int{wrong + 1}) {
					t.Errorf("got %v and %v", desync, resync)
				}
			}
			wantSameEnd(120, host, guest)

			_, command, _ := strings.Cut([]*process{host, guest}[wrong].stderr.String(), "  backtrack check ")
			file, _, _ := strings.Cut(command, "\n")
			if said := u.start("check", strings.Trim(file, `'"`)).wantExit(exitFailed).stdout.String(); !strings.Contains(said, "tick 45: players[1].hp") {
				t.Errorf("check says:\n%s", said)
			}
			if played := u.start("watch --headless --json", strings.Trim(file, `'"`)).next("summary"); played["desyncs"] != 1.0 || played["resyncs"] != 1.0 {
				t.Errorf("the replay's summary is %v", played)
			}
		})
	}
}

// awaitRecorded waits until a replay that is being written opens and reaches a tick.
func awaitRecorded(t *testing.T, path string, tick int32) {
	t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		content, _ := os.ReadFile(path) // until it is there, it is empty and does not open
		if recording, err := record.Open(modes.Game{}, bytes.NewReader(content)); err == nil && int32(recording.Last()) >= tick {
			return
		}
	}
	t.Fatalf("%s never reached tick %d", path, tick)
}

func TestAKilledGuestLeavesAReplayAndRejoinsWithTheSameCommand(t *testing.T) {
	t.Parallel()
	ann, bo := newUser(t), newUser(t)
	host := ann.start("host --ticks 900" + headless) // far longer than it takes to kill the guest
	join, replay := "join "+host.next("hosting").text("invite")+headless+"--record", bo.home+"/game.btrec"
	guest := bo.start(join, replay)
	awaitRecorded(t, replay, 60)
	guest.signal(os.Kill)
	stopped := host.next("interrupted")["tick"].(float64)

	verdict := <-bo.start("check --json", replay).wantExit(exitOK).events
	if verdict["truncated"] != true || verdict["ticks"].(float64) < stopped-60 {
		t.Errorf("after a kill at tick %v, check says %v", stopped, verdict)
	}
	guest = bo.start(join, replay)
	if e := guest.next("started"); e["tick"].(float64) < 60 {
		t.Errorf("rejoined with %v", e)
	}
	host.next("resumed")
	if second := wantSameEnd(900, guest, host).text("replay"); second == replay {
		t.Error("the first replay was overwritten")
	}
}

func TestCtrlCTellsTheOtherSideAndCompletesTheReplay(t *testing.T) {
	needSignals(t)
	t.Parallel()
	u := newUser(t)
	host := u.start("host" + headless)
	replay := filepath.Join(t.TempDir(), "guest.btrec")
	guest := u.start("join"+headless, "--record", replay, host.next("hosting").text("invite"))
	host.next("started")
	guest.next("started")
	awaitRecorded(t, replay, 1) // the file comes with the first shot
	guest.signal(os.Interrupt)
	guest.next("summary")
	guest.wantExit(exitOK)
	if e := host.next("error"); e["reason"] != "peer_left" {
		t.Errorf("the host says %v", e)
	}
	host.wantExit(exitFailed)
	if verdict := <-u.start("check --json", replay).wantExit(exitOK).events; verdict["truncated"] != false {
		t.Errorf("check says %v", verdict)
	}
}

func TestAClosedStdoutDoesNotEndTheMatch(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	host := u.start("host --ticks 30" + headless)
	guest := u.command("join"+headless, host.next("hosting").text("invite"))
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	guest.Stdout = writer
	guest.start().wantExit(exitOK)
	wantSameEnd(30, host)
	if err := writer.Close(); err != nil {
		t.Error(err)
	}
}

func TestAllThatAHostPrintsJoinsAsUnquotedWords(t *testing.T) {
	t.Parallel()
	host := newUser(t).start("host --ticks 30" + headless)
	room := host.next("hosting")
	message := fmt.Sprintf("Hosting %s -> To play: backtrack join %s - To watch: backtrack watch %s —json",
		room["code"], strings.ReplaceAll(room.text("invite"), "-", "\u2011"), room["watch"])
	wantSameEnd(30, newUser(t).start("join --headless "+message), host)
}

func TestAReplyCodeThatMailHasWrappedIsTakenFromStdin(t *testing.T) {
	t.Parallel()
	silent := listen(t)
	host := newUser(t).command("host --internet"+headless+"--stun", listen(t).LocalAddr().String())
	stdin, err := host.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	code, err := invite.ParseCode(host.start().next("hosting").text("code"))
	if err != nil {
		t.Fatal(err)
	}
	reply := p2ptest.ReplyCode(code, netip.MustParseAddrPort(silent.LocalAddr().String()))
	if _, err := fmt.Fprintf(stdin, "> here it is: %s\r\n> %s, thanks\r\n", reply[:18], reply[18:]); err != nil {
		t.Fatal(err)
	}
	// A host that has taken a reply opens its NAT toward the address in it.
	if err := silent.SetReadDeadline(time.Now().Add(patience)); err != nil {
		t.Fatal(err)
	}
	if _, err := silent.Read(make([]byte, 1500)); err != nil {
		t.Error(err)
	}
}
