// Soak hunts for bugs in the netcode. From each seed it plays a whole match on
// a simulated network under random faults, lets the network calm down, and
// checks the outcome. A failure prints the command that repeats it.
//
// One seed in three plays a second game, with a large state, at 20 to 144 ticks a second. Some seeds add:
//
//	an internet code   the players meet through a DHT or a mailbox server, which sometimes go down
//	a room             the host stays, and up to three guests come first, and quit, crash or are sent away
//	a drill            the match opens on a steady network, where the join, the inputs and time sync must be quick
//	a parting          one state goes wrong in the last ticks, and the other player is lost before a hash can show it
//	a liar             one build differs, or lies, and the honest player must keep to the rule of trust
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"time"
)

func main() {
	first := flag.Uint64("seed", 1, "the first seed")
	hours := flag.Float64("hours", 2, "how much simulated time to play; 0 plays one seed, and tells its story")
	planted := flag.Bool("planted", false, "plant known bugs one at a time, and require that each is caught; arguments choose those whose name or file contains one")
	flag.Parse()
	var err error
	switch {
	case *planted:
		err = huntPlanted(flag.Args())
	case *hours == 0:
		_, err = play(*first, func(line string) { fmt.Println(line) })
	default:
		err = soak(*first, time.Duration(*hours*float64(time.Hour)))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func soak(first uint64, goal time.Duration) error {
	began := time.Now()
	var total outcome
	endings := map[ending]int{}
	seed := first
	for ; total.simulated < goal; seed++ {
		o, err := play(seed, func(string) {})
		if err != nil {
			return fmt.Errorf("%w\nrepeat it with: go run ./tools/lab/soak -seed %d -hours 0", err, seed)
		}
		endings[o.ending]++
		total.simulated += o.simulated
		total.faults += o.faults
		total.resyncs += o.resyncs
		total.earlierGuests += o.earlierGuests
		total.drills += o.drills
		total.seatBytes, total.relayBytes = max(total.seatBytes, o.seatBytes), max(total.relayBytes, o.relayBytes)
	}
	if seed == first {
		return errors.New("nothing was played")
	}
	fmt.Printf("seeds %d to %d: %.1f simulated hours, %d faults, %d resyncs, %d earlier guests, %d drills, endings %v\n",
		first, seed-1, total.simulated.Hours(), total.faults, total.resyncs, total.earlierGuests, total.drills, endings)
	fmt.Printf("largest seat %d KiB, largest relay %d KiB; %.0f times real time on one core\n",
		total.seatBytes>>10, total.relayBytes>>10, total.simulated.Seconds()/time.Since(began).Seconds())
	return nil
}
