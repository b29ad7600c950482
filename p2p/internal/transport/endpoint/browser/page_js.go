package browser

import (
	"fmt"
	"iter"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall/js"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// This file is what the page's own address tells.

func location() *url.URL {
	if location := js.Global().Get("location"); location.Truthy() { // Node has none
		if address, err := url.Parse(location.Get("href").String()); err == nil {
			return address
		}
	}
	return &url.URL{}
}

func online() bool {
	navigator := js.Global().Get("navigator")
	return !navigator.Truthy() || !navigator.Get("onLine").Equal(js.ValueOf(false))
}

// Link returns the page's address, and the services that its fragment names. It leaves
// out the query, where a chat program puts a tag that follows its user and may be too long for a link.
func Link() invite.Link {
	address := location()
	address.RawQuery = ""
	return invite.ReadLink(address.String())
}

// Relay returns the HOST or HOST:PORT of the relay that has served the page, if one has. Its answer has a header that says so.
func Relay() string {
	for navigation := range each(js.Global().Get("performance").Call("getEntriesByType", "navigation")) {
		for timing := range each(navigation.Get("serverTiming")) {
			if timing.Get("name").String() == websock.RelayTiming {
				host, port := location().Hostname(), timing.Get("description").String()
				return strings.TrimSuffix(net.JoinHostPort(host, port), fmt.Sprint(":", invite.DefaultPort))
			}
		}
	}
	return ""
}

func each(list js.Value) iter.Seq[js.Value] {
	return func(yield func(js.Value) bool) {
		for i := 0; list.Truthy() && i < list.Length(); i++ {
			if !yield(list.Index(i)) {
				return
			}
		}
	}
}

// mayBeProgram returns the address that follows an invite's @, unless that is a name or is known to be a separate relay's.
func mayBeProgram(relay string) netip.AddrPort {
	host, port, _ := invite.SplitServer(relay, invite.DefaultPort) // which leaves no host
	ip, err := netip.ParseAddr(host)
	if err != nil || servedByRelay(host) {
		return netip.AddrPort{}
	}
	return netip.AddrPortFrom(ip, port)
}

func servedByRelay(host string) bool {
	return Relay() != "" && strings.EqualFold(host, location().Hostname())
}

// webSocketOf returns where a relay takes WebSockets: beside the page if it has served that, and otherwise at port 443.
func webSocketOf(relay string) string {
	page := location()
	at := url.URL{Scheme: "wss", Host: page.Host, Path: websock.Path}
	switch host, _, _ := invite.SplitServer(relay, invite.DefaultPort); { // stunServers has passed it
	case page.Scheme == "http" && page.Host == mayBeProgram(relay).String():
		at.Scheme = "ws"
	case !servedByRelay(host):
		at.Host = net.JoinHostPort(host, strconv.Itoa(websock.Port))
	}
	return at.String()
}
