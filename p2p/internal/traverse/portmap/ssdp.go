package portmap

import (
	"bufio"
	"bytes"
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"
)

// goupnp's own search waits out its whole timeout, sends on every interface and
// logs what it cannot parse. This one asks one LAN, and listens only to its router.

const (
	// searchEvery repeats a search, which is a datagram and may be lost.
	searchEvery = 500 * time.Millisecond
	// maxAnswer is more than an answer that fits one Ethernet frame.
	maxAnswer = 2048
)

// searchTargets are asked for together, since some routers answer to only one.
// Later versions of the device answer to its first.
var searchTargets = append([]string{"urn:schemas-upnp-org:device:InternetGatewayDevice:1", "upnp:rootdevice"}, connectionKinds[1:]...)

func searchRequest(target string) []byte {
	return []byte("M-SEARCH * HTTP/1.1\r\n" +
		"HOST: " + ssdpGroup.String() + "\r\n" +
		"MAN: \"ssdp:discover\"\r\n" +
		"MX: 1\r\n" +
		"ST: " + target + "\r\n\r\n")
}

// search returns where the router describes itself, or nil if ctx ends first. It
// passes over the places that have been tried: a router may be several devices.
func (r router) search(ctx context.Context, tried ...string) *url.URL {
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(r.socket.Addr(), 0)))
	if err != nil {
		return nil
	}
	// Every failure of this socket is the same as loss, and ctx bounds the wait.
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	answer := make([]byte, maxAnswer)
	for ctx.Err() == nil {
		for _, to := range r.searchAt {
			for _, target := range searchTargets {
				_, _ = conn.WriteToUDPAddrPort(searchRequest(target), to)
			}
		}
		again := time.Now().Add(searchEvery)
		_ = conn.SetReadDeadline(again)
		for ctx.Err() == nil && time.Now().Before(again) {
			n, from, err := conn.ReadFromUDPAddrPort(answer)
			if err != nil || from.Addr() != r.ip {
				continue
			}
			if location := parseAnswer(answer[:n]); location != nil && !slices.Contains(tried, location.String()) {
				return location
			}
		}
	}
	return nil
}

// parseAnswer returns the location in an answer to a search, or nil.
func parseAnswer(data []byte) *url.URL {
	answer, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(data)), nil)
	if err != nil || answer.StatusCode != http.StatusOK {
		return nil
	}
	location, err := answer.Location()
	if err != nil || location.Scheme != "http" {
		return nil
	}
	return location
}
