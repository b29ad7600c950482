package doctor

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// servicePatience is twice what a poor DHT takes over a search.
const servicePatience = 6 * time.Second

// onlyNamed turns off the services that the user did not name.
func onlyNamed(chosen p2p.Services) p2p.Services {
	chosen.NoDHT = chosen.NoDHT || len(chosen.DHT) == 0
	chosen.NoMailbox = chosen.NoMailbox || chosen.Mailbox == ""
	return chosen
}

// tryServices has each look for a game that does not exist. It publishes nothing.
func tryServices(ctx context.Context, chosen p2p.Services, socket *udp.Socket) (tried Services, unreached ServicesUnreached) {
	set := services.Open(services.Config(chosen), socket)
	defer set.Close()
	var key roomkey.Rendezvous
	secure.Fill(rand.Reader, key[:])
	request := rendezvous.Request{Keys: rendezvous.NewKeys(key)}

	ctx, cancel := context.WithTimeout(ctx, servicePatience)
	defer cancel()
	var both sync.WaitGroup
	both.Go(func() { tried.DHT, unreached.DHT = try(ctx, socket, set.DHT, dhtNodes(chosen), request) })
	both.Go(func() {
		tried.Mailbox, unreached.Mailbox = try(ctx, socket, set.Mailbox, mailboxServers(chosen), request)
	})
	both.Wait()
	return tried, unreached
}

// dhtNodes returns the hosts that a search starts from.
func dhtNodes(chosen p2p.Services) (nodes []server) {
	names := chosen.DHT
	if len(names) == 0 {
		names = services.DefaultDHT()
	}
	for _, name := range names {
		host, _, _ := invite.SplitServer(name, invite.DefaultPort) // Run has checked it, and any port will do
		nodes = append(nodes, server{host: host})
	}
	return nodes
}

// mailboxServers returns the one host of the mailbox.
func mailboxServers(chosen p2p.Services) []server {
	address, _ := url.Parse(cmp.Or(chosen.Mailbox, services.DefaultMailbox)) // Run has checked it
	return []server{{host: address.Hostname()}}
}

// try searches a service. A service does not say why it is silent, so its hosts are looked up meanwhile.
func try(ctx context.Context, socket *udp.Socket, service services.Service, hosts []server, request rendezvous.Request) (_ Outcome, unreached string) {
	if service == nil {
		return Untested, ""
	}
	ctx, stopLookups := context.WithCancel(ctx)
	var lookups sync.WaitGroup
	lookups.Go(func() { resolve(ctx, socket, hosts) })
	outcome := search(ctx, service, request)
	stopLookups()
	lookups.Wait()

	hasAddress := slices.ContainsFunc(hosts, func(s server) bool { return s.err == nil })
	if outcome == Works || hasAddress {
		return outcome, ""
	}
	return outcome, hosts[0].unreached()
}

func search(ctx context.Context, service services.Service, request rendezvous.Request) Outcome {
	for service.Ask(request); !service.News().Searched; {
		select {
		case <-ctx.Done():
			return Fails
		case <-time.After(pollEvery):
		}
	}
	return Works
}

// judgeServices finds fault with a service that the user named, and with the
// usual ones only if neither works and the player has nothing else in mind.
func (r *Report) judgeServices(cfg Config, tried Services) {
	r.Services = tried
	dhtNamed, mailboxNamed := len(cfg.Services.DHT) > 0, cfg.Services.Mailbox != ""
	if dhtNamed && tried.DHT == Fails {
		r.serviceFault(r.ServicesUnreached.DHT,
			"the DHT cannot be searched from the nodes that were named; check their addresses, or whether this network blocks BitTorrent")
	}
	if mailboxNamed && tried.Mailbox == Fails {
		r.serviceFault(r.ServicesUnreached.Mailbox, "no answer from the mailbox server at "+cfg.Services.Mailbox+"; check its address")
	}
	outcomes := []Outcome{tried.DHT, tried.Mailbox}
	neitherWorks := slices.Contains(outcomes, Fails) && !slices.Contains(outcomes, Works)
	nothingNamed := !dhtNamed && !mailboxNamed && cfg.Relay == "" && len(cfg.STUN) == 0
	if neitherWorks && nothingNamed {
		r.fault(p2p.NoRendezvous, "neither the DHT nor the mailbox server answers, so internet codes will not work here; use the long invite, or a relay")
	}
}

// serviceFault blames a named service's lack of an address, or else its silence.
func (r *Report) serviceFault(unreached, silence string) {
	if unreached != "" {
		r.fault(p2p.NoRendezvous, "%s; check the address and your connection", unreached)
	} else {
		r.fault(p2p.NoRendezvous, "%s", silence)
	}
}
