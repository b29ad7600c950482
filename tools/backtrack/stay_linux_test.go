package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
)

// mebibytes reads one of the kernel's figures for a process's memory.
func (p *process) mebibytes(field string) float64 {
	p.tb.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	if err != nil {
		p.tb.Fatal(err)
	}
	kibibytes, err := strconv.Atoi(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(string(status))[1])
	if err != nil {
		p.tb.Fatal(err)
	}
	return float64(kibibytes) / 1024
}

// serve has a new guest play a host who stays, and leave.
func serve(host *process, invite string, ticks int) {
	host.tb.Helper()
	wantServed(ticks, host, newUser(host.tb).start("join "+invite+headless))
}

func TestAHostWhoStaysPlaysGuestAfterGuestByOneCode(t *testing.T) {
	t.Parallel()
	const ticks = 30
	host := newUser(t).start(fmt.Sprint("host --stay --ticks ", ticks, headless))
	invite := host.next("hosting").text("invite")
	for range 3 {
		serve(host, invite, ticks)
	}
	host.signal(os.Interrupt)
	host.wantExit(exitOK)
}

// BenchmarkMemoryOverGuests reports what a host who stays holds after its 50th
// guest and after its 200th. The two should be level.
func BenchmarkMemoryOverGuests(b *testing.B) {
	const ticks = 10
	u := newUser(b)
	u.patience *= 10
	host := u.start(fmt.Sprint("host --stay --ticks ", ticks, headless))
	invite := host.next("hosting").text("invite")
	for guest := 1; guest <= 200; guest++ {
		if serve(host, invite, ticks); guest%50 == 0 {
			b.ReportMetric(host.mebibytes("VmRSS"), fmt.Sprint("MiB-after-", guest))
		}
	}
	b.ReportMetric(0, "ns/op")
	host.signal(os.Interrupt)
}
