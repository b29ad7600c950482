// Sand is a whole game on package p2p, in a terminal. Its state is 130 KB of
// slices, it runs at 30 ticks a second, and it owns its loop.
//
//	go run ./docs/examples/sand host
//	go run ./docs/examples/sand join CODE
//	go run ./docs/examples/sand check A.btrec B.btrec
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/docs/examples/sand/internal/sand"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/record"
)

type (
	config = p2p.Config[sand.State, sand.Input]
	conn   = p2p.Conn[sand.State, sand.Input]
)

var (
	network p2p.Network
	colour  = flag.String("colour", "red", fmt.Sprint("your sand's colour, one of ", sand.Colours))
	seconds = flag.Uint("seconds", 60, "a host's length of the match, up to 255")
	replays = flag.String("record", "", "keep a recording in this `directory`")
)

func main() {
	flag.TextVar(&network.Bind, "bind", netip.Addr{}, "listen on this `address` only")
	flag.StringVar(&network.Relay, "relay", "", "host on the relay at this `address`")
	flag.StringVar(&network.SeatDir, "seats", "", "keep the key in this `directory`, to rejoin after a crash")
	flag.Parse()
	network.RelayKey = os.Getenv("RELAY_KEY") // the same as its relay's, if that has one
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "sand:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "host":
		return play(func(cfg config) (*conn, error) { return p2p.Open(cfg, network) })
	case len(args) == 2 && args[0] == "join":
		return play(func(cfg config) (*conn, error) { return p2p.Dial(args[1], cfg, network) })
	case len(args) == 3 && args[0] == "check":
		return check(args[1], args[2])
	}
	return errors.New("usage: sand [flags] host | join CODE | check FILE FILE; -help lists the flags")
}

func play(connect func(config) (*conn, error)) (err error) {
	chosen := slices.Index(sand.Colours, *colour)
	if chosen < 0 || *seconds > 255 {
		return fmt.Errorf("choose a colour from %v, and up to 255 seconds", sand.Colours)
	}
	ui, err := openTerminal()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ui.close()) }()

	cfg := config{Game: sand.Game{}, Wish: sand.Wish(chosen, uint8(*seconds)), Input: ui.input}
	if *replays != "" {
		recorder, refused := record.NewRecorder(sand.Game{}, record.Options{Create: record.InDir(*replays)})
		if refused != nil {
			return refused
		}
		cfg.Journal = recorder
		defer func() { err = errors.Join(err, recorder.Close()) }()
	}
	c, err := connect(cfg)
	if err != nil {
		return err
	}
	return errors.Join(loop(c, ui), c.Close())
}

// loop is the engine's own: read the keys, update, draw.
func loop(c *conn, ui *terminal) error {
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	frames := time.NewTicker(time.Second / sand.Rate)
	defer frames.Stop()
	for {
		<-frames.C
		taunt, quit := ui.readKeys()
		seat := c.Update()
		for _, event := range seat.Events() {
			switch event := event.(type) {
			case p2p.Hosting:
				ui.say("your friend joins with: " + event.Invite)
			case p2p.Started:
				ui.player, taunt = int(event.Player), true
			case p2p.Message:
				ui.say(fmt.Sprintf("they say %.60q", event.Data))
			case p2p.Notice:
				ui.say(event.Message)
			case p2p.Finished:
				ui.say(fmt.Sprintf("the score is %v, hash %016x", seat.StateAt(event.Tick).Score(), event.Hash))
				quit = true
			}
		}
		if taunt {
			if err := seat.Send([]byte("I shall bury you")); err != nil {
				ui.say(err.Error())
			}
		}
		if quit || interrupted.Err() != nil {
			seat.Leave()
		}
		if seat.Done() {
			return seat.Err()
		}
		ui.draw(seat.State())
	}
}

// check says whether, where and on whose machine a match went wrong.
func check(paths ...string) error {
	var sources []record.Source[sand.State, sand.Input]
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		reader, err := record.NewReader(sand.Game{}, bytes.NewReader(data))
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		sources = append(sources, reader)
	}
	report, err := record.Compare(sand.Game{}, sources[0], sources[1])
	if err == nil {
		fmt.Println(report)
	}
	return err
}
