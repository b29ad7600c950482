package p2p

import (
	"cmp"
	"context"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint/browser"
)

func openEndpoint(_ context.Context, cfg endpoint.Config) (endpoint.Endpoint, error) {
	return browser.Open(cfg)
}

// withDefaults stands in for the LAN, which a page cannot use: it plays through the
// relay that has served it, or else by an internet code. Its links lead back to itself.
func (n Network) withDefaults(hosts bool) Network {
	if n.Pipe != nil {
		return n
	}
	page := browser.Link()
	if n.Relay == "" && !n.Internet && n.Resume == "" {
		n.Relay = browser.Relay()
		n.Internet = hosts && n.Relay == ""
	}
	n.Page, n.Services.NoDHT = cmp.Or(n.Page, page.Page), true
	return n.following(page)
}
