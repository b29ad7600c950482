//go:build linux

package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/backtrack-game/backtrack/p2p/daemon"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/sim/modes"
	"github.com/backtrack-game/backtrack/tools/internal/labcert"
)

var loopback = netip.MustParseAddr("127.0.0.1")

// serverKind is what the measured process runs.
type serverKind string

const (
	stockRelay serverKind = "relay"
	// webRelay has an HTTPS port, by which all its clients come.
	webRelay serverKind = "web-relay"
	// openRelay has no limit on bytes, so that one pair can keep it busy.
	openRelay serverKind = "open-relay"
	bareEcho  serverKind = "echo"
)

// reading is the measured process's account of itself.
type reading struct {
	Addr, WebAddr netip.AddrPort
	relay.Stats
	CPU     time.Duration
	Mallocs uint64
	// Heap is the live heap, after a collection. The time for that is left out of CPU.
	Heap, Stacks uint64
}

// serve runs a server, and writes a reading for each line of its input until that ends.
func serve(kind serverKind) error {
	runtime.GOMAXPROCS(1)
	read, err := startServer(kind)
	if err != nil {
		return err
	}
	var collecting time.Duration
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		r, before := read(), cpuTime()
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		r.CPU, r.Mallocs, r.Heap = before-collecting, memory.Mallocs, memory.HeapAlloc
		r.Stacks = memory.StackInuse
		collecting += cpuTime() - before
		if err := json.NewEncoder(os.Stdout).Encode(r); err != nil {
			return err
		}
	}
	return nil
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// startServer starts one that runs for the life of the process.
func startServer(kind serverKind) (func() reading, error) {
	if kind == bareEcho {
		conn, err := listen(loopback)
		if err != nil {
			return nil, err
		}
		go echo(conn)
		return func() reading { return reading{Addr: conn.LocalAddr().(*net.UDPAddr).AddrPort()} }, nil
	}
	cfg := relay.Config{Games: []referee.Game{referee.For(modes.Game{})}, MaxState: modes.MaxState}
	if kind == openRelay {
		cfg.Limits.BytesPerSecond = 100 << 20
	}
	d, err := listenAs(kind, cfg)
	if err != nil {
		return nil, err
	}
	go func() { panic(d.Run(context.Background(), 0)) }()
	return func() reading { return reading{Addr: d.Addr(), WebAddr: d.WebAddr(), Stats: d.Stats()} }, nil
}

// The load writes these in the folder that the measured process runs in.
const certFile, keyFile = "cert.pem", "key.pem"

func listenAs(kind serverKind, cfg relay.Config) (*daemon.Daemon, error) {
	var web daemon.Web
	if kind == webRelay {
		web = daemon.Web{Addr: "127.0.0.1:0", CertFile: certFile, KeyFile: keyFile}
	}
	return daemon.Listen(loopback, 0, cfg, web, slog.New(slog.DiscardHandler))
}

func echo(conn *net.UDPConn) {
	buffer := make([]byte, datagram.MaxSize)
	for {
		if n, from, err := conn.ReadFromUDPAddrPort(buffer); err == nil {
			_, _ = conn.WriteToUDPAddrPort(buffer[:n], from) // a lost one shows at the sender
		}
	}
}

func listen(ip netip.Addr) (*net.UDPConn, error) {
	return net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, 0)))
}

// server is the measured process, as the load sees it.
type server struct {
	addr    netip.AddrPort
	trust   *tls.Config
	idle    reading
	ask     io.Writer
	answers *json.Decoder
	err     error
}

// withServer runs use against a new process, which ends when its input is closed.
func withServer(kind serverKind, use func(*server) error) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "relay-load")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // it is only a temporary folder
	trust, err := labcert.Write(filepath.Join(dir, certFile), filepath.Join(dir, keyFile), loopback.String())
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "-serve", string(kind))
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	ask, askErr := cmd.StdinPipe()
	answers, answersErr := cmd.StdoutPipe()
	if err := errors.Join(askErr, answersErr, cmd.Start()); err != nil {
		return err
	}
	s := &server{trust: trust, ask: ask, answers: json.NewDecoder(answers)}
	if s.idle = s.read(); s.err == nil {
		s.addr = s.idle.Addr
		err = use(s)
	}
	return errors.Join(err, s.err, ask.Close(), cmd.Wait())
}

func (s *server) read() (r reading) {
	_, err := io.WriteString(s.ask, "\n")
	s.err = errors.Join(s.err, err, s.answers.Decode(&r))
	return r
}
