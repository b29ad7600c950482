//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

// This file is the browsers, and the static host that they get the page from.

// oneBrowserScenario is held by each in turn, since starting a browser takes both of two cores.
var oneBrowserScenario sync.Mutex

// addSite starts a static host with the files that run.sh has put beside the lab, and returns its address.
func (w *world) addSite() string {
	lab, err := os.Executable()
	if err != nil {
		w.failf("%v", err)
	}
	m := w.addPublic("the static host")
	m.start(python, "-m", "http.server", "80", "--directory", filepath.Join(filepath.Dir(lab), "site"))
	m.waitForTCPPort(80)
	return fmt.Sprintf("http://%s/", m.ip())
}

// open opens a page in a new Chromium.
func (m *machine) open(url string) *chromium.Tab {
	browser := chromium.Start(chromium.Options{
		Profile: m.file("chromium"), Within: m.within(nil), Fatalf: m.world.failf,
		Flags: []string{"disable-gpu", "disable-3d-apis"},
	})
	m.world.browsers = append(m.world.browsers, browser)
	tab := browser.NewTab(chromium.Small)
	tab.Open(url)
	return tab
}

// firefoxSettings have it print the page's console, and ask nothing of a new user.
const firefoxSettings = `
user_pref("devtools.console.stdout.content", true);
user_pref("webgl.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("termsofuse.bypassNotification", true);
user_pref("browser.aboutwelcome.enabled", false);
`

// openInFirefox returns a process whose events are the page's.
func (m *machine) openInFirefox(url string) *process {
	if err := os.Mkdir(m.file("firefox"), 0o700); err != nil {
		m.world.failf("%v", err)
	}
	m.write("firefox/user.js", firefoxSettings)
	// As the first process of its own namespace, it takes its helpers with it.
	return m.start("unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "env", "HOME="+m.file("firefox"),
		"firefox-esr", "--headless", "--window-size", "640,360", "--profile", m.file("firefox"), url)
}

// fromFirefox returns what a page has logged, if line is that, and otherwise line.
func fromFirefox(line []byte) []byte {
	if quoted, logged := strings.CutPrefix(strings.TrimSpace(string(line)), "console.log: "); logged {
		text, _ := strconv.Unquote(quoted) // any other value is no event
		return []byte(text)
	}
	return line
}
