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
)

func TestBadInputGetsOneClearLineAndItsStatus(t *testing.T) {
	t.Parallel()
	taken, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = taken.Close() })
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
		{"join " + code.Keys().Watch.String(), "watch code", exitBadInput},
		{"join " + code.String(), "--headless", exitFailed}, // there is no display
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

func TestFlagsMayStandAnywhere(t *testing.T) {
	app := new(program).app()
	for args, want := range map[string]string{
		"join A B --name -- --json": "join --name -- --json -- A B",
		"--port 1 --headless host":  "host --port 1 --headless",
		"check a -- -b":             "check -- a -b",
		"join A --port=1 --name":    "join --port=1 --name",
		"--version":                 "--version",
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

func TestTheDefaultRelayComesFromTheSettingsAndABrokenFileOnlyWarns(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the settings are elsewhere on this system")
	}
	t.Parallel()
	name := filepath.Join("backtrack", "settings.toml")
	u := newUser(t)
	u.file(name, "relay = 'from-settings:x'")
	if said := u.start("host --headless").wantExit(exitBadInput).stderr.String(); !strings.Contains(said, "from-settings") {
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
