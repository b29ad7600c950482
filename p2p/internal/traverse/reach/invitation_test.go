package reach

import (
	"bytes"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/invite"
)

// holds says what an invite tells of where its room is.
func holds(t *testing.T, text string) string {
	t.Helper()
	if text == "" {
		return "-"
	}
	to, err := invite.Parse(text)
	switch {
	case err != nil:
		t.Fatal(err)
	case len(to.Addrs) > 0:
		return fmt.Sprint(to.Addrs, to.STUN)
	case strings.Contains(text, "@"):
		return strings.TrimPrefix(text, to.Code.String())
	}
	return "code"
}

func TestOnlyTheInvitesByAddressHoldOne(t *testing.T) {
	extra, err := invite.NewExtra(bytes.NewReader([]byte{1, 2, 3}))
	if err != nil {
		t.Fatal(err)
	}
	const long = "[203.0.113.1:7847 192.168.1.10:7847] [198.51.100.1:1]"
	for _, c := range []struct {
		cfg   Config
		local string
		want  [4]string // to join and to watch; then the same by address
	}{
		{Config{}, "192.168.1.10:7847", [4]string{"code", "code", "@192.168.1.10", "@192.168.1.10"}},
		{Config{}, "192.168.1.10:9000", [4]string{"@:9000", "@:9000", "@192.168.1.10:9000", "@192.168.1.10:9000"}},
		{Config{}, "127.0.0.1:7848", [4]string{"code", "code", "-", "-"}},
		{Config{}, "127.0.0.1:9000", [4]string{"@127.0.0.1:9000", "@127.0.0.1:9000", "-", "-"}},
		{Config{HasRelay: true, RelayName: "relay.example"}, "192.168.1.10:1", [4]string{"@relay.example", "@relay.example", "-", "-"}},
		{Config{Internet: true, Extra: extra}, "192.168.1.10:7847", [4]string{"code", "code", long, "[203.0.113.1:7847] []"}},
		// In these no code can lead the friend to the host.
		{Config{Internet: true}, "192.168.1.10:7847", [4]string{long, "code", long, "[203.0.113.1:7847] []"}},
		{Config{}, "[2001:db8::1]:7847", [4]string{"@[2001:db8::1]:7847", "code", "@[2001:db8::1]:7847", "@[2001:db8::1]:7847"}},
	} {
		c.cfg.Keys, c.cfg.Local = keys, []netip.AddrPort{netip.MustParseAddrPort(c.local)}
		r := &Reach{cfg: c.cfg}
		r.found = addresses{list: []netip.AddrPort{netip.AddrPortFrom(public, 7847), private}, public: true, servers: servers[:1]}
		r.invite(servers[0])
		v := r.invitation
		if got := [4]string{holds(t, v.Join), holds(t, v.Watch), holds(t, v.JoinByAddress), holds(t, v.WatchByAddress)}; got != c.want {
			t.Errorf("at %s, with Internet %v: got %q, want %q", c.local, c.cfg.Internet, got, c.want)
		}
	}
}
