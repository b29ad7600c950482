package datagram

import (
	"net/netip"
	"strings"
	"testing"
)

func TestOnlyWhatTheInternetCarriesIsPublic(t *testing.T) {
	for want, list := range map[bool]string{
		true:  "203.0.113.1 198.18.0.1 100.63.255.255 100.128.0.0 2001:db8::1",
		false: "127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 100.127.255.255 169.254.169.254 224.0.0.1 255.255.255.255 0.1.2.3 192.0.0.2 ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1",
	} {
		for text := range strings.FieldsSeq(list) {
			if IsPublic(netip.MustParseAddr(text)) != want {
				t.Errorf("%s: want %v", text, want)
			}
		}
	}
}
