package main

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// listen takes a port on loopback, and never answers on it.
func listen(t *testing.T) *net.UDPConn {
	t.Helper()
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	return socket
}

func TestBadInputGetsOneClearLineAndItsStatus(t *testing.T) {
	t.Parallel()
	taken := listen(t)
	code, err := invite.NewCode(netsim.New(1, netsim.Clean()).Rand())
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t)
	u.file("ragged.txt", "#######\n#1...2#\n####\n")
	u.file("letter.btr", "Dear Ann, this is no replay.")

	for _, c := range []struct {
		args, says string
		status     int
	}{
		{"frob", `no command "frob"`, exitBadInput},
		{"host --nope", "no flag --nope", exitBadInput},
		{"host --port", "missing after --port", exitBadInput},
		{"host --port 65536", "0 to 65535", exitBadInput},
		{"host extra", "takes no argument", exitBadInput},
		{"host --bind localhost", "not an IP address", exitBadInput},
		{"host --ticks 0", "--ticks", exitBadInput},
		{"host --seed -1", "--seed", exitBadInput},
		{"host --mode chess", "classic or ricochet", exitBadInput},
		{"play --variant jelly", "choose from standard, one-hit", exitBadInput},
		{"play --handicap 5", "from -4 to 4", exitBadInput},
		{"play --handicap -1 --mode ricochet", "only for the duel", exitBadInput},
		{"play --one-hit --mode classic", "only for the duel", exitBadInput},
		{"host --delay soon", "--delay", exitBadInput},
		{"host --max-rollback 0", "1 to 60", exitBadInput},
		{"host --bot cat", "fighter or random", exitBadInput},
		{"host --inject-desync 3,x", `"x" is not`, exitBadInput},
		{"host --clock-rate NaN", "--clock-rate", exitBadInput},
		{"host --relay a:b", "--relay", exitBadInput},
		{"host --maze ragged.txt", "ragged.txt", exitBadInput},
		{"host --headless --relay-only", "relay", exitBadInput},
		{"host --headless --internet --relay 127.0.0.1", "not both", exitBadInput},
		{fmt.Sprint("host --headless --port ", taken.LocalAddr().(*net.UDPAddr).Port), "another port", exitFailed},
		{"join", "needs the code", exitBadInput},
		{"join K7M4Q", "10 characters", exitBadInput},
		{"join K7M4Q-X9P2T or 14D2P-F2DBN", "two different codes", exitBadInput},
		{"watch K7M4Q-X9P2T.btr", "K7M4Q-X9P2T.btr", exitBadInput},
		{"join " + code.Watch().String(), "watch code", exitBadInput},
		{"join " + code.String(), "--headless", exitFailed}, // there is no display
		{"host --headless=no", `--headless must be true or false, not "no"`, exitBadInput},
		{"watch game", "no file has that name", exitBadInput},
		{"check letter.btr --from 5", "only for --trace", exitBadInput},
		{"check letter.btr --ticks 5", "only for the self-test", exitBadInput},
		{"maze pillars --size 9x9", "only for generating", exitBadInput},
		{"watch letter.btr", "not a Backtrack replay", exitBadInput},
		{"watch gone.btr", "gone.btr", exitBadInput},
		{"check letter.btr", "not a Backtrack replay", exitBadInput},
		{"check a b c", "one or two", exitBadInput},
		{"maze --size 5x5", "7 to 31", exitBadInput},
		{"demo --loss 90%", "--loss", exitBadInput},
	} {
		p := u.start(c.args).wantExit(c.status)
		if said := p.stderr.String(); strings.Count(said, "\n") != 1 || !strings.Contains(said, c.says) || p.stdout.Len() > 0 {
			t.Errorf("%s: said %q and %q, want one line with %q", c.args, said, &p.stdout, c.says)
		}
	}
	if e := u.start("join --nope --json").wantExit(exitBadInput).next("error"); e["reason"] != "usage" {
		t.Errorf("with --json: %v", e)
	}
}

func TestABadVariableIsNamedAndOneForAnotherUseIsIgnored(t *testing.T) {
	t.Parallel()
	for entry, want := range map[string]string{
		"BACKTRACK_PORT=x":       `BACKTRACK_PORT: "x" is not`,
		"BACKTRACK_HEADLESS=yes": `BACKTRACK_HEADLESS must be true or false, not "yes"`,
	} {
		if said := newUser(t, entry).start("host").wantExit(exitBadInput).stderr.String(); !strings.Contains(said, want) {
			t.Errorf("%s: said %q", entry, said)
		}
	}
	newUser(t, "BACKTRACK_SEED=1").start("maze Pillars").wantExit(exitOK)
}

func TestHeadlessIsAdvisedOnlyWhereItExists(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]bool{"": false, "play": false, "demo": false, "host": true} {
		if said := newUser(t).start(args).wantExit(exitFailed).stderr.String(); strings.Contains(said, "--headless") != want {
			t.Errorf("%q: said %q", args, said)
		}
	}
}

func TestAFullDiskIsNotBlamedOnTheReplay(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no device that is always full")
	}
	t.Cleanup(func() { _ = full.Close() })
	replay, err := filepath.Abs("../../client/internal/archive/btr/testdata/v1-classic.btr")
	if err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{"check", "check --trace"} {
		p := newUser(t).command(args, replay)
		p.Stdout = full
		p.start().wantExit(exitFailed)
	}
}

func TestFlagsMayStandAnywhere(t *testing.T) {
	app := new(program).app()
	for args, want := range map[string]string{
		"join A B --name -- --json":      "join --name -- --json -- A B",
		"--port 1 --headless host":       "host --port 1 --headless",
		"check a -- -b":                  "check -- a -b",
		"join A --port=1 --name":         "join --port=1 --name",
		"join A B -h":                    "join -h",
		"join A -X9P2T –name B -> -json": "join --name B -json -- A -X9P2T ->",
		"--version":                      "--version",
	} {
		if got := commandFirst(app, strings.Fields("backtrack "+args)); !slices.Equal(got[1:], strings.Fields(want)) {
			t.Errorf("%s: got %q", args, got)
		}
	}
}

func TestTimesAndSharesAreReadAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{"150", "150ms", "0.15s"} {
		if got, err := durationUpTo(time.Second)(text); got != 150*time.Millisecond {
			t.Errorf("%s is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"5", "5%", "0.05"} {
		if got, err := shareUpTo(0.5)(text); got != 0.05 {
			t.Errorf("%s is %v, %v", text, got, err)
		}
	}
}

func TestAPrintedMazeIsReadBack(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	printed := u.start("maze --seed 3 --size 13x10").wantExit(exitOK).stdout.String()
	again := u.start("maze", u.file("saved.txt", strings.ReplaceAll(printed, "\n", "\r\n"))).wantExit(exitOK).stdout.String()
	if len(printed) != 14*10 || again != printed {
		t.Errorf("printed:\n%sand then:\n%s", printed, again)
	}
}

func TestVersionNamesAllFour(t *testing.T) {
	said := newUser(t).start("--version").wantExit(exitOK).stdout.String()
	for _, word := range []string{release, "protocol", "rules", "replay"} {
		if !strings.Contains(said, word) {
			t.Errorf("%q lacks %q", said, word)
		}
	}
}

func TestVersionIsOneLineOnStdout(t *testing.T) {
	said := newUser(t).start("--version").wantExit(exitOK)
	if want := "backtrack version " + release + " (protocol 2, rules 2, replay 1)\n"; said.stdout.String() != want {
		t.Errorf("it printed %q, want %q", said.stdout.String(), want)
	}
	if more := said.stderr.String(); more != "" {
		t.Errorf("it added %q", more)
	}
}

func TestTheDefaultRelayComesFromTheSettingsAndABrokenFileOnlyWarns(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the settings are elsewhere on this system")
	}
	t.Parallel()
	name := filepath.Join("backtrack", "settings.toml")
	u := newUser(t)
	silent := fmt.Sprint(listen(t).LocalAddr().(*net.UDPAddr).Port)
	u.file(name, "relay = '127.0.0.1:"+silent+"'")
	if said := u.start("host --headless").wantExit(exitFailed).stderr.String(); !strings.Contains(said, silent) {
		t.Errorf("said %q", said)
	}
	overridden := u.start("host"+headless+"--relay", "")
	overridden.next("hosting")
	overridden.signal(os.Interrupt)
	overridden.wantExit(exitOK)

	u.file(name, "\nvolume = loud")
	host := u.start("host" + headless)
	host.next("hosting")
	host.signal(os.Interrupt)
	if said := host.wantExit(exitOK).stderr.String(); !strings.Contains(said, "settings.toml: line 2") {
		t.Errorf("said %q", said)
	}
}

func TestTextFromOutsideStaysTextInEveryMessage(t *testing.T) {
	t.Parallel()
	const hostile = "a\x1b[2J\u009b\u202e\nforged"
	u := newUser(t)
	arguments := []string{hostile, "--" + hostile}
	if runtime.GOOS != "windows" { // which allows no such name
		recording, err := os.ReadFile("../../client/internal/archive/btr/testdata/v1-classic.btr")
		if err != nil {
			t.Fatal(err)
		}
		arguments = append(arguments, u.file(hostile+".btr", string(recording)))
	}
	for _, command := range []string{
		"", "help", "check", "check --json", "check --trace --from 999999", "watch --headless", "watch --headless --json",
		"maze", "join --json", "host --maze", "doctor --relay", "doctor --json --stun",
	} {
		for _, argument := range arguments {
			p := u.start(command, argument)
			p.wait()
			for line := range strings.SplitSeq(p.stdout.String()+p.stderr.String(), "\n") {
				if plain.Mark(line) != line || strings.HasPrefix(line, "forged") {
					t.Errorf("%s %q printed %q", command, argument, line)
				}
			}
		}
	}
}
