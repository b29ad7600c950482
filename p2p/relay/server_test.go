package relay

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/pion/stun/v4"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/sources"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

var stranger = netip.MustParseAddrPort("192.0.2.1:1")

// ask hands the relay one datagram and returns its answers.
func (r *rig) ask(from netip.AddrPort, data []byte) []datagram.Datagram {
	r.Receive(r.net.Now(), datagram.Datagram{Remote: from, Data: data})
	answers, _ := r.Advance(r.net.Now())
	return answers
}

func TestAnUnprovenAddressCostsNoStateAndGetsNoMoreThanItSent(t *testing.T) {
	r := newRig(t, Config{})
	knock := wire.Marshal(nil, &protocol.Knock{Version: 99})
	var cookie protocol.Cookie
	if answers := r.ask(stranger, knock); len(answers) != 1 || len(answers[0].Data) > len(knock) ||
		!wire.Unmarshal(answers[0].Data, &cookie) || cookie.Version != protocol.Version {
		t.Fatalf("answered %v", answers)
	}
	hello := wire.Marshal(nil, &protocol.Hello{Token: cookie.Token, Noise: secure.Dial(protocol.RelayContext(roomkey.RoomID{}), r.net.Rand()).Hello})
	elsewhere := netip.AddrPortFrom(stranger.Addr(), 2)
	if len(r.ask(stranger, knock[:len(knock)-1]))+len(r.ask(elsewhere, hello))+len(r.gate.pending)+len(r.sources.known) > 0 {
		t.Error("a short knock, or another address's cookie, had an effect")
	}
	if len(r.ask(stranger, hello)) != 1 || r.Stats().Handshakes != 1 {
		t.Error("the cookie did not work for its own address")
	}
	if r.net.Run(2 * time.Minute); len(r.ask(stranger, hello))+len(r.gate.pending)+len(r.sources.known) > 0 {
		t.Error("an old cookie worked, or its handshake was kept")
	}
}

func TestARoomIDAloneNeitherEntersNorSquats(t *testing.T) {
	r := newRig(t, Config{})
	seen := roomkey.Keys{Room: keysFor("a").Room, Signing: keyFor("not the code")}
	squatter := r.enter(9, seen, protocol.Host, "squatter", new(protocol.NewRoster(seen.Room, keyFor("squatter"), keyFor("w"), roomkey.Ticket{})))
	host, intruder := r.host(1, "a"), r.enter(9, seen, protocol.Guest, "intruder", nil)
	r.wantIn(host, r.guest(2, "a"))
	if squatter.Admitted() || intruder.Admitted() || r.Stats().Drops[dropBadProof] < 2 {
		t.Errorf("%+v", r.Stats())
	}
}

func TestAWatchCodeTakesNoSeatAndSteersNothing(t *testing.T) {
	r := newRig(t, Config{})
	host := r.host(1, "a")
	r.wantRefused(r.enter(9, keysFor("a watch"), protocol.Guest, "x", nil), protocol.UnknownRoom)
	watcher := r.watcher(9, "a")
	r.wantIn(host, watcher, r.guest(2, "a"))
	watcher.Forward(r.net.Now(), []byte("left"))
	watcher.Send(r.net.Now(), &protocol.Report{Match: 5})
	watcher.SendReliably(&protocol.Checkpoint{Match: 5})
	watcher.SendReliably(&protocol.Wish{Match: 5})
	r.net.Run(time.Second)
	if len(host.forwarded()) > 0 || r.roomList[0].match != 0 || r.Stats().Drops[dropNotAllowed] != 4 {
		t.Errorf("%+v", r.Stats())
	}
}

func TestForwardingStaysInItsRoom(t *testing.T) {
	r := newRig(t, Config{})
	clients := []*client{r.host(1, "a"), r.guest(2, "a"), r.host(3, "b"), r.guest(4, "b"), r.watcher(5, "a")}
	for i, c := range clients[:4] {
		c.Forward(r.net.Now(), []byte{byte(i)})
	}
	r.net.Run(time.Second)
	for i, c := range clients {
		got := c.forwarded()
		if len(got) != 1-i/4 || i < 4 && got[0][1] != byte(i^1) {
			t.Errorf("client %d got %v", i, got)
		}
	}
}

func TestForwardingDoesNotAllocate(t *testing.T) {
	r := newRig(t, Config{Limits: Limits{BytesPerSecond: 1 << 20}})
	host, guest := r.host(1, "a"), r.guest(2, "a")
	now, payload := r.net.Now(), make([]byte, 32)
	allocs := testing.AllocsPerRun(1000, func() {
		host.Forward(now, payload)
		if answers := r.ask(host.node.Addr(), host.out.Take()[0].Data); len(answers) != 1 || answers[0].Remote != guest.node.Addr() {
			t.Fatal("nothing was forwarded")
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestAKeyGatesHostingAndNotJoining(t *testing.T) {
	gated := Config{Key: invite.RelayKey{1}}
	r := newRig(t, gated)
	r.wantRefused(r.host(1, "a"), protocol.NeedsKey)
	stolen := rosterFor("b", invite.RelayKey{})
	stolen.Ticket = roomkey.TicketFor(gated.Key, keysFor("a").Room)
	r.wantRefused(r.enter(1, keysFor("b"), protocol.Host, "b host", &stolen), protocol.NeedsKey)

	roster := rosterFor("c", gated.Key)
	host, guest := r.enter(1, keysFor("c"), protocol.Host, "c host", &roster), r.guest(2, "c")
	r.wantIn(host, guest)

	// The roster lets the guest reopen this one room on a restarted relay.
	guest.SetRoster(roster.Seat(keysFor("c").Room, keyFor("c host"), secure.Public(keyFor("c guest"))))
	host.node.Replace(nil)
	r.restart(gated)
	if r.net.Run(3 * time.Second); r.Stats().Players != 1 {
		t.Errorf("%+v", r.Stats())
	}
}

func TestRoomsAreLimitedInAllAndBySource(t *testing.T) {
	r := newRig(t, Config{Limits: Limits{Rooms: 3, RoomsPerSource: 2}})
	first := r.host(1, "a")
	r.wantIn(first, r.host(1, "b"))
	third := r.host(1, "c")
	r.wantRefused(third, protocol.TooManyRoomsHere)
	r.wantIn(r.host(2, "d"), r.guest(1, "d"))
	late := r.host(3, "e")
	r.wantRefused(late, protocol.TooManyRooms)
	late.node.Replace(nil)
	first.Leave(r.net.Now())
	r.net.Run(2 * time.Second)
	r.wantIn(third)
}

func TestAWholeLANPartyFitsBehindOneAddress(t *testing.T) {
	r := newRig(t, Config{})
	for i := range 50 {
		r.wantIn(r.host(1, fmt.Sprint(i)), r.guest(1, fmt.Sprint(i)))
	}
}

func TestOneIPv6HomeIsOneSource(t *testing.T) {
	source := func(addr string) netip.Prefix { return sources.Of(netip.MustParseAddrPort(addr)) }
	if source("[2001:db8::1]:1") != source("[2001:db8::ffff:1]:2") || source("[2001:db8::1]:1") == source("[2001:db8:0:1::1]:1") ||
		source("192.0.2.1:1") == source("192.0.2.2:1") {
		t.Error("wrong grouping")
	}
}

func TestASourceThatGuessesLearnsNothingForAWhile(t *testing.T) {
	r := newRig(t, Config{Limits: Limits{GuessesPerMinute: 3}})
	r.host(1, "a")
	for i := range 3 {
		guess := r.guest(9, fmt.Sprint("wrong", i))
		r.net.Run(time.Second) // asking again is no new guess
		r.wantRefused(guess, protocol.UnknownRoom)
		guess.node.Replace(nil)
	}
	right := r.guest(9, "a")
	r.wantRefused(right, protocol.TooManyGuesses)
	r.wantIn(r.watcher(2, "a"))
	r.net.Run(30 * time.Second)
	r.wantIn(right)
}

func TestAGuestWithTheSeatsKeyGetsBackInWhateverTheNeighboursGuess(t *testing.T) {
	r := newRig(t, Config{Limits: Limits{GuessesPerMinute: 1}})
	open := rosterFor("a", invite.RelayKey{})
	r.enter(1, keysFor("a"), protocol.Host, "a host", new(open.Seat(keysFor("a").Room, keyFor("a host"), secure.Public(keyFor("a guest")))))
	r.guest(9, "wrong")
	r.wantRefused(r.guest(9, "wrong again"), protocol.TooManyGuesses)
	r.wantIn(r.guest(9, "a"))
}

func TestHalfSentMessagesCannotSwellARoom(t *testing.T) {
	const rooms, maxState = 50, 600
	r := newRig(t, Config{MaxState: maxState})
	s, now := newShortcut(r), r.net.Now()
	heap := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	before := heap()
	for room := range uint16(rooms) {
		for _, role := range append([]protocol.Role{protocol.Host, protocol.Guest}, slices.Repeat([]protocol.Role{protocol.Watcher}, 16)...) {
			m := s.enter(now, room, role)
			// Overlapping segments, none of which is the first.
			for offset := range byte(20) {
				s.hearMember(now, m, append([]byte{byte(protocol.KindSegment), 0, 1 + offset, 0xE8, 0x07}, make([]byte, 1000)...))
			}
			s.Advance(now)
		}
	}
	// A referee takes another 30 KiB.
	if each := (heap() - before) / rooms; each > 34<<10 || s.Stats().Spectators != 16*rooms {
		t.Errorf("%d bytes a room: %+v", each, s.Stats())
	}
}

func TestOneRoomsFloodIsCutAndHurtsNoOther(t *testing.T) {
	r := newRig(t, Config{})
	abuser, victim, host, guest := r.host(1, "a"), r.guest(1, "a"), r.host(1, "b"), r.guest(1, "b")
	for range 600 {
		for range 20 {
			abuser.Forward(r.net.Now(), make([]byte, 1000))
		}
		host.Forward(r.net.Now(), make([]byte, 32))
		r.net.Run(rollback.TickPeriod)
	}
	r.net.Run(time.Second)
	passed := 1000 * len(victim.forwarded())
	if passed > 12*DefaultLimits().BytesPerSecond || !abuser.wasTold(protocol.TooManyBytes) || len(guest.forwarded()) != 600 {
		t.Errorf("%d bytes passed; %+v", passed, r.Stats())
	}
}

func TestARoomCannotMakeTheRefereeRace(t *testing.T) {
	r := newRig(t, Config{})
	players := []*client{r.host(1, "a"), r.guest(2, "a")}
	for _, p := range players {
		p.SendReliably(&protocol.Checkpoint{Match: 1, Snapshot: rollback.Snapshot{State: toy.Game{}.Encode(nil, &toy.State{})}})
	}
	const seconds = 30
	for range seconds * 40 {
		r.net.Run(25 * time.Millisecond)
		report := referee.Report{From: rollback.Tick(r.Stats().Ticks), Inputs: make([][2]input.Packed, protocol.MaxTicks)}
		for _, p := range players {
			p.Send(r.net.Now(), &protocol.Report{Match: 1, Report: report})
		}
	}
	perSecond := uint64(DefaultLimits().TicksPerSecond)
	if ticks := r.Stats().Ticks; ticks < seconds*perSecond || ticks > (seconds+tickBurstSeconds+1)*perSecond || !players[0].wasTold(protocol.TooManyTicks) {
		t.Errorf("%d ticks", ticks)
	}
}

func TestRoomsEndWithAgeOrIdlenessAndSaySo(t *testing.T) {
	r := newRig(t, Config{Limits: Limits{RoomAge: 30 * time.Second, RoomIdle: 5 * time.Second}})
	busy, idle, watcher := r.host(1, "a"), r.host(1, "b"), r.watcher(2, "b")
	idle.node.Replace(nil)
	if r.net.Run(7 * time.Second); r.Stats().Rooms != 1 || !slices.ContainsFunc(watcher.got, func(m []byte) bool { return m[1] == byte(protocol.RoomIdle) }) {
		t.Errorf("%+v", r.Stats())
	}
	if r.net.Run(25 * time.Second); !busy.wasTold(protocol.RoomTooOld) {
		t.Errorf("%+v", r.Stats())
	}
}

func TestADrainingRelayKeepsItsRoomsAndOpensNone(t *testing.T) {
	r := newRig(t, Config{})
	r.host(1, "a")
	r.Drain()
	r.wantRefused(r.host(1, "b"), protocol.Draining)
	r.wantIn(r.guest(2, "a"))
}

func TestSTUNIsAnsweredAtABoundedRate(t *testing.T) {
	r := newRig(t, Config{})
	request, answered := stun.MustBuild(stun.TransactionID, stun.BindingRequest).Raw, 0
	for range 1000 {
		answered += len(r.ask(stranger, request))
	}
	if other := len(r.ask(netip.MustParseAddrPort("192.0.2.2:1"), request)); answered != DefaultLimits().STUNPerSecond/sources.Share || other != 1 {
		t.Errorf("answered %d, and %d from another source", answered, other)
	}
}

func TestHandshakesAreBoundedPerSource(t *testing.T) {
	r := newRig(t, Config{Limits: Limits{HandshakesPerSecond: 40}})
	r.net.Filter = func(_ *netsim.Node, d datagram.Datagram) bool { return wire.KindOf(d.Data) != protocol.KindWelcome }
	for i := range 20 {
		r.host(9, fmt.Sprint(i))
	}
	if stats := r.Stats(); stats.Handshakes > 10 || stats.Drops[dropHandshakeRate] == 0 {
		t.Errorf("%+v", stats)
	}
	r.net.Filter = nil
	r.wantIn(r.host(1, "a"))
}

func TestJunkAndAbandonedRoomsLeaveNothingBehind(t *testing.T) {
	r := newRig(t, Config{})
	host, guest := r.host(1, "a"), r.guest(2, "a")
	s, random := newShortcut(r), rand.NewChaCha8([32]byte{})
	most := 0
	for room := range uint16(10_000) {
		s.enter(r.net.Now(), room, protocol.Host)
		for i := range 10 {
			junk := make([]byte, 1+random.Uint64()%100)
			_, _ = random.Read(junk)
			junk[0] = byte(protocol.KindKnock) + byte(i)
			r.ask([]netip.AddrPort{stranger, host.node.Addr()}[room%2], junk)
		}
		host.Forward(r.net.Now(), nil)
		r.net.Run(10 * time.Millisecond)
		most = max(most, len(r.roomList))
	}
	r.net.Run(DefaultLimits().RoomIdle + sourceLife + 2*sweepEvery)
	if most != DefaultLimits().Rooms || len(guest.forwarded()) != 10_000 {
		t.Errorf("up to %d rooms; %+v", most, r.Stats())
	}
	if kept := [...]int{len(r.roomList), len(r.rooms), len(r.members), len(r.sources.known), len(r.gate.queue)}; kept != [...]int{1, 2, 2, 1, 0} {
		t.Errorf("kept %v", kept)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	for name, cfg := range map[string]Config{
		"a negative limit":  {Limits: Limits{Spectators: -1}},
		"too large a state": {MaxState: protocol.MaxState + 1},
		"no game":           {Games: []referee.Game{referee.For[toy.State, toy.Input](nil)}},
	} {
		if _, err := NewServer(cfg); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

// BenchmarkForward is the relay's own work for one datagram, plus sealing it at the sender.
func BenchmarkForward(b *testing.B) {
	r := newRig(b, Config{Limits: Limits{BytesPerSecond: 1 << 29}})
	host, _ := r.host(1, "a"), r.guest(2, "a")
	now, payload := r.net.Now(), make([]byte, 32)
	for b.Loop() {
		host.Forward(now, payload)
		r.ask(host.node.Addr(), host.out.Take()[0].Data)
	}
}
