package repair

import (
	"testing"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestTheRuleOfTrust(t *testing.T) {
	own := rollback.Digest{1}
	var (
		absent  = witness{}
		awaited = witness{awaited: true}
		agrees  = witness{spoke: true, digest: own}
		other   = witness{spoke: true, digest: rollback.Digest{2}}
		third   = witness{spoke: true, digest: rollback.Digest{3}}
	)
	relays := [...]witness{absent, awaited, agrees, other, third}
	for _, row := range []struct {
		peer witness
		want [len(relays)]decision
	}{
		{absent, [...]decision{keepOwn, wait, takeRelays, keepOwn, keepOwn}},
		{awaited, [...]decision{wait, wait, takeRelays, wait, wait}},
		{agrees, [...]decision{keepOwn, wait, takeRelays, keepOwn, keepOwn}},
		{other, [...]decision{stop, wait, takeRelays, beOverruled, stop}},
	} {
		for i, relay := range relays {
			if got := decide(own, row.peer, relay); got != row.want[i] {
				t.Errorf("with the peer %+v and the relay %+v: %d, want %d", row.peer, relay, got, row.want[i])
			}
		}
	}
}
