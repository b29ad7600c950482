package doctor

import (
	"encoding/json"
	"errors"
	"net/netip"
	"strings"
	"testing"
)

func TestAReportWithoutAddressesKeepsThePortsAndTheFindings(t *testing.T) {
	seen := []netip.AddrPort{netip.MustParseAddrPort("203.0.113.7:4000"), netip.MustParseAddrPort("[2001:db8::7]:5000")}
	for words, mapping := range map[string]Mapping{
		"works: UPnP granted hidden:4000": {Outcome: Works, Protocol: "UPnP", Public: seen[0], Seen: true},
		"there may be a second NAT":       {Outcome: Works, Protocol: "UPnP", Public: netip.MustParseAddrPort("192.168.0.7:4000")},
		"read udp hidden:1":               {Outcome: Fails, Message: "read udp 192.168.0.7:1"},
	} {
		report := Report{Public: seen, STUN: []STUN{{Name: "stun", Saw: seen}}, Mapping: mapping}.WithoutAddresses()
		var said strings.Builder
		if err := errors.Join(report.WriteText(&said), json.NewEncoder(&said).Encode(report)); err != nil {
			t.Fatal(err)
		}
		for text, wanted := range map[string]bool{words: true, "hidden:5000": true, "203.0": false, "db8": false, "192.168": false} {
			if strings.Contains(said.String(), text) != wanted {
				t.Errorf("%q should be there: %v\n%s", text, wanted, &said)
			}
		}
	}
}
