package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// parse reads a command's flags as the program does.
func parse(t *testing.T, name string, args ...string) *options {
	t.Helper()
	app := (&program{}).app()
	command, set := app.Command(name), flag.NewFlagSet(name, flag.ContinueOnError)
	for _, f := range command.Flags {
		if err := f.Apply(set); err != nil {
			t.Fatal(err)
		}
	}
	if err := set.Parse(args); err != nil {
		t.Fatal(err)
	}
	c := cli.NewContext(app, set, nil)
	c.Command = command
	return &options{Context: c}
}

func TestEveryFlagOfASeatOutlivesACrashButThoseOfThePlanAndTheOutput(t *testing.T) {
	const notKept = " mode variant one-hit handicap maze seed ticks resume json show-addresses "
	for _, command := range []string{"host", "join"} {
		for _, f := range parse(t, command).Command.Flags {
			name, value := f.Names()[0], t.TempDir()
			if _, isSwitch := f.(*cli.BoolFlag); isSwitch {
				value = "true"
			}
			first, again := parse(t, command, "--"+name+"="+value), parse(t, command)
			again.restoreFlags(first.flagsToKeep())
			kept := again.err == nil && again.given(name) && reflect.DeepEqual(again.flagsToKeep(), first.flagsToKeep())
			if kept == strings.Contains(notKept, " "+name+" ") {
				t.Errorf("%s --%s: kept is %v", command, name, kept)
			}
		}
	}
}

func TestAFlagOrVariableThatIsGivenAgainWins(t *testing.T) {
	saved := parse(t, "host", "--name=Ann", "--relay-only", "--stay", "--no-port-probing", "--dht=", "--mailbox=", "--stun=a").flagsToKeep()
	t.Setenv("BACKTRACK_NAME", "Bo")
	t.Setenv("BACKTRACK_RELAY_ONLY", "")
	t.Setenv("BACKTRACK_NO_PORT_PROBING", "0")
	again := parse(t, "host", "--stay=false", "--dht=node", "--stun=b")
	again.restoreFlags(saved)
	const want = "map[dht:[node] mailbox:[] name:[Bo] no-port-probing:[false] relay-only:[true] stay:[false] stun:[b]]"
	if got := fmt.Sprint(again.flagsToKeep()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestPlayersWhoComeBackWithNoFlagsKeepToTheRelayAndTheirNames(t *testing.T) {
	t.Parallel()
	const ticks = 600
	ann, bo := newUser(t), newUser(t)
	ann.file("backtrack/settings.toml", fmt.Sprintf("name = 'Ann'\ndelay = 3\nrelay = '%s'\n", startRelay(t)))
	host := ann.start(fmt.Sprint("host --relay-only --stay --record first.btrec --ticks ", ticks, headless))
	room := host.next("hosting")
	guest := bo.start("join --name Bo --relay-only --delay 2" + headless + room.text("invite"))
	host.next("started")
	guest.next("started")

	ann.file("backtrack/settings.toml", "name = 'Changed'\ndelay = 0\n")
	host.signal(os.Kill)
	guest.next("interrupted")
	host = ann.start("host --json --resume", room.text("code"))
	host.next("started")
	guest.next("resumed")
	guest.signal(os.Kill)
	host.next("interrupted")
	guest = bo.start("join --json", room.text("code"))
	if names := fmt.Sprint(guest.next("started")["names"]); names != "[Ann Bo]" {
		t.Errorf("they came back as %s", names)
	}
	theirs, ours := wantSameEnd(ticks, guest), host.next("summary")
	for delay, summary := range map[float64]event{3: ours, 2: theirs} {
		if summary["path"] != "relayed" || summary["sent_direct_bytes"] != 0.0 || summary["input_delay"] != delay {
			t.Errorf("a player ended with %v", summary)
		}
	}
	if replay := ours.text("replay"); !strings.HasPrefix(filepath.Base(replay), "first") {
		t.Errorf("the host recorded to %s", replay)
	}
	bo.start("join" + headless + room.text("invite")).next("started") // so the host has stayed
}

func TestAHostWhoseChoicesCannotBeReadDoesNotResume(t *testing.T) {
	t.Parallel()
	ann := newUser(t)
	host := ann.start("host --relay-only"+headless+"--relay", startRelay(t))
	invitation := host.next("hosting").text("invite")
	host.signal(os.Kill)
	host.wait()
	keys, _ := filepath.Glob(filepath.Join(ann.home, "backtrack", "seats", "*.seat"))
	if len(keys) != 1 || os.Truncate(keys[0], 100) != nil {
		t.Fatalf("the keys are %q", keys)
	}
	again := ann.start("host"+headless+"--resume", invitation)
	if e := again.next("error"); e["reason"] != "bad_config" || !strings.Contains(e.text("message"), "cannot be read") {
		t.Errorf("got %v", e)
	}
	again.wantExit(exitBadInput)
}

func TestAResumedHostHasItsPlanButForWhatIsGivenAgain(t *testing.T) {
	t.Parallel()
	ann := newUser(t)
	host := ann.start("host --mode ricochet --seed 42 --ticks 600"+headless+"--relay", startRelay(t))
	invitation := host.next("hosting").text("invite")
	host.signal(os.Kill)
	host = ann.start("host --json --ticks 30 --resume", invitation)
	host.next("hosting")
	guest := newUser(t).start("join" + headless + invitation)
	if started := guest.next("started"); started["mode"] != "ricochet" || started["maze_seed"] != 42.0 {
		t.Errorf("started %v", started)
	}
	wantSameEnd(30, host, guest)
}
