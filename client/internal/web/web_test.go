package web

import (
	"os"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/page"
)

func TestABrowsersKeysAreInTheSamePlacesAsAWindows(t *testing.T) {
	for code, want := range map[string]string{
		"KeyA": "A", "KeyZ": "Z", "Digit0": "0", "Quote": "Apostrophe", "Slash": "Slash", "F12": "F12", "ArrowUp": "Up",
		"NumpadEnter": "KeypadEnter", "NumpadDecimal": "KeypadPeriod", "ShiftLeft": "LeftShift", "MetaRight": "RightSuper",
	} {
		if got := keyCodes[code].String(); got != want {
			t.Errorf("%s is %s, want %s", code, got, want)
		}
	}
}

func TestThePageHasTheServersPolicyForWhenAStaticHostSendsNone(t *testing.T) {
	html, err := os.ReadFile("page/index.html")
	if want := `http-equiv="Content-Security-Policy" content="` + page.Policy + `"`; err != nil || !strings.Contains(string(html), want) {
		t.Errorf("index.html lacks %s (%v)", want, err)
	}
}
