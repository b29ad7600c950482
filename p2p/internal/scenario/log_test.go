package scenario

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestTheLogHasPhasesPathsAndRepairsAndNothingPrivate(t *testing.T) {
	var log strings.Builder
	m := playing(t, viaRelay, corrupt(rollback.Guest, 50), both(func(c *config) { c.Name = "Zebulon" }), func(s *setup) {
		s.Route = func(_ rollback.Player, r *route.Route) { r.Logger = slog.New(slog.NewTextHandler(&log, nil)) }
	})
	m.runTo(200)
	m.guest.Leave()
	m.wantFailure(m.host, time.Second, p2p.PeerQuit)
	for _, want := range []string{"from=dealing to=starting", "path=direct", "msg=desync", "source=relay wrong=[2]", "reason=peer_left"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %q:\n%s", want, &log)
		}
	}
	keys := m.Route().Keys
	for _, private := range []string{keys.Code.String(), keys.Watch.String(), keys.Room.String(), "Zebulon", "203.0.113", m.host.Err().Error()} {
		if strings.Contains(log.String(), private) {
			t.Errorf("the log has %q", private)
		}
	}
}
