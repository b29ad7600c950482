//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// maxHeld bounds the packets on their way across the internet.
const maxHeld = 4096

// slowDown gives every way across the internet this round trip and this share of loss, over IPv4. Not every
// kernel has netem, so packets are routed out through a tun device, held here, and written back.
func (w *world) slowDown(roundTrip time.Duration, loss float64) {
	name := fmt.Sprintf("slow%d", w.id)
	device, err := openTun(name)
	if err != nil {
		w.failf("making a tun device: %v", err)
	}
	core := w.internet()
	w.command("", "ip", "link", "set", name, "netns", core.namespace)
	core.run("", "sh", "-ec", "for f in /proc/sys/net/ipv4/conf/*/rp_filter; do echo 0 >$f; done")
	core.configure("link set %[1]s up\nroute add default dev %[1]s table 7\nrule add priority 1 iif %[1]s lookup main\nrule add priority 2 lookup 7", name)

	type packet struct {
		data []byte
		due  time.Time
	}
	held := make(chan packet, maxHeld)
	go func() {
		defer close(held)
		for {
			data := make([]byte, 1500)
			n, err := device.Read(data)
			if err != nil {
				return
			}
			if rand.Float64() >= loss {
				held <- packet{data[:n], time.Now().Add(roundTrip / 2)}
			}
		}
	}()
	go func() {
		for p := range held {
			time.Sleep(time.Until(p.due))
			_, _ = device.Write(p.data) // a failure is a loss
		}
	}()
	go func() {
		<-w.ctx.Done()
		_ = device.Close() // which ends the other two
	}()
}

func openTun(name string) (*os.File, error) {
	request, err := unix.NewIfreq(name)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	err = unix.IoctlIfreq(fd, unix.TUNSETIFF, request)
	return os.NewFile(uintptr(fd), name), err
}
