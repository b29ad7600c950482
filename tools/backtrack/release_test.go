package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/backtrack-game/backtrack/tools/internal/released"
)

// A mix says which build's program takes each part. With no relay, the host runs its own.
type mix struct {
	host, guest, spectator, relay string
	// crashes is the index of the player who is killed, and comesBack the program that rejoins with its key.
	crashes   int
	comesBack string
}

func TestTheReleasedProgramsPlayOursInEveryPart(t *testing.T) {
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
	running.Wait()
}

// play takes one match through a repair and a rejoin.
func (m mix) play(t *testing.T) {
	const ticks = 600
	users := [2]*user{newUser(t), newUser(t)}
	hostArgs := fmt.Sprint("host --ticks ", ticks, headless)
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
	wantSameEnd(ticks, players[0], players[1], spectator)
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
