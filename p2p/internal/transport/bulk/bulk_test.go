package bulk

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

// end runs a sender or a receiver on netsim.
type end struct {
	hear  func(time.Time, []byte)
	flush func(time.Time, func([]byte)) time.Time
	peer  netip.AddrPort
	// frame, unless zero, is how often the end gets to flush.
	frame time.Duration
	next  time.Time
	out   datagram.Outbox
	bytes int
}

func (e *end) Receive(now time.Time, d datagram.Datagram) { e.hear(now, d.Data) }

func (e *end) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	if now.Before(e.next) {
		return nil, e.next
	}
	wake := e.flush(now, func(frame []byte) {
		e.bytes += len(frame)
		e.out.Add(datagram.Datagram{Remote: e.peer, Data: frame})
	})
	if e.frame > 0 {
		e.next = now.Add(e.frame)
		wake = e.next
	}
	return e.out.Take(), wake
}

type trial struct {
	profile        netsim.Profile
	size           int
	bytesPerSecond int
	frame          time.Duration
	// then, if set, replaces the profile after a second.
	then *netsim.Profile
}

type outcome struct {
	took, queued time.Duration
	sent         int
}

func (c trial) run(t *testing.T, seed uint64) (o outcome) {
	t.Helper()
	net, blob := netsim.New(seed, c.profile), make([]byte, c.size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(blob) // that source cannot fail
	sender, receiver := NewSender(blob), NewReceiver(c.size)
	from, to := netip.MustParseAddrPort("192.0.2.1:1"), netip.MustParseAddrPort("192.0.2.2:1")
	var node *netsim.Node
	sending := &end{peer: to, frame: c.frame, hear: sender.Hear, flush: func(now time.Time, send func([]byte)) time.Time {
		// An input goes first, and so waits only for what is already queued.
		o.queued = max(o.queued, node.Queued())
		return sender.Flush(now, c.bytesPerSecond, send)
	}}
	node = net.Add(from, sending)
	start := net.Now()
	net.Add(to, &end{peer: from, frame: c.frame, hear: receiver.Hear, flush: func(now time.Time, send func([]byte)) time.Time {
		receiver.Flush(now, send)
		return now.Add(time.Second)
	}})
	net.RunUntil(5*time.Minute, func() bool {
		if c.then != nil && net.Now().Sub(start) > time.Second {
			net.Profile = *c.then
		}
		return sender.Done()
	})
	if got, ok := receiver.Take(); !ok || !bytes.Equal(got, blob) || !sender.Done() {
		t.Fatalf("seed %d: the blob did not arrive", seed)
	}
	o.took, o.sent = net.Now().Sub(start), sending.bytes
	return o
}

func narrowed(p netsim.Profile, megabits float64, buffer time.Duration) netsim.Profile {
	p.Bandwidth, p.Buffer = int(megabits*1e6), buffer
	return p
}

func TestABlobComesQuicklyAndBuildsLittleQueue(t *testing.T) {
	const mebibyte, ms = 1 << 20, time.Millisecond
	lan, rough := netsim.Profile{RTT: ms}, netsim.WiFi()
	rough.Duplicate = 0.2
	for name, c := range map[string]struct {
		trial
		most outcome
	}{
		"empty":                {trial{profile: netsim.WiFi()}, outcome{time.Second, 0, 100}},
		"lan":                  {trial{profile: lan, size: mebibyte}, outcome{200 * ms, 0, 1.1e6}},
		"lan, once a frame":    {trial{profile: lan, size: mebibyte, frame: 33 * ms}, outcome{2000 * ms, 0, 1.1e6}},
		"wifi":                 {trial{profile: rough, size: mebibyte}, outcome{3000 * ms, 0, 1.2e6}},
		"wifi, 8 MiB":          {trial{profile: netsim.WiFi(), size: 8 * mebibyte}, outcome{7000 * ms, 0, 9.2e6}},
		"awful":                {trial{profile: netsim.Awful(), size: mebibyte}, outcome{20000 * ms, 0, 1.6e6}},
		"5 Mbit/s":             {trial{profile: narrowed(netsim.WiFi(), 5, 0), size: 4 * mebibyte}, outcome{9000 * ms, 50 * ms, 4.6e6}},
		"5 Mbit/s, by frames":  {trial{profile: narrowed(netsim.WiFi(), 5, 0), size: 4 * mebibyte, frame: 17 * ms}, outcome{11000 * ms, 50 * ms, 4.6e6}},
		"1 Mbit/s":             {trial{profile: narrowed(netsim.WiFi(), 1, 0), size: mebibyte}, outcome{11000 * ms, 100 * ms, 1.2e6}},
		"a link that drops":    {trial{profile: narrowed(netsim.WiFi(), 2, 5*ms), size: mebibyte}, outcome{9000 * ms, 10 * ms, 1.6e6}},
		"a relay's allowance":  {trial{profile: netsim.WiFi(), size: mebibyte / 4, bytesPerSecond: 32 << 10}, outcome{10000 * ms, 0, 0.3e6}},
		"a path that gets far": {trial{profile: narrowed(lan, 2, 0), size: mebibyte, then: new(netsim.Far())}, outcome{15000 * ms, 80 * ms, 1.3e6}},
	} {
		var worst outcome
		for seed := range uint64(5) {
			o := c.run(t, seed)
			worst = outcome{max(worst.took, o.took), max(worst.queued, o.queued), max(worst.sent, o.sent)}
			if c.bytesPerSecond > 0 && float64(o.sent)/o.took.Seconds() > 1.03*float64(c.bytesPerSecond) {
				t.Errorf("%s: sent %d bytes in %v", name, o.sent, o.took)
			}
		}
		t.Logf("%s: took %v, queued %v, sent %d bytes", name, worst.took.Round(ms), worst.queued.Round(ms), worst.sent)
		if worst.took > c.most.took || worst.queued > c.most.queued || worst.sent > c.most.sent {
			t.Errorf("%s: want at most %v", name, c.most)
		}
	}
}

func TestAReceiverTakesNoBlobBeyondItsLimit(t *testing.T) {
	r := NewReceiver(3)
	r.Hear(time.Unix(0, 0), wire.Marshal(nil, &piece{size: 4, halves: bothHalves, data: []byte{1, 2, 3, 4}}))
	if got, ok := r.Take(); ok || r.blob != nil {
		t.Errorf("took %v", got)
	}
}

func FuzzHear(f *testing.F) {
	f.Add(wire.Marshal(nil, &piece{size: 1101, index: 1, halves: bothHalves, data: []byte{9}}), wire.Marshal(nil, &receipt{missing: 1, beyond: []byte{6}}))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		const limit = 5000
		sender, receiver, now := NewSender(make([]byte, limit)), NewReceiver(limit), time.Unix(0, 0)
		for _, frame := range [][]byte{first, second, first} {
			now = sender.Flush(now, 0, func([]byte) {})
			sender.Hear(now, frame)
			receiver.Hear(now, frame)
			receiver.Flush(now, func([]byte) {})
			if blob, _ := receiver.Take(); max(len(blob), len(receiver.blob)) > limit {
				t.Error("the receiver holds more than its limit")
			}
		}
	})
}

func TestPiecesThatKeepBeingLostGoInHalves(t *testing.T) {
	const narrow = 928 - 48 - 2*20 // less IP, UDP and two layers of sealing
	blob := bytes.Repeat([]byte("0123456"), 10_000)
	sender, receiver := NewSender(blob), NewReceiver(len(blob))
	for now := time.Unix(0, 0); !sender.Done() && now.Unix() < 20; now = now.Add(10 * time.Millisecond) {
		receiver.Flush(now, func(frame []byte) { sender.Hear(now, frame) })
		sender.Flush(now, 0, func(frame []byte) {
			if len(frame) <= narrow {
				receiver.Hear(now, frame)
			}
		})
	}
	if got, ok := receiver.Take(); !ok || !bytes.Equal(got, blob) {
		t.Errorf("%d bytes came in 20 s", len(got))
	}
	// A repeat that comes after the blob was taken changes nothing.
	receiver.Hear(time.Unix(20, 0), wire.Marshal(nil, &piece{size: len(blob), index: 3, halves: firstHalf}))
	if _, again := receiver.Take(); again {
		t.Error("the blob was given twice")
	}
}
