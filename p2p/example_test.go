package p2p_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"net/netip"
	"sync"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Rope is the whole state of a tug of war that lasts a second and a half.
type Rope struct{ Tick, Position int32 }

// Pull is one player's input: how hard they pull.
type Pull uint8

// Tug is the rules.
type Tug struct{}

func (Tug) ID() (string, uint16)       { return "tug", 1 }
func (Tug) Start([]byte) (Rope, error) { return Rope{}, nil }
func (Tug) Over(r *Rope) bool          { return r.Tick >= 90 }
func (Tug) Hash(r *Rope) uint64        { return uint64(r.Tick)<<32 | uint64(uint32(r.Position)) }

func (Tug) Step(r *Rope, pulls [2]Pull) {
	r.Tick++
	r.Position += int32(pulls[0]) - int32(pulls[1])
}

func (Tug) Encode(dst []byte, r *Rope) []byte {
	dst, _ = binary.Append(dst, binary.BigEndian, r) // it fails only for types of no fixed size
	return dst
}

func (Tug) Decode(r *Rope, data []byte) error {
	_, err := binary.Decode(data, binary.BigEndian, r)
	return err
}

// Two players of a tiny game meet by code over real UDP. The guest's state is
// corrupted at tick 30; each player repairs that by simulating afresh.
func Example() {
	ctx := context.Background()
	network := p2p.Network{Bind: netip.MustParseAddr("127.0.0.1")}
	options := rollback.Options{Delay: rollback.FixedDelay(0)} // so that there is something to roll back
	invites := make(chan string, 1)

	var reports [2]string
	var hashes [2]uint64
	var rollbacks [2]int
	step := func(seat *p2p.Seat[Rope, Pull]) {
		me := seat.Player()
		for _, event := range seat.Events() {
			switch event := event.(type) {
			case p2p.Hosting:
				invites <- event.Invite
			case p2p.Resync:
				reports[me] = fmt.Sprintf("repaired; player %d was wrong", event.Wrong[0])
			case p2p.Finished:
				hashes[me], rollbacks[me] = event.Hash, seat.Stats().Rollbacks
				seat.Leave()
			}
		}
	}

	var host sync.WaitGroup
	host.Go(func() {
		cfg := p2p.Config[Rope, Pull]{Game: Tug{}, Options: options, Input: func(r *Rope) Pull { return Pull(r.Tick / 7 % 3) }}
		if err := p2p.Host(ctx, cfg, network, step); err != nil {
			panic(err)
		}
	})
	cfg := p2p.Config[Rope, Pull]{Game: Tug{}, Options: options, Input: func(r *Rope) Pull { return Pull(r.Tick / 5 % 3) }}
	cfg.Tamper = func(tick rollback.Tick, r *Rope) {
		if tick == 30 {
			r.Position += 100
		}
	}
	if err := p2p.Join(ctx, <-invites, cfg, network, step); err != nil {
		panic(err)
	}
	host.Wait()

	fmt.Println("host:", reports[rollback.Host])
	fmt.Println("guest:", reports[rollback.Guest])
	fmt.Println("rolled back:", rollbacks[0]+rollbacks[1] > 0)
	fmt.Println("same result:", hashes[0] == hashes[1])
	// Output:
	// host: repaired; player 2 was wrong
	// guest: repaired; player 2 was wrong
	// rolled back: true
	// same result: true
}
