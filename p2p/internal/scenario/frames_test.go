package scenario

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestASeatByFramesPlaysOneTickInEachAndSurvivesAPause(t *testing.T) {
	for seed := range uint64(5) {
		m := playing(t, viaRelay, lasting(3000), behind(netsim.PortRestricted, netsim.PortRestricted), func(s *setup) { s.Seed, s.FrameRate = seed, rollback.TickRate })
		for _, p := range m.Players {
			const frames = 900
			odd := 0
			for range frames {
				before, at := p.Tick(), m.Net.Now()
				m.within(time.Second, "a tick", func() bool { return p.Tick() > before })
				if p.Tick() > before+1 || m.Net.Now().Sub(at) > 3*rollback.TickPeriod/2 {
					odd++
				}
			}
			if odd > frames/100 {
				t.Errorf("seed %d: %d of %d frames played no tick, or several", seed, odd, frames)
			}
		}
		m.guest.Node.Suspend()
		m.Net.Run(20 * time.Second)
		m.guest.Node.Resume()
		m.within(time.Minute, "the end", func() bool { return m.host.Phase() == "finished" && m.guest.Phase() == "finished" })
		m.must(m.Audit())
		wantEqual(t, m.guest.Stats().Path, p2p.Direct)
	}
}
