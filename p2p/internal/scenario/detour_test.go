package scenario

import (
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// toRelay is each player's way to the relay. Through it the round trip is 60 ms.
var toRelay = netsim.Profile{RTT: 30 * time.Millisecond, Jitter: 2 * time.Millisecond}

// homes are the public addresses of a table's routers.
var homes = [2]netip.Addr{netip.MustParseAddr("203.0.113.1"), netip.MustParseAddr("203.0.113.2")}

func path(milliseconds int, loss float64) *netsim.Profile {
	return &netsim.Profile{RTT: time.Duration(milliseconds) * time.Millisecond, Jitter: 4 * time.Millisecond, Loss: loss}
}

// twoWays returns an endless match that has just gone direct.
func twoWays(t *testing.T, direct *netsim.Profile, options ...option) *table {
	t.Helper()
	usual := []option{viaRelay, profile(toRelay), lasting(1 << 20), behind(netsim.PortRestricted, netsim.PortRestricted)}
	m := newTable(t, append(usual, options...)...)
	m.SetDirectPath(direct)
	m.must(m.Meet())
	m.within(5*time.Second, "a direct path", m.on(p2p.Direct))
	return m
}

// onDetour returns a match that has just left a slow direct path for the relay.
func onDetour(t *testing.T) *table {
	t.Helper()
	m := twoWays(t, path(160, 0))
	m.within(10*time.Second, "the detour", m.on(p2p.Relayed))
	return m
}

// pathChanges counts the host's while do runs.
func (m *table) pathChanges(do func()) int {
	before := count[p2p.PathChanged](m.host)
	do()
	return count[p2p.PathChanged](m.host) - before
}

func (m *table) wantPathToStay(span time.Duration) {
	m.t.Helper()
	if m.pathChanges(func() { m.Net.Run(span) }) > 0 {
		m.t.Errorf("the path changed: %+v", m.host.Log)
	}
}

func (m *table) stalls() int { return m.host.Stats().StalledTicks + m.guest.Stats().StalledTicks }

func TestARelayThatIsClearlyBetterIsUsed(t *testing.T) {
	for name, direct := range map[string]*netsim.Profile{"quicker": path(110, 0), "cleaner": path(60, 0.2)} {
		t.Run(name, func(t *testing.T) {
			m := twoWays(t, direct)
			m.within(20*time.Second, "the detour", m.on(p2p.Relayed))
			m.wantPathToStay(time.Minute)
			if stats := m.guest.Stats(); stats.RTT > 65*time.Millisecond || stats.RecentLoss > 0 || m.stalls() > 0 {
				t.Errorf("%+v", stats)
			}
			m.must(m.Audit())
		})
	}
}

func TestLossInOneDirectionIsReasonEnough(t *testing.T) {
	for from := range 2 {
		m := twoWays(t, path(60, 0))
		m.Net.SetPath(homes[from], homes[1-from], path(60, 0.3))
		m.within(30*time.Second, "the detour", m.on(p2p.Relayed))
	}
}

func TestARelayThatIsNoBetterOrHasNoRoomIsNotUsed(t *testing.T) {
	for name, c := range map[string]struct {
		direct *netsim.Profile
		relay  option
	}{
		"a little quicker":  {path(72, 0), viaRelay},
		"cleaner, but slow": {path(10, 0.1), viaRelay},
		"quicker, but poor": {path(100, 0), profile(*path(30, 0.1))},
		"a small allowance": {path(160, 0), func(s *setup) { s.Relay.Limits.BytesPerSecond = 4000 }},
	} {
		t.Run(name, func(t *testing.T) {
			m := twoWays(t, c.direct, c.relay)
			m.wantPathToStay(time.Minute)
			wantEqual(t, noticed(m.host, p2p.RelayRefused), false)
		})
	}
}

func TestASlowRelayCostsOneProbeAMinute(t *testing.T) {
	m := twoWays(t, nil, profile(netsim.Profile{RTT: 100 * time.Millisecond}))
	m.Net.Run(5 * time.Second)
	before := m.Relay.Stats().ForwardedBytes
	m.Net.Run(time.Minute)
	const probeAndAnswer = 2 * 52
	wantEqual(t, m.Relay.Stats().ForwardedBytes-before, 2*probeAndAnswer)
}

func TestOneBadMomentMovesNobody(t *testing.T) {
	m := twoWays(t, path(30, 0))
	changes := m.pathChanges(func() {
		for range 6 {
			m.SetDirectPath(path(130, 0))
			m.Net.Run(3 * time.Second)
			m.SetDirectPath(path(30, 0))
			m.Net.Run(7 * time.Second)
		}
	})
	wantEqual(t, changes, 0)
}

func TestPathsThatTakeTurnsToBeBetterAreLeftAlone(t *testing.T) {
	m := twoWays(t, path(30, 0))
	changes := m.pathChanges(func() {
		for range 10 {
			m.SetDirectPath(path(130, 0))
			m.Net.Run(15 * time.Second)
			m.SetDirectPath(path(30, 0))
			m.Net.Run(15 * time.Second)
		}
	})
	if changes == 0 || changes > 4 || m.stalls() > 0 {
		t.Errorf("%d changes in five minutes, and %d stalls", changes, m.stalls())
	}
}

func TestADetourEndsOnceTheDirectPathIsAsGood(t *testing.T) {
	m := onDetour(t)
	m.wantPathToStay(time.Minute) // longer than a router remembers an idle path
	m.SetDirectPath(path(58, 0))
	m.within(10*time.Second, "the return", m.on(p2p.Direct))
	m.wantPathToStay(10 * time.Second)
	wantEqual(t, m.stalls(), 0)
}

func TestADetourEndsAtOnceIfTheRelayFails(t *testing.T) {
	for name, fail := range map[string]func(m *table){
		"it stops": func(m *table) { m.RelayNode.Replace(nil) },
		"it does not hear the guest": func(m *table) {
			m.Net.SetPath(homes[rollback.Guest], m.RelayNode.Addr().Addr(), path(0, 1))
		},
		"it has a limit that it never told": func(m *table) {
			m.guest.HearRelay(wire.Marshal(nil, &protocol.Refused{Why: protocol.TooManyBytes}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := onDetour(t)
			m.Net.Run(5 * time.Second)
			fail(m)
			m.within(time.Second, "the return", m.on(p2p.Direct))
			m.wantPathToStay(140 * time.Second)
			wantEqual(t, count[p2p.Interrupted](m.host)+count[p2p.Interrupted](m.guest), 0)
		})
	}
}

func TestARelaysLimitIsRememberedFromOneGuestToTheNext(t *testing.T) {
	m := twoWays(t, path(160, 0), staying)
	m.host.HearRelay(wire.Marshal(nil, &protocol.Refused{Why: protocol.TooManyBytes}))
	m.guest.Leave()
	m.awaitVacancy(5*time.Second, p2p.PeerQuit)
	m.seatNewGuest()
	m.within(10*time.Second, "the direct path", m.on(p2p.Direct))
	m.wantPathToStay(time.Minute)
}

func TestADetourOutlastsAGapInAPlayersOwnLine(t *testing.T) {
	m := onDetour(t)
	m.guest.Node.SetLine(netsim.OneWayGaps())
	m.wantPathToStay(20 * time.Second)
}

func TestAPlayerWhoRejoinsFindsTheDetourAgain(t *testing.T) {
	m := onDetour(t)
	m.must(m.Start(rollback.Guest))
	m.within(10*time.Second, "a direct path", m.on(p2p.Direct))
	m.within(15*time.Second, "the detour", m.on(p2p.Relayed))
	m.must(m.Audit())
}
