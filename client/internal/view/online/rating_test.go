package online

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/match"
)

const ms = time.Millisecond

// ratings returns each different thing that is said in a minute of a connection.
func ratings(at func(second int) reading) (said []string) {
	var r rating
	for second := range 60 {
		var status match.OnlineStatus
		now := at(second)
		status.Net.RTT, status.Net.Jitter, status.Net.RecentLoss = now.roundTrip, now.jitter, now.loss
		said = append(said, r.words(&status, time.Unix(int64(second), 0), now.busy))
	}
	return slices.Compact(said)
}

func TestARatingNamesItsCause(t *testing.T) {
	for words, steady := range map[string]reading{
		"Measuring":                      {},
		"excellent (about 20 ms":         {roundTrip: 21 * ms},
		"good":                           {roundTrip: 40 * ms, jitter: 15 * ms},
		"fair: it loses 10%":             {roundTrip: 20 * ms, loss: 0.1},
		"poor: the round trip is long":   {roundTrip: 250 * ms},
		"this computer is busy (about 5": {roundTrip: 5 * ms, jitter: 100 * ms, busy: true},
		"answers come unevenly":          {roundTrip: 5 * ms, jitter: 100 * ms},
	} {
		if said := ratings(func(int) reading { return steady }); !strings.Contains(said[len(said)-1], words) {
			t.Errorf("%+v is %q, want %q", steady, said, words)
		}
	}
	if said := new(rating).words(&match.OnlineStatus{Silence: 5 * time.Second}, time.Now(), false); !strings.Contains(said, "not answering") {
		t.Errorf("a silence is %q", said)
	}
}

func TestARatingHoldsStillThroughBusyMoments(t *testing.T) {
	said := ratings(func(second int) reading {
		if second%10 == 0 || second%10 > 5 {
			return reading{roundTrip: 200 * ms, jitter: 150 * ms}
		}
		return reading{roundTrip: 5 * ms}
	})
	if len(said) != 2 || !strings.Contains(said[1], "excellent") {
		t.Errorf("it said %q", said)
	}
}
