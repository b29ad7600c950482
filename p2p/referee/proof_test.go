package referee_test

import (
	"testing"

	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// forged is another state, under the true running hash of tick.
func forged(tick rollback.Tick) rollback.Snapshot {
	snapshot := truth(tick)
	snapshot.State = truth(tick + 1).State
	return snapshot
}

// followed returns a referee to which both players have reported up to tick, with their bases standing still.
func followed(checkpoint rollback.Snapshot, tick rollback.Tick) *referee.Referee {
	r := start(checkpoint)
	r.Hear(rollback.Host, honest(checkpoint.Tick, tick))
	r.Hear(rollback.Guest, honest(checkpoint.Tick, tick))
	return r
}

func TestOneClaimProvesNothingHoweverOftenItIsMade(t *testing.T) {
	r := followed(forged(10), 20)
	r.Hear(rollback.Guest, honest(10, 20))
	if r.Standing() != referee.Sound || r.Proven(rollback.Guest) {
		t.Errorf("standing %v, proven %v", r.Standing(), r.Proven(rollback.Guest))
	}
}

func TestClaimsAtTwoTicksProveTheRefereeToThatPlayerAlone(t *testing.T) {
	r := followed(truth(10), 20)
	r.Hear(rollback.Guest, honest(15, 20))
	r.Forget(rollback.Guest)
	if !r.Proven(rollback.Guest) || r.Proven(rollback.Host) {
		t.Errorf("proven to the guest %v, to the host %v", r.Proven(rollback.Guest), r.Proven(rollback.Host))
	}
}

func TestAPlayersCheckpointProvesTheRefereeOrFindsItOut(t *testing.T) {
	for name, c := range map[string]struct {
		began, given     rollback.Snapshot
		compared, proven bool
		standing         referee.Standing
	}{
		"the same":           {truth(10), truth(10), true, true, referee.Sound},
		"a later one":        {truth(10), truth(14), true, true, referee.Sound},
		"a forged beginning": {forged(10), truth(10), true, false, referee.Astray},
		"no state at all":    {truth(10), rollback.Snapshot{Tick: 10}, true, false, referee.Astray},
		"before its inputs":  {truth(10), truth(9), false, false, referee.Sound},
		"beyond its present": {truth(10), truth(21), false, false, referee.Sound},
	} {
		r := followed(c.began, 20)
		compared := r.Prove(rollback.Guest, c.given)
		if proven := r.Proven(rollback.Guest); compared != c.compared || proven != c.proven || r.Standing() != c.standing {
			t.Errorf("%s: compared %v, proven %v, standing %v", name, compared, proven, r.Standing())
		}
	}
}
