package doctor

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/channels"
	"github.com/backtrack-game/backtrack/p2p/internal/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// servicePatience is twice what a poor DHT takes over a search.
const servicePatience = 6 * time.Second

// onlyNamed turns off the services that the user did not name.
func onlyNamed(services p2p.Services) p2p.Services {
	services.NoDHT = services.NoDHT || len(services.DHT) == 0
	services.NoMailbox = services.NoMailbox || services.Mailbox == ""
	return services
}

// tryServices has each look for a game that does not exist. It publishes nothing.
func tryServices(ctx context.Context, services p2p.Services, socket *udp.Socket) (tried Services) {
	set := channels.Open(channels.Config(services), socket)
	defer set.Close()
	var key invite.RendezvousKey
	secure.Fill(rand.Reader, key[:])
	request := rendezvous.Request{Keys: rendezvous.NewKeys(key)}

	ctx, cancel := context.WithTimeout(ctx, servicePatience)
	defer cancel()
	var both sync.WaitGroup
	both.Go(func() { tried.DHT = search(ctx, set.DHT, request) })
	both.Go(func() { tried.Mailbox = search(ctx, set.Mailbox, request) })
	both.Wait()
	return tried
}

func search(ctx context.Context, channel channels.Channel, request rendezvous.Request) Outcome {
	if channel == nil {
		return Untested
	}
	for channel.Ask(request); !channel.News().Searched; {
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
		r.fault(p2p.NoRendezvous, "the DHT cannot be searched from the nodes that were named; check their addresses, or whether this network blocks BitTorrent")
	}
	if mailboxNamed && tried.Mailbox == Fails {
		r.fault(p2p.NoRendezvous, "no answer from the mailbox server at %s; check its address", cfg.Services.Mailbox)
	}
	outcomes := []Outcome{tried.DHT, tried.Mailbox}
	neitherWorks := slices.Contains(outcomes, Fails) && !slices.Contains(outcomes, Works)
	nothingNamed := !dhtNamed && !mailboxNamed && cfg.Relay == "" && len(cfg.STUN) == 0
	if neitherWorks && nothingNamed {
		r.fault(p2p.NoRendezvous, "neither the DHT nor the mailbox server answers, so internet codes will not work here; use the long invite, or a relay")
	}
}
