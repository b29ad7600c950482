//go:build browser

package browser

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/tools/internal/labcert"
	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

// This file is the two machines that run.sh makes: the host's, where the tests run, and the friend's.

const (
	hostAddress   = "192.168.77.1"
	friendAddress = "192.168.77.2"
	site          = "../../../dist/web"
	built         = "../../../.cache/browser"
)

var onFriendsMachine = []string{"ip", "netns", "exec", "friend"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A friend has a browser of their own.
type friend struct {
	*chromium.Browser
	tb        testing.TB
	downloads string
}

func newFriend(tb testing.TB, flags []string) *friend {
	f := &friend{tb: tb, downloads: tb.TempDir()}
	profile := filepath.Join("/run", rand.Text()) // which goes with the namespace, since its helpers may outlive the browser
	f.Browser = chromium.Start(chromium.Options{Profile: profile, Within: onFriendsMachine, Flags: flags, Fatalf: tb.Fatalf})
	tb.Cleanup(f.Close)
	return f
}

// open opens a page in a new tab. The test fails if the tab's console shows an error, such as a breach of the policy.
func (f *friend) open(url string, screen chromium.Screen, scripts ...string) *chromium.Tab {
	tab := f.NewTab(screen, scripts...)
	tab.Call("Page.setDownloadBehavior", chromium.Params{"behavior": "allow", "downloadPath": f.downloads})
	tab.Open(url)
	f.tb.Cleanup(func() {
		_, problems := tab.Log()
		for _, problem := range problems {
			if ofPlainHTTP := strings.Contains(problem, "Cross-Origin-Opener-Policy"); !ofPlainHTTP {
				f.tb.Errorf("the console has an error: %s", problem)
			}
		}
	})
	return tab
}

// downloaded waits for a whole file with some extension, and returns its path.
func (f *friend) downloaded(tab *chromium.Tab, extension string) string {
	var paths []string
	tab.Await("a download", func() bool {
		paths = must(filepath.Glob(filepath.Join(f.downloads, "*"+extension)))
		return len(paths) > 0 && must(os.Stat(paths[0])).Size() > 0
	})
	return paths[0]
}

// staticHost serves files with no headers of ours, from a folder below its top, and returns their address.
func staticHost(tb testing.TB, files fs.FS) string {
	server := httptest.NewUnstartedServer(http.StripPrefix("/games/duel", http.FileServerFS(files)))
	_ = server.Listener.Close() // it was on loopback, and has had no caller
	server.Listener = must(net.Listen("tcp", hostAddress+":0"))
	server.Start()
	tb.Cleanup(server.Close)
	return server.URL + "/games/duel/"
}

// A program is the native game, running.
type program struct {
	tb     testing.TB
	events chan event
}

// An event is one of `backtrack --json`.
type event struct {
	chromium.Event
	Code, Invite, Link, Replay string
	WatchLink                  string `json:"watch_link"`
}

func command(ctx context.Context, tb testing.TB, within []string, args ...string) *exec.Cmd {
	line := slices.Concat(within, []string{filepath.Join(built, args[0])}, args[1:])
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Env = []string{"HOME=" + tb.TempDir(), "PATH=" + os.Getenv("PATH")}
	return cmd
}

// start runs a program until it ends or the test does.
func start(tb testing.TB, within []string, args ...string) *program {
	const maxEvents = 1000
	cmd, p := command(tb.Context(), tb, within, args...), &program{tb, make(chan event, maxEvents)}
	var words strings.Builder
	cmd.Stderr = &words
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	go func() {
		defer close(p.events)
		for lines.Scan() {
			if e := (event{}); json.Unmarshal(lines.Bytes(), &e) == nil {
				p.events <- e
			}
		}
	}()
	tb.Cleanup(func() {
		if err := cmd.Wait(); tb.Failed() {
			tb.Logf("%s ended with %v, and said:\n%s", args, err, words.String())
		}
	})
	return p
}

// host starts a bot that serves the page, and returns it with its links.
func host(tb testing.TB, flags ...string) (*program, event) {
	p := start(tb, nil, append([]string{"backtrack", "host", "--browser", "--headless", "--json", "--name", "Ann"}, flags...)...)
	return p, p.next("hosting")
}

// next passes over events until one has this name.
func (p *program) next(name string) event {
	p.tb.Helper()
	for timeout := time.After(2 * time.Minute); ; {
		select {
		case e, open := <-p.events:
			if !open {
				p.tb.Fatalf("the program ended with no event %q", name)
			}
			if e.Event.Event == name {
				return e
			}
		case <-timeout:
			p.tb.Fatalf("the program has had no event %q", name)
		}
	}
}

// shoot keeps a picture of the tab, for people to look at.
func shoot(tb testing.TB, tab *chromium.Tab, name string) {
	path := filepath.Join(built, "screens", strings.ReplaceAll(tb.Name(), "/", "-")+"-"+name+".png")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, tab.Screenshot(), 0o644)); err != nil {
		tb.Error(err)
	}
}

// relayPage starts a relay with HTTPS, and returns the address of its page.
func relayPage(t *testing.T) string {
	cert, key := filepath.Join(t.TempDir(), "cert"), filepath.Join(t.TempDir(), "key")
	must(labcert.Write(cert, key, "relay.test"))
	start(t, nil, "backtrack-relay", "--tls-cert", cert, "--tls-key", key)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", hostAddress+":443"); err == nil {
			_ = conn.Close() // nothing was written
			break
		}
	}
	return "https://" + hostAddress + "/"
}
