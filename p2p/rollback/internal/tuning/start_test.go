package tuning

import "testing"

func TestTheHostBelievesTheQuickestJourneyEachWay(t *testing.T) {
	var host, guest start
	guest.propose(at(0), 400*ms, usualTick)
	startsIn := guest.at.Sub(at(0))
	host.hear(at(200*ms), startsIn, 0, false)           // 200 ms here, and with no echo
	host.hear(at(250*ms), startsIn-20*ms, 430*ms, true) // 230 ms here, and 200 there
	host.hear(at(260*ms), startsIn-40*ms, 470*ms, true) // 220 and 250
	if !host.at.Equal(guest.at) {
		t.Errorf("the host starts %v after the guest", host.at.Sub(guest.at))
	}
}
