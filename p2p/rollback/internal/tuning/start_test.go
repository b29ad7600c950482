package tuning

import "testing"

func TestTheGuestBelievesTheCountdownThatCameQuickest(t *testing.T) {
	var host, guest start
	host.propose(at(0), 40*ms, usualTick)
	startsIn := host.at.Sub(at(0))
	guest.hear(at(50*ms), startsIn, 70*ms)
	guest.hear(at(60*ms), startsIn-40*ms, 40*ms) // sent at 40 ms, and not held up
	guest.hear(at(99*ms), startsIn-50*ms, 69*ms)
	if !guest.at.Equal(host.at) {
		t.Errorf("the guest starts %v after the host", guest.at.Sub(host.at))
	}
}
