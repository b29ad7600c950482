package portmap

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const pmpPort = 5351

// pmpRouter is a NAT-PMP router that grants port 40000 for two minutes.
type pmpRouter struct {
	outer netip.Addr
	// spoil, if set, alters the answer to a request for a port.
	spoil func(answer []byte) []byte
	// seconds is the lifetime last asked for gamePort.
	seconds atomic.Uint32
}

func (p *pmpRouter) answer(request []byte) []byte {
	answer := []byte{0, 0x80 | request[1], 0, 0, 0, 0, 0, 1}
	if request[1] == 0 {
		return append(answer, p.outer.AsSlice()...)
	}
	seconds := binary.BigEndian.Uint32(request[8:])
	if request[1] == 1 && binary.BigEndian.Uint16(request[4:]) == gamePort {
		p.seconds.Store(seconds)
	}
	answer = binary.BigEndian.AppendUint16(append(answer, request[4:6]...), 40000)
	answer = binary.BigEndian.AppendUint32(answer, min(seconds, 120))
	if p.spoil != nil {
		return p.spoil(answer)
	}
	return answer
}

// start takes a loopback address of its own where it can, because the port is fixed.
func (p *pmpRouter) start(t *testing.T) router {
	t.Helper()
	for _, ip := range []netip.Addr{netip.AddrFrom4([4]byte{127, 1 + rand.N[byte](250), rand.N[byte](250), 1}), loopback} {
		if _, err := serveUDP(t, netip.AddrPortFrom(ip, pmpPort), p.answer); err == nil {
			return loopbackRouter(ip)
		}
	}
	t.Skipf("UDP port %d is taken on loopback", pmpPort)
	return router{}
}

func TestNATPMPTakesThePortAndLeaseThatTheRouterChooses(t *testing.T) {
	fake := &pmpRouter{outer: outerIP}
	s := mustFind(t, fake.start(t).findNATPMP)
	got, err := s.add(gamePort)
	if want := (lease{netip.AddrPortFrom(outerIP, 40000), 2 * time.Minute}); err != nil || got != want || fake.seconds.Load() != 600 {
		t.Errorf("got %v, %v, asking for %d s; want %v", got, err, fake.seconds.Load(), want)
	}
	if err := s.remove(got.public.Port()); err != nil || fake.seconds.Load() != 0 {
		t.Errorf("releasing: %v, asking for %d s", err, fake.seconds.Load())
	}
}

func TestABadNATPMPAnswerIsAnErrorThatNamesTheCause(t *testing.T) {
	for want, fake := range map[string]*pmpRouter{
		"no internet address": {outer: netip.IPv4Unspecified()},
		"Refused":             {outer: outerIP, spoil: func(a []byte) []byte { a[3] = 2; return a }},
		"size":                {outer: outerIP, spoil: func(a []byte) []byte { return a[:9] }},
		"makes no sense":      {outer: outerIP, spoil: func(a []byte) []byte { clear(a[10:12]); return a }},
		"Timed out":           {outer: outerIP, spoil: func([]byte) []byte { return nil }},
	} {
		t.Run(want, func(t *testing.T) {
			if got, err := mustFind(t, fake.start(t).findNATPMP).add(gamePort); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}
