package scenario

import (
	"errors"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// crashBoth kills both players, and starts them again a little later.
func (m *table) crashBoth() {
	m.Kill(rollback.Host)
	m.Kill(rollback.Guest)
	m.Net.Run(3 * time.Second)
	m.must(m.Start(rollback.Host))
	m.must(m.Start(rollback.Guest))
}

// forgetful has each player lose their memo in a crash, as on a full disk.
func forgetful(s *setup) { s.Route = func(_ rollback.Player, r *route.Route) { r.Memo = nil } }

func TestAHostWhoCrashedWhileWaitingGoesOnWaiting(t *testing.T) {
	for _, m := range []*table{newTable(t, viaRelay), newTable(t), newTable(t, viaRelay, forgetful)} {
		m.must(m.Start(rollback.Host))
		m.Net.Run(2 * time.Second)
		m.must(m.Start(rollback.Host))
		m.Net.Run(5 * time.Minute)
		m.must(m.Start(rollback.Guest))
		m.wantSameResult()
		wantEqual(t, count[p2p.Notice](m.host)+count[p2p.Notice](m.guest), 0)
	}
}

func TestTwoPlayersWhoBothCrashedGoOnFromTheRelaysSnapshot(t *testing.T) {
	for _, away := range [][2]time.Duration{{0, 0}, {0, 30 * time.Second}, {30 * time.Second, 0}} {
		// A desync on each side of the crash shows that the referee rules again.
		m := newTable(t, viaRelay, corrupt(rollback.Guest, 100, 500))
		m.must(m.Meet())
		m.runTo(300)
		before := last[p2p.Started](m.host)
		m.Kill(rollback.Host)
		m.Kill(rollback.Guest)
		m.Net.Run(away[rollback.Host])
		m.must(m.Start(rollback.Host))
		m.Net.Run(away[rollback.Guest])
		m.must(m.Start(rollback.Guest))
		m.within(5*time.Second, "play", func() bool { return count[p2p.Started](m.host)+count[p2p.Started](m.guest) == 4 })
		m.wantSameResult()
		for _, p := range m.Players {
			again, repair := last[p2p.Started](p), last[p2p.Resync](p)
			if again.ID != before.ID || again.Tick < 250 || again.Source == "" || repair.Tick < 500 || repair.Source != p2p.FromRelay || count[p2p.Notice](p) != 0 {
				t.Errorf("away %v: %+v", away, events(p))
			}
		}
	}
}

func TestAMatchThatNobodyHasIsPlayedAgainOnItsTermsWithANotice(t *testing.T) {
	for name, c := range map[string]struct {
		relay   option
		restart bool
	}{"the relay restarted": {viaRelay, true}, "the relay lacks the game": {relayPlaying(toy.Game{Version: 7}), false}} {
		// The rematch's terms are not in the host's Config, as a resumed program's are not.
		m := newTable(t, c.relay, lasting(10))
		m.must(m.Meet())
		m.wantSameResult()
		m.must(m.host.Rematch(toy.Lasting(400)))
		m.must(m.guest.Rematch(nil))
		m.runTo(200)
		if c.restart {
			m.must(m.StartRelay())
		}
		m.crashBoth()
		m.within(10*time.Second, "a new match", func() bool { return count[p2p.Started](m.host)+count[p2p.Started](m.guest) == 6 })
		m.wantSameResult()
		if !noticed(m.host, p2p.MatchLost) || !noticed(m.guest, p2p.MatchLost) || last[p2p.Finished](m.host).Tick != 400 {
			t.Errorf("%s: %+v", name, events(m.guest))
		}
	}
}

func TestAHostWhoseGuestHasLeftIsToldThatTheMatchIsOver(t *testing.T) {
	for _, away := range []time.Duration{0, time.Minute, 20 * time.Minute} {
		m := newTable(t, viaRelay)
		m.must(m.Meet())
		m.runTo(599)
		m.Kill(rollback.Host)
		m.guest.Leave()
		m.within(5*time.Second, "the guest to go", m.guest.Done)
		m.Net.Run(away)
		m.must(m.Start(rollback.Host))
		if relayRemembers := away < 10*time.Minute; relayRemembers {
			m.wantFailure(m.host, 3*time.Second, p2p.MatchOver, "match is over")
			wantEqual(t, count[p2p.Hosting](m.host), 1)
		} else {
			m.wantFailure(m.host, 20*time.Second, p2p.NoAnswer, "match is over")
		}
	}
}

func TestARejoinThatIsGivenUpDoesNotEndAMatchThatIsStarting(t *testing.T) {
	for who := range rollback.Player(2) {
		m := guestIn(t, "starting")
		rejoiner, survivor := m.Players[who], m.Players[who.Other()]
		m.withheld = protocol.KindHandover
		m.must(m.Start(who))
		m.within(10*time.Second, "the greeting", func() bool { return rejoiner.Phase() == "awaiting handover" })
		// The guest starts by itself, a moment after the set-up.
		wantEqual(t, survivor.Phase(), [2]string{"playing", "starting"}[who])
		rejoiner.Leave()
		m.Net.Run(3 * time.Second)
		m.must(survivor.Err())
	}
}

func TestAResumedHostDoesNotTakeTheRelaysOutageForItsGuestsAbsence(t *testing.T) {
	for name, restartFirst := range map[string]bool{"the relay held the seat": false, "it never knew of it": true} {
		t.Run(name, func(t *testing.T) {
			m := newTable(t, viaRelay)
			m.must(m.Meet())
			m.runTo(100)
			m.cutOff(m.guest)
			if restartFirst {
				m.must(m.StartRelay())
			}
			m.must(m.Start(rollback.Host))
			m.within(5*time.Second, "the room", func() bool { return m.host.Phase() == "waiting" })
			m.RelayNode.Replace(nil)
			m.Net.Run(20 * time.Second)
			m.must(m.StartRelay())
			m.Net.Run(2 * time.Second) // the host is back first, so the relay knows of no guest
			m.Net.Filter = nil
			m.wantSameResult()
		})
	}
}

func TestAPlayerWhoSavedNothingTakesNobodysWord(t *testing.T) {
	for who := range rollback.Player(2) {
		m := playing(t, viaRelay, forgetful)
		m.runTo(300)
		m.must(m.Start(who))
		m.wantFailure(m.Players[who], 10*time.Second, p2p.Unvouched)
	}
}

func TestAGuestWhoCrashedAsTheSetupCameRejoins(t *testing.T) {
	m := newTable(t)
	m.must(errors.Join(m.Start(rollback.Host), m.Start(rollback.Guest)))
	m.within(10*time.Second, "the set-up", func() bool { return m.host.Phase() == "starting" })
	wantEqual(t, m.guest.State(), nil)
	m.must(m.Start(rollback.Guest))
	m.wantSameResult()
}

func TestEachPlayerCanCrashJustAfterTheOtherHasRejoined(t *testing.T) {
	for crash := rollback.Tick(300); crash < 360; crash += 6 {
		m := playing(t, lasting(500))
		m.runTo(crash)
		for i := range 4 {
			who := rollback.Player(i % 2)
			m.must(m.Start(who))
			m.within(10*time.Second, "the rejoin", func() bool { return m.Players[who].Phase() == "playing" })
		}
		m.wantSameResult()
	}
}

func TestAPlayerWhoSeldomGetsAHashCanRejoin(t *testing.T) {
	for crash := rollback.Tick(700); crash < 1000; crash += 50 {
		m := playing(t, lasting(1100), func(s *setup) { s.Players[rollback.Host].HashEvery = 256 })
		m.runTo(crash)
		m.must(m.Start(rollback.Guest))
		m.wantSameResult()
	}
}

func TestRepairsDoNotCostTheSurvivorTheStateThatARejoinerNeeds(t *testing.T) {
	for crash := rollback.Tick(300); crash < 360; crash += 5 {
		m := playing(t, lasting(500), corrupt(rollback.Host, crash-25, crash-3, crash+8))
		m.runTo(crash)
		m.must(m.Start(rollback.Guest))
		m.wantSameResult()
	}
}
