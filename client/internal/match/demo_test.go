package match

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/modes"
)

type holding classic.Input

func (h holding) Input(*classic.State, int) classic.Input { return classic.Input(h) }

func startDemo(t *testing.T, person holding) *Demo {
	t.Helper()
	d, err := StartDemo(modes.Plan{Mode: modes.Classic}, DefaultDemoNetwork(), model.Bots{Classic: person})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

func TestTheDemoRollsBackRepairsADesyncAndFollowsItsNetwork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := startDemo(t, holding(0))
		wait(10 * time.Second)
		for range 5 { // an eager finger must not end the match
			d.InjectDesync()
			wait(100 * time.Millisecond)
		}
		d.Adjust(200*time.Millisecond, -1)
		wait(10 * time.Second)

		peers := d.Status().Peers
		for seat, peer := range peers {
			net := peer.Net
			if peer.Stopped || net.Rollbacks == 0 || net.Desyncs != 1 || net.Resyncs != 1 || (net.RTT-400*time.Millisecond).Abs() > 30*time.Millisecond {
				t.Errorf("seat %d: stopped %v, %+v", seat, peer.Stopped, net.Stats)
			}
		}
		both := min(peers[0].ConfirmedWorld.Tick, peers[1].ConfirmedWorld.Tick)
		if *peers[0].Worlds.At(both) != *peers[1].Worlds.At(both) {
			t.Errorf("the two differ at tick %d", both)
		}
	})
}

func TestTheMomentShownNeverGoesBackEvenInAStall(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays for long, and a shorter test has the demo's goroutines")
	}
	synctest.Test(t, func(t *testing.T) {
		d := startDemo(t, holding(classic.Fire))
		wait(2 * time.Second)
		d.Adjust(MaxDemoRTT, MaxDemoLoss)
		var last float64
		for range 30 * 240 {
			wait(time.Second / 240)
			moment := d.Status().Peers[0].Moment(time.Now())
			if moment < last {
				t.Fatalf("moment %.3f follows %.3f", moment, last)
			}
			last = moment
		}
		if d.Status().Peers[0].Stopped {
			t.Error("the worst network that the demo offers ended the match")
		}
	})
}

func TestTheDemoGoesRoundItsLines(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays for long, and a shorter test has the demo's goroutines")
	}
	synctest.Test(t, func(t *testing.T) {
		d := startDemo(t, holding(0))
		wait(time.Second)
		for _, want := range []string{"scans", "bursts", "bloat", "gaps"} {
			before := d.Status().Peers[0].Net.StalledTicks
			d.ChangeLine(1)
			wait(5 * time.Second)
			status := d.Status()
			if got := status.Network.Line.Name; got != want {
				t.Errorf("the line is %s, want %s", got, want)
			}
			if stalled := status.Peers[0].Net.StalledTicks > before; want == "gaps" && !stalled {
				t.Error("a gap of a second stalls nothing")
			}
		}
		d.ChangeLine(1)
		if wait(time.Second); d.Status().Network.Line != nil {
			t.Error("the last line does not lead back to none")
		}
	})
}
