package link

import (
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const slowRTT = 120 * time.Millisecond

// slowDirectRig has a direct path that is six times as slow as the relay.
func slowDirectRig(hostAllows, guestAllows bool) *rig {
	r := newRig()
	r.net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool {
		r.net.Profile.RTT = slowRTT
		if d.Remote.Port() == relayPort {
			r.net.Profile.RTT = slowRTT / 6
		}
		return true
	}
	for player, allows := range []bool{hostAllows, guestAllows} {
		r.ends[player].Offer(protocol.Offer{Addrs: []netip.AddrPort{addrOf(rollback.Player(player), 1)}})
		r.ends[player].AllowDetour(allows)
	}
	for range 15 {
		r.net.Run(time.Second)
		for _, e := range r.ends {
			e.Consider(r.net.Now(), slowRTT, 0)
		}
	}
	return r
}

func TestADetourTakesBothEnds(t *testing.T) {
	for _, allows := range [][2]bool{{true, true}, {true, false}, {false, true}} {
		r := slowDirectRig(allows[0], allows[1])
		want := uint32(0)
		if allows[0] && allows[1] {
			want = 1 // though both ends won their races at once
		}
		for player, e := range r.ends {
			if got := e.paths.detour.switches; got != want || !e.HasDirect() {
				t.Errorf("allowed by %v: player %d switched %d times", allows, player+1, got)
			}
		}
	}
}

func TestATransferTakesNoDetourWhileTheDirectPathAnswers(t *testing.T) {
	r := slowDirectRig(true, true)
	host := r.ends[rollback.Host]
	wantPiece := func(direct bool) {
		t.Helper()
		host.SendFrame(r.net.Now(), []byte{byte(protocol.KindPiece)})
		sent := host.Outgoing()
		if len(sent) != 1 || sent[0].Remote.IsValid() != direct || host.ForwardsFrames(r.net.Now()) == direct {
			t.Errorf("want direct %v: %v", direct, sent)
		}
	}
	wantPiece(true)
	r.net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool { return d.Remote.Port() == relayPort }
	r.net.Run(spareLife + slowRTT)
	wantPiece(false)
}

func TestADetourDoesNotAllocate(t *testing.T) {
	r := slowDirectRig(true, true)
	if allocs := testing.AllocsPerRun(5, func() { r.net.Run(time.Second) }); allocs != 0 {
		t.Errorf("%v allocations a second", allocs)
	}
}
