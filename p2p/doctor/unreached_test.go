package doctor

import (
	"context"
	"encoding/json"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// A socket on loopback asks no name server, so these tests send nothing off the machine.
var onLoopback = netip.MustParseAddr("127.0.0.1")

func TestAServerWithNoAddressIsNotCalledSilent(t *testing.T) {
	r, err := Run(t.Context(), Config{Bind: onLoopback, Relay: "relay.invalid", STUN: []string{"stun.invalid", "[::1]:3478"}})
	if err != nil {
		t.Fatal(err)
	}
	wantProblems(t, r, []p2p.Reason{p2p.NameUnresolved, p2p.NameUnresolved, STUNUnreachable},
		"relay.invalid:7847 was not asked: the name relay.invalid does not resolve",
		"stun.invalid:3478 was not asked: the name stun.invalid does not resolve",
		"[::1]:3478 was not asked: ::1 cannot be reached from a socket bound to 127.0.0.1")

	const want = `"relay":{"name":"relay.invalid:7847","websocket":"fails","unreached":"the name relay.invalid does not resolve"}`
	if got, err := json.Marshal(r); err != nil || !strings.Contains(string(got), want) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAServiceIsCalledSilentOnlyIfItHasAnAddress(t *testing.T) {
	socket, err := udp.Listen(onLoopback, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = socket.Close() }() // nothing was sent
	silentNode := socket.Addr().String()

	for words, services := range map[string]p2p.Services{
		"Mailbox         not reached: the name box.invalid does not resolve": {Mailbox: "ws://box.invalid:4000/v1"},
		"DHT             not reached: the name dht.invalid does not resolve": {DHT: []string{"dht.invalid:6881"}},
		"DHT             did not answer":                                     {DHT: []string{"dht.invalid", silentNode}},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		e := newExam(nil, nil, nil)
		e.services = tryServices(ctx, onlyNamed(services), socket)
		cancel()
		r := e.report()
		wantProblems(t, r, []p2p.Reason{p2p.NoRendezvous}, words)
		want := "no answer from"
		if _, cause, unreached := strings.Cut(words, "not reached: "); unreached {
			want = "cannot be reached (" + cause + ");"
		}
		if !strings.Contains(r.Problems[0].Message, want) {
			t.Errorf("the problem is %q, want %q", r.Problems[0].Message, want)
		}
	}
}
