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

func FuzzABrowsersCandidatesAreBoundedAndMakeWellFormedLines(f *testing.F) {
	f.Add("candidate:1 1 udp 2 203.0.113.1 5000 typ srflx\ncandidate:1 1 udp 2 fe80::1%x 5000 typ host\n" +
		"candidate:1 1 UDP 2 00112233-4455-6677-8899-aabbccddeeff.local 5000 typ host")
	f.Fuzz(func(t *testing.T, candidates string) {
		var own ice.Own
		for candidate := range strings.Lines(candidates) {
			note(&own, candidate)
		}
		if max(len(own.Seen), len(own.Local)) > maxOwn {
			t.Errorf("it holds %+v", own)
		}
		for _, line := range candidatesOf(own.Nearby[:], slices.Concat(own.Seen, own.Local)) {
			var read ice.Own
			if note(&read, line); len(read.Local) == 0 && read.Nearby[0].Port == 0 || len(strings.Fields(line)) != 8 {
				t.Errorf("%q cannot be read back", line)
			}
		}
	})
}
