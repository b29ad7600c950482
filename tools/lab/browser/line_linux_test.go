//go:build browser

package browser

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/backtrack-game/backtrack/p2p/netsim"
)

// A line carries all packets between the two machines as a profile says, through a
// TUN device on each. Linux's own netem would do, but many kernels lack it.
type line struct {
	profile          atomic.Pointer[netsim.Profile]
	toHost, toFriend atomic.Int64 // bytes, with their IP headers
}

// newLine stands in for the machines' cable until the benchmark ends.
func newLine(tb testing.TB, profile netsim.Profile) *line {
	hostEnd, friendEnd := openTUN(tb, "line-host"), openTUN(tb, "line-friend")
	for _, args := range []string{
		"link set line-friend netns friend", "link set line-host up", "-n friend link set line-friend up",
		"route add " + friendAddress + " dev line-host src " + hostAddress,
		"-n friend route add " + hostAddress + " dev line-friend src " + friendAddress,
	} {
		if said, err := exec.Command("ip", strings.Fields(args)...).CombinedOutput(); err != nil {
			tb.Fatalf("ip %s: %v: %s", args, err, said)
		}
	}
	l := &line{}
	l.profile.Store(&profile)
	go l.carry(hostEnd, friendEnd, &l.toFriend)
	go l.carry(friendEnd, hostEnd, &l.toHost)
	return l
}

func openTUN(tb testing.TB, name string) *os.File {
	descriptor, request := must(unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)), must(unix.NewIfreq(name))
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	if err := unix.IoctlIfreq(descriptor, unix.TUNSETIFF, request); err != nil {
		tb.Fatal(err)
	}
	device := os.NewFile(uintptr(descriptor), name)
	tb.Cleanup(func() { _ = device.Close() }) // which takes its routes with it
	return device
}

type packet struct {
	data   []byte
	due    time.Time     // in order
	jitter time.Duration // after that, which reorders
}

func (l *line) carry(from, to *os.File, sent *atomic.Int64) {
	const maxQueued = 4096
	queue := make(chan packet, maxQueued)
	defer close(queue)
	go deliver(queue, to)
	var free time.Time // when the line has sent all before
	for buffer := make([]byte, 1<<16); ; {
		size, err := from.Read(buffer)
		if err != nil {
			return
		}
		sent.Add(int64(size))
		profile := l.profile.Load()
		if now := time.Now(); free.Before(now) {
			free = now
		}
		if profile.Bandwidth > 0 {
			free = free.Add(time.Duration(8*size) * time.Second / time.Duration(profile.Bandwidth))
		}
		if rand.Float64() >= profile.Loss {
			queue <- packet{slices.Clone(buffer[:size]), free.Add(profile.RTT/2 - profile.Jitter), rand.N(2*profile.Jitter + 1)}
		}
	}
}

func deliver(queue <-chan packet, to *os.File) {
	for p := range queue {
		time.Sleep(time.Until(p.due))
		write := func() { _, _ = to.Write(p.data) } // it fails only once the line has gone
		if p.jitter > 0 {
			time.AfterFunc(p.jitter, write)
		} else {
			write()
		}
	}
}
