//go:build js || (cgo && !nosdl)

// Pucks is a whole game on package p2p, in its own SDL loop: four players on two
// machines, with analogue sticks and sounds. One loop shows every kind of match.
//
//	go run ./docs/examples/pucks host [CODE, to resume]
//	go run ./docs/examples/pucks join CODE
//	go run ./docs/examples/pucks watch CODE
//	go run ./docs/examples/pucks offline
//	go run ./docs/examples/pucks replay FILE
//
// Each player takes a gamepad. Without one, the first has WASD and Shift, and the second is a bot.
// Compiled for js/wasm, the same program plays on the canvas of the page in this folder.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/netip"
	"os"

	"github.com/backtrack-game/backtrack/docs/examples/pucks/rules"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

type (
	config = p2p.Config[rules.State, rules.Input]
	view   = p2p.View[rules.State]
)

var (
	network p2p.Network
	seconds = flag.Uint("seconds", 60, "a host's length of the match, up to 255")
	replays = flag.String("record", "", "keep a recording in this `directory`")
)

func main() {
	flag.TextVar(&network.Bind, "bind", netip.Addr{}, "listen on this `address` only")
	flag.StringVar(&network.Relay, "relay", "", "host on the relay at this `address`")
	flag.StringVar(&network.SeatDir, "seats", "", "keep the key in this `directory`, to rejoin after a crash")
	flag.Parse()
	network.RelayKey = os.Getenv("BACKTRACK_RELAY_KEY") // the same as its relay's, if that has one
	if err := run(flag.Arg(0), flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
}

func run(command, argument string) (err error) {
	d, err := openDevices()
	if err != nil {
		return err
	}
	defer d.close()

	team := 0
	if command == "join" {
		team = 1
	}
	cfg := config{Game: rules.Game{}, Wish: []byte{byte(min(*seconds, 255))}}
	cfg.Input = func(s *rules.State) rules.Input { return d.input(s, team) }
	if *replays != "" {
		recorder, refused := record.NewRecorder(cfg.Game, record.Options{Create: record.InDir(*replays)})
		if refused != nil {
			return refused
		}
		cfg.Journal = recorder
		defer func() { err = errors.Join(err, recorder.Close()) }()
	}
	update, end, err := start(command, argument, cfg)
	if err != nil {
		return err
	}
	return errors.Join(loop(d, update), end())
}

// start begins a match of any kind. The rest of the program cannot tell which.
func start(command, argument string, cfg config) (update func() view, end func() error, err error) {
	switch command {
	case "host":
		network.Resume = argument
		conn, err := p2p.Open(cfg, network)
		return func() view { return conn.Update() }, conn.Close, err
	case "join":
		conn, err := p2p.Dial(argument, cfg, network)
		return func() view { return conn.Update() }, conn.Close, err
	case "watch":
		conn, err := p2p.Spectate(argument, cfg.Game, network)
		return func() view { return conn.Update() }, conn.Close, err
	case "offline":
		local, err := p2p.Offline(cfg, func(s *rules.State) rules.Input { return rules.Input{rules.Bot(s, 2), rules.Bot(s, 3)} })
		return func() view { return local.Update() }, func() error { return nil }, err
	case "replay":
		file, err := os.Open(argument)
		if err != nil {
			return nil, nil, err
		}
		replay, err := record.Open(cfg.Game, file)
		if err != nil {
			return nil, nil, errors.Join(err, file.Close())
		}
		playback := record.Play(replay)
		return func() view { return playback.Update() }, file.Close, nil
	}
	return nil, nil, errors.New("usage: pucks [flags] host [CODE] | join CODE | watch CODE | offline | replay FILE; -help lists the flags")
}

// loop is the engine's own: read the controls, update, play sounds, draw.
func loop(d *devices, update func() view) error {
	for {
		quit := d.awaitFrame()
		match := update()
		for _, event := range match.Events() {
			quit = hear(event, match) || quit
		}
		for _, effect := range match.Effects() {
			sound(d, effect)
		}
		if quit {
			match.Leave()
		}
		if match.Done() {
			return match.Err()
		}
		if err := d.draw(picture(match)); err != nil {
			return err
		}
	}
}

func hear(event p2p.Event, match view) (over bool) {
	switch event := event.(type) {
	case p2p.Hosting:
		fmt.Printf("your friend joins with: %s\nanyone watches with: %s\n", cmp.Or(event.Link, event.Invite), cmp.Or(event.WatchLink, event.Watch))
	case p2p.Started:
		fmt.Println("playing from tick", event.Tick)
	case p2p.Notice:
		fmt.Println(event.Message)
	case p2p.Finished:
		fmt.Printf("the score is %v, hash %016x\n", match.StateAt(event.Tick).Goals, event.Hash)
		return true
	}
	return false
}

// sound plays a clack at once, since a wrong one is soon forgotten. A goal's horn waits until it is certain.
func sound(d *devices, effect rollback.Effect[any]) {
	switch value := effect.Value.(type) {
	case rules.Clack:
		if effect.Status == rollback.Happened {
			d.beep(880, 30)
		}
	case rules.Goal:
		if effect.Status == rollback.Certain {
			d.beep(220, 400)
			fmt.Println("a goal for team", value.Team+1)
		}
	}
}
