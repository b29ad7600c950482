//go:build browser

package browser

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

// This file measures the figures in docs/performance.md.

var minutes = flag.Int("minutes", 60, "how long BenchmarkMemory plays")

// BenchmarkLinkToRoom opens a link in a new browser, at 25 Mbit/s with a round trip of
// 20 ms, and times it until the match starts. It also counts all that was sent for that.
func BenchmarkLinkToRoom(b *testing.B) {
	const tries = 5
	l := newLine(b, netsim.Profile{RTT: 20 * time.Millisecond, Bandwidth: 25e6})
	var times []float64
	var sent float64
	for range tries {
		_, room := host(b, "--ticks", "1")
		f := newFriend(b, noGPU)
		tab := f.NewTab(chromium.Desktop)
		time.Sleep(2 * time.Second) // for the browser to finish starting
		began := time.Now()
		tab.Open(room.Link)
		tab.AwaitEvent("started")
		times = append(times, time.Since(began).Seconds())
		sent, _ = strconv.ParseFloat(tab.Evaluate("performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)"), 64)
		f.Close()
	}
	slices.Sort(times)
	b.ReportMetric(times[tries/2], "s-median")
	b.ReportMetric(times[tries-1], "s-worst")
	b.ReportMetric(sent/1e6, "MB-gzipped")
	b.ReportMetric(float64(l.toFriend.Load())/tries/1e6, "MB-on-the-wire")
}

// BenchmarkWiFi has each kind of guest play a minute against the same native host, on the profile wifi.
func BenchmarkWiFi(b *testing.B) {
	b.Run("native", func(b *testing.B) {
		onWiFi(b, func(room event) func() chromium.Event {
			guest := start(b, onFriendsMachine, "backtrack", "join", "--headless", "--json", "--bot", "random", room.Link)
			guest.next("started")
			return func() chromium.Event { return guest.next("summary").Event }
		})
	})
	for _, c := range []struct {
		name   string
		flags  []string
		screen chromium.Screen
		during func(f *friend, tab *chromium.Tab, turn int)
	}{
		{"browser", noGPU, chromium.Desktop, func(_ *friend, tab *chromium.Tab, turn int) { fight(tab, turn) }},
		{"slow-GPU", softwareGPU, chromium.Phone, func(_ *friend, tab *chromium.Tab, turn int) { fight(tab, turn) }},
		{"saving-clips", noGPU, chromium.Small, func(_ *friend, tab *chromium.Tab, turn int) {
			if fight(tab, turn); turn%20 == 19 {
				tab.Press("F9")
			}
		}},
		{"hidden", noGPU, chromium.Small, func(f *friend, tab *chromium.Tab, turn int) {
			if turn == 0 {
				f.NewTab(chromium.Small)
				tab.Await("the tab to be hidden", func() bool { return tab.Evaluate("document.hidden") == "true" })
			}
			time.Sleep(time.Second / 2)
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			onWiFi(b, func(room event) func() chromium.Event {
				f := newFriend(b, c.flags)
				tab := f.open(room.Link, c.screen)
				tab.AwaitEvent("started")
				return func() chromium.Event {
					for turn := range 4 * 60 {
						c.during(f, tab, turn)
						if summary, over := tab.Next("summary"); over {
							return summary
						}
					}
					return tab.AwaitEvent("summary")
				}
			})
		})
	}
}

// onWiFi measures a guest, who returns from join once the match has started, and from play with its summary.
func onWiFi(b *testing.B, join func(room event) (play func() chromium.Event)) {
	l := newLine(b, netsim.WiFi())
	ann, room := host(b, "--ticks", "3600", "--bot", "random")
	play := join(room)
	began, up, down := time.Now(), l.toHost.Load(), l.toFriend.Load()
	guest := play()
	perSecond := func(bytes int64) float64 { return float64(bytes) / 1000 / time.Since(began).Seconds() }
	b.ReportMetric(perSecond(l.toHost.Load()-up), "KB/s-up")
	b.ReportMetric(perSecond(l.toFriend.Load()-down), "KB/s-down")
	b.ReportMetric(guest.MeanRollback, "mean-rollback")
	b.ReportMetric(float64(guest.StalledTicks), "own-stalls")
	host := ann.next("summary")
	b.ReportMetric(float64(host.StalledTicks), "host's-stalls")
	if host.Hash != guest.Hash {
		b.Errorf("the host ended with %+v, and the guest with %+v", host.Event, guest)
	}
}

// BenchmarkMemory plays match after match, and logs the tab's memory once a minute.
func BenchmarkMemory(b *testing.B) {
	_, room := host(b, "--stay")
	tab := newFriend(b, noGPU).open(room.Link, chromium.Desktop)
	tab.AwaitEvent("started")
	var samples []float64
	var matches int
	for range *minutes {
		for turn, began := 0, time.Now(); time.Since(began) < time.Minute; turn++ {
			fight(tab, turn)
			if _, over := tab.Next("summary"); over {
				tab.Await("a rematch", func() (started bool) {
					tab.Press("KeyR")
					time.Sleep(time.Second)
					_, started = tab.Next("started")
					return started
				})
				matches++
			}
		}
		samples = append(samples, tabMemory())
	}
	b.Logf("MB after each minute, over %d matches: %.0f", matches, samples)
	b.ReportMetric(slices.Max(samples), "MB-most")
	b.ReportMetric(samples[len(samples)-1]-samples[len(samples)/2], "MB-gained-in-second-half")
}

var privateMemory = regexp.MustCompile(`RssAnon:\s+(\d+) kB`)

// tabMemory returns the megabytes that the largest renderer has to itself, as Chromium's task manager counts them.
func tabMemory() (most float64) {
	for _, process := range must(filepath.Glob("/proc/[0-9]*")) {
		command, _ := os.ReadFile(process + "/cmdline") // it may have ended
		status, _ := os.ReadFile(process + "/status")
		if found := privateMemory.FindSubmatch(status); found != nil && bytes.Contains(command, []byte("--type=renderer")) {
			most = max(most, must(strconv.ParseFloat(string(found[1]), 64))*1024/1e6)
		}
	}
	return most
}
