package daemon

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAKeyFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	for _, content := range []string{"pw", "pw\n", "\ufeffpw \r\n", "\xff\xfep\x00w\x00\r\x00\n\x00"} {
		path := filepath.Join(t.TempDir(), "key")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if key, err := (&options{keyFile: path}).readKey(); key != "pw" || err != nil {
			t.Errorf("%q: %q, %v", content, key, err)
		}
	}
}

func TestTheLineForPlayersPrefersAnAddressThatTheInternetReaches(t *testing.T) {
	var addrs []netip.AddrPort
	for _, addr := range []string{"100.64.0.9:7", "10.0.0.1:7", "[2001:db8::1]:7", "203.0.113.1:7", "100.64.0.10:7"} {
		addrs = append(addrs, netip.MustParseAddrPort(addr))
	}
	if line := publicName(addrs, ""); line != "203.0.113.1:7" {
		t.Error(line)
	}
}

func FuzzAKeyFileGivesOneLineOrAnError(f *testing.F) {
	f.Add([]byte("pw\n"))
	f.Add([]byte("\xff\xfep\x00w\x00\r\x00\n\x00"))
	path := filepath.Join(f.TempDir(), "key")
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		key, err := (&options{keyFile: path}).readKey()
		if err != nil {
			return
		}
		// An empty key would open the relay to all, and nobody could type any of the others.
		if key == "" || len(key) > maxKeyBytes || key != strings.TrimSpace(key) || strings.ContainsAny(key, "\r\n\x00") {
			t.Errorf("the key is %q", key)
		}
	})
}
