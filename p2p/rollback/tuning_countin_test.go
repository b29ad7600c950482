package rollback

import (
	"testing"
	"time"
)

// longOutage is the shortest that ends with a count-in.
const longOutage = 2 * time.Second

func TestALongFreezeEndsWithOneCountAndAShortOneWithNone(t *testing.T) {
	for _, name := range unbrokenFreezes {
		for _, c := range []struct {
			frozen      time.Duration
			guestCounts bool
		}{{time.Second, true}, {3 * time.Second, true}, {3 * time.Second, false}} {
			m := newPair(t, oneWay(30*time.Millisecond), func(host, guest *toyConfig) { host.CountIn, guest.CountIn = true, c.guestCounts })
			m.net.Run(10 * time.Second)
			freezes[name](m)
			m.net.Run(c.frozen)
			m.net.Filter = nil
			m.host.node.Resume()

			long, stood := c.frozen >= longOutage, m.host.Tick()
			m.net.Run(ResumeCount - 100*time.Millisecond)
			hostCounts, guestCounts := m.host.ResumesIn(m.net.Now()) > 0, m.guest.ResumesIn(m.net.Now()) > 0
			guestShould := long && c.guestCounts
			if hostCounts != long || guestCounts != guestShould {
				t.Errorf("%s, %+v: the host counts: %v; the guest: %v", name, c, hostCounts, guestCounts)
			}
			// A process that wakes may play one tick before it hears anything.
			if played := m.host.Tick() - stood; long && played > 1 {
				t.Errorf("%s, %+v: %d ticks were played during the count", name, c, played)
			}
			m.net.Run(time.Second)
			resumed := m.host.Tick()
			if m.net.Run(5 * time.Second); m.host.Tick()-resumed < 5*TickRate*95/100 {
				t.Errorf("%s, %+v: play stopped again", name, c)
			}
			m.wantSameAsOffline()
		}
	}
}
