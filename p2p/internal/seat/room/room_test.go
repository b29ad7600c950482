package room

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/relayclient"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/relay"
)

var (
	keys      = roomkey.Of(invite.Code{})
	relayAddr = netip.MustParseAddrPort("192.0.2.9:1")
)

// visitor drives a room and does nothing else.
type visitor struct {
	*Room
	node     *netsim.Node
	obstacle Obstacle
	heard    [][]byte
}

func (v *visitor) Receive(now time.Time, d datagram.Datagram) {
	v.Room.Receive(now, d)
	v.listen(now)
}

func (v *visitor) listen(now time.Time) {
	for message, ok := v.Next(now); ok; message, ok = v.Next(now) {
		v.heard = append(v.heard, slices.Clone(message))
	}
}

func (v *visitor) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	turn := pace.NewTurn(now, protocol.RelayPatience/4)
	v.Begin(&turn)
	v.obstacle = v.Obstacle(&turn)
	v.Exchange(&turn)
	v.listen(now)
	return v.Outgoing(), turn.Wake
}

type rig struct {
	*netsim.Network
	t *testing.T
}

func newRig(t *testing.T) rig {
	return rig{netsim.New(1, netsim.Profile{RTT: 20 * time.Millisecond}), t}
}

func (r rig) newRelay(cfg relay.Config) *relay.Server {
	cfg.Rand = r.Rand()
	server, err := relay.NewServer(cfg)
	if err != nil {
		r.t.Fatal(err)
	}
	return server
}

func (r rig) visit(addr netip.AddrPort, cfg relayclient.Config, own *relay.Server) *visitor {
	cfg.Keys, cfg.Rand, cfg.SeatKey = keys, r.Rand(), secure.NewKey(r.Rand())
	v := &visitor{Room: New(cfg, own)}
	if cfg.Role == protocol.Host {
		v.SetRoster(protocol.NewRoster(keys.Room, cfg.SeatKey, secure.NewKey(r.Rand()), roomkey.Ticket{}))
	}
	v.node = r.Add(addr, v)
	return v
}

func (r rig) visitRelay(role protocol.Role) *visitor {
	return r.visit(netip.MustParseAddrPort("192.0.2.1:1"), relayclient.Config{Role: role, Relay: []netip.AddrPort{relayAddr}}, nil)
}

func TestARelayInsideTheHostAdmitsBothAndForwards(t *testing.T) {
	r := newRig(t)
	host := r.visit(relayAddr, relayclient.Config{Role: protocol.Host}, r.newRelay(relay.Config{Only: []roomkey.Keys{keys}}))
	guest := r.visit(netip.MustParseAddrPort("192.0.2.2:1"), relayclient.Config{Role: protocol.Guest, Hosts: []netip.AddrPort{relayAddr}}, nil)
	r.Run(time.Second)
	guest.Post(r.Now(), []datagram.Datagram{{Data: []byte("hi")}})
	r.Run(time.Second)
	if last := host.heard[len(host.heard)-1]; wire.KindOf(last) != protocol.KindForward || string(last[1:]) != "hi" {
		t.Errorf("the host heard %q", host.heard)
	}
	if !guest.Grant().Embedded || host.OwnStats().Players != 2 {
		t.Errorf("the guest was granted %+v, by %+v", guest.Grant(), host.OwnStats())
	}
}

func TestEachObstacleIsNamedOnceItIsClear(t *testing.T) {
	for name, c := range map[string]struct {
		relay *relay.Config
		role  protocol.Role
		want  Obstacle
		after time.Duration
	}{
		"no relay":     {nil, protocol.Host, Unanswered, entryPatience},
		"no such room": {&relay.Config{}, protocol.Guest, Refused, entryPatience},
		"a locked one": {&relay.Config{Key: invite.RelayKey{1}}, protocol.Host, Refused, 0},
	} {
		r := newRig(t)
		if c.relay != nil {
			r.Add(relayAddr, r.newRelay(*c.relay))
		}
		v, began := r.visitRelay(c.role), r.Now()
		r.RunUntil(time.Minute, func() bool { return v.obstacle != NoneYet })
		if took := r.Now().Sub(began); v.obstacle != c.want || took < c.after || took > c.after+200*time.Millisecond {
			t.Errorf("%s: obstacle %d after %v", name, v.obstacle, took)
		}
	}
}

func TestTheRelayIsSilentWhenItStopsButNotWhenThisProcessDoes(t *testing.T) {
	r := newRig(t)
	server := r.Add(relayAddr, r.newRelay(relay.Config{}))
	v := r.visitRelay(protocol.Host)
	r.Run(time.Second)
	v.node.Suspend()
	r.Run(10 * time.Second)
	v.node.Resume()
	if r.RunUntil(5*time.Second, v.Silent) {
		t.Error("the relay was blamed for this process's pause")
	}
	server.Suspend()
	if !r.RunUntil(protocol.RelayPatience, v.Silent) {
		t.Error("a stopped relay was not noticed")
	}
}

func TestARelayThatKnowsTheCodeCannotPassForASeparateOne(t *testing.T) {
	r := newRig(t)
	r.visit(relayAddr, relayclient.Config{Role: protocol.Host}, r.newRelay(relay.Config{Only: []roomkey.Keys{keys}}))
	guest := r.visit(netip.MustParseAddrPort("192.0.2.2:1"), relayclient.Config{Role: protocol.Guest, Hosts: []netip.AddrPort{relayAddr}}, nil)
	r.Run(time.Second)
	guest.hear(r.Now(), wire.Marshal(nil, &protocol.Admitted{Referees: true}))
	if !guest.Grant().Embedded {
		t.Errorf("%+v", guest.Grant())
	}
}
