package scenario

import (
	"flag"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/scenario/wiretap"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var retake = flag.Bool("retake", false, "write the transcripts again, after a change to the wire that is meant")

// A transcript is every datagram and event of one seeded match, a line each.
type transcript struct {
	*table
	tap   *wiretap.Tap
	began time.Time
	names map[*netsim.Node]string
	lines []string
	told  [2]int // how much of each player's log is in lines
}

func TestTheWireIsWhatTheTranscriptsSay(t *testing.T) {
	for name, scene := range map[string]struct {
		options []option
		play    func(*transcript)
	}{
		"lan":         {[]option{onOneLAN}, playOneMatch},
		"spectator":   {[]option{relayOnly}, playWatched},
		"long-invite": {[]option{behind(netsim.PortRestricted, netsim.PortRestricted)}, playByReply},
		"repair":      {[]option{viaRelay, corrupt(rollback.Guest, 20)}, playOneMatch},
		"no-referee":  {[]option{relayPlaying(toy.Game{Version: 7}), corrupt(rollback.Host, 20)}, playOneMatch},
		"rejoin":      {[]option{viaRelay, behind(netsim.PortRestricted, netsim.FullCone), lasting(60)}, playThroughACrash},
		"rematch":     {[]option{lasting(10)}, playTwoMatches},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newTranscript(t, scene.options)
			scene.play(s)
			s.wantLines(filepath.Join("testdata", "transcripts", name+".txt"))
		})
	}
}

// onOneLAN has the guest find the host by broadcast.
func onOneLAN(s *setup) {
	s.NATs = []netsim.NAT{netsim.PortRestricted}
	s.Route = func(_ rollback.Player, r *route.Route) { r.Internet, r.STUN = false, nil }
}

func playOneMatch(s *transcript) {
	s.must(s.Meet())
	s.finishAndLeave()
}

func playWatched(s *transcript) {
	s.must(s.Meet())
	r := s.Route()
	r.Keys, r.Rand = r.WatchKeys, s.tap.Overhear(r.Rand)
	w, err := p2ptest.NewSpectator(toy.Game{}, r)
	s.must(err)
	s.names[s.Net.Add(netip.MustParseAddrPort("192.0.2.1:1"), w)] = "watch"
	s.finishAndLeave()
	s.within(5*time.Second, "the spectator to be done", w.Done)
	for _, event := range w.Events() {
		s.add(s.Net.Now(), "watch", wiretap.Show(event))
	}
}

func playByReply(s *transcript) {
	s.must(s.Start(rollback.Host))
	s.within(2*time.Second, "the invite", func() bool { return count[p2p.Hosting](s.host) > 0 })
	s.must(s.Start(rollback.Guest))
	s.within(5*time.Second, "the reply", func() bool { return count[p2p.Reply](s.guest) > 0 })
	s.must(s.host.AcceptReply(last[p2p.Reply](s.guest).Code))
	s.finishAndLeave()
}

func playThroughACrash(s *transcript) {
	s.must(s.Meet())
	s.runTo(35)
	s.must(s.Start(rollback.Guest))
	s.finishAndLeave()
}

func playTwoMatches(s *transcript) {
	s.must(s.Meet())
	s.wantSameResult()
	s.must(s.guest.Rematch(nil))
	s.must(s.host.Rematch(toy.Lasting(20)))
	s.within(2*time.Second, "the rematch", func() bool { return count[p2p.Started](s.host)+count[p2p.Started](s.guest) == 4 })
	s.finishAndLeave()
}

func (s *transcript) finishAndLeave() {
	s.wantSameResult()
	s.guest.Leave()
	s.within(5*time.Second, "both to be done", func() bool { return s.host.Done() && s.guest.Done() })
	s.addEvents()
}

// newTranscript lays a table with a tap on it. The network is quick and the
// match short, so that a person can read the whole.
func newTranscript(t *testing.T, options []option) *transcript {
	s := &transcript{}
	var games []referee.Game
	overhear := func(setup *setup) {
		if setup.Relay != nil {
			games = setup.Relay.Games
		}
		change := setup.Route
		setup.Route = func(player rollback.Player, r *route.Route) {
			r.Rand = s.tap.Overhear(r.Rand)
			if change != nil {
				change(player, r)
			}
		}
	}
	network := netsim.Profile{RTT: 30 * time.Millisecond, Jitter: 4 * time.Millisecond, Loss: 0.02}
	options = append([]option{profile(network), lasting(40), noDelay}, options...)
	s.table = newTable(t, append(options, overhear)...)

	r := s.Route()
	s.tap, s.began = wiretap.New(r.Keys, r.WatchKeys), s.Net.Now()
	s.names = map[*netsim.Node]string{s.host.Node: "host", s.guest.Node: "guest"}
	if s.RelayNode != nil {
		server, err := relay.NewServer(relay.Config{Games: games, Rand: s.tap.Overhear(s.Net.Rand())})
		s.must(err)
		s.RelayNode.Replace(server)
		s.names[s.RelayNode] = "relay"
	}
	s.Net.Filter = s.addDatagram
	return s
}

func (s *transcript) addDatagram(from *netsim.Node, d datagram.Datagram) bool {
	s.addEvents()
	to := d.Remote.String()
	for node, name := range s.names {
		if node.Addr() == d.Remote {
			to = name
		}
	}
	if d.TTL != 0 {
		to += fmt.Sprint(" ttl ", d.TTL)
	}
	sender, named := s.names[from]
	if !named {
		sender = from.Addr().String()
	}
	s.add(s.Net.Now(), sender+" > "+to, s.tap.Describe(d.Data))
	return true
}

func (s *transcript) addEvents() {
	for i, p := range s.Players {
		for _, logged := range p.Log[s.told[i]:] {
			s.add(logged.At, s.names[p.Node], wiretap.Show(logged.Event))
		}
		s.told[i] = len(p.Log)
	}
}

func (s *transcript) add(at time.Time, who, what string) {
	s.lines = append(s.lines, fmt.Sprintf("%.4f %s: %s", at.Sub(s.began).Seconds(), who, what))
}

// wantLines shows the first line that differs from the file's, after the few that lead up to it.
func (s *transcript) wantLines(path string) {
	const lead, end = 5, "(the end)"
	got := slices.Concat(s.lines, []string{end})
	if *retake {
		s.must(os.WriteFile(path, []byte(strings.Join(got, "\n")+"\n"), 0o644))
	}
	text, err := os.ReadFile(path)
	s.must(err)
	want := strings.Split(string(text), "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			s.t.Fatalf("%s:%d differs\n      %s\nwant  %s\ngot   %s\nIf that is meant, run `make transcripts`.",
				path, i+1, strings.Join(got[max(i-lead, 0):i], "\n      "), want[i], got[i])
		}
	}
}
