package webrtc

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

func TestABrowsersCandidatesReachTheOtherSideWhole(t *testing.T) {
	const name = "0b8e6f3c-51d2-4a7e-9c10-77aa02b4e1fd.local"
	var own ice.Own
	for _, candidate := range []string{
		"candidate:1 1 udp 2113937151 " + name + " 50000 typ host generation 0",
		"candidate:2 1 UDP 1677729535 203.0.113.9 61000 typ srflx raddr 0.0.0.0 rport 0",
		"candidate:2 1 udp 1677729535 203.0.113.9 61000 typ srflx",
		"candidate:3 1 tcp 1518280447 192.168.1.3 9 typ host tcptype active",
		"",
	} {
		note(&own, candidate)
	}
	var got []string
	for _, line := range candidatesOf(own.Nearby[:], slices.Concat(own.Seen, own.Local, []netip.AddrPort{ice.Channel})) {
		got = append(got, strings.Join(strings.Fields(line)[4:6], " "))
	}
	if want := []string{name + " 50000", "203.0.113.9 61000"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzTheOtherPlayersDescriptionAddsNoLineToAnAnswer(f *testing.F) {
	seed := wire.Writer(nil)
	(&ice.Description{User: "abcd", Password: "efgh+/12"}).Fields(&seed)
	f.Add(seed.Data())
	lines := strings.Count(far{}.answer(""), "\n")
	f.Fuzz(func(t *testing.T, data []byte) {
		var theirs ice.Description
		c := wire.Reader(data)
		if theirs.Fields(&c); !c.OK() || !theirs.Browser() {
			return
		}
		answer := far{user: theirs.User, password: theirs.Password, fingerprint: theirs.Fingerprint}.answer("")
		read, ok := describe(answer)
		if read.For, read.Nearby = theirs.For, theirs.Nearby; !ok || read != theirs || strings.Count(answer, "\n") != lines {
			t.Fatalf("%+v gave %q", theirs, answer)
		}
	})
}
