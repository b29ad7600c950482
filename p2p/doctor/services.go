package doctor

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// servicePatience is twice what a DHT with most of its nodes silent takes to give a token.
const servicePatience = 6 * time.Second

// onlyNamed turns off the services that the user did not name.
func onlyNamed(chosen p2p.Services) p2p.Services {
	chosen.NoDHT = chosen.NoDHT || len(chosen.DHT) == 0
	chosen.NoMailbox = chosen.NoMailbox || len(services.Config(chosen).Mailboxes()) == 0
	return chosen
}

// triedServices is the last news of each service that was tried.
type triedServices struct {
	chosen    services.Config
	dht       []rendezvous.News
	mailboxes []rendezvous.News
}

// tryServices has each look for a game that does not exist. It publishes nothing.
func tryServices(ctx context.Context, chosen p2p.Services, socket *udp.Socket) triedServices {
	tried := triedServices{chosen: services.Config(chosen)}
	set := services.Open(tried.chosen, socket)
	defer set.Close()
	var key roomkey.Rendezvous
	secure.Fill(rand.Reader, key[:])
	request := rendezvous.Request{Keys: rendezvous.NewKeys(key)}

	news := make([]rendezvous.News, len(set))
	var all sync.WaitGroup
	for i, service := range set {
		all.Go(func() { news[i] = try(ctx, service, request) })
	}
	all.Wait()
	if tried.mailboxes = news; !chosen.NoDHT {
		tried.dht, tried.mailboxes = news[:1], news[1:]
	}
	return tried
}

func try(ctx context.Context, service rendezvous.Service, request rendezvous.Request) rendezvous.News {
	service.Ask(request)
	for began := time.Now(); ; time.Sleep(pollEvery) {
		news := service.News()
		if news.Resolving {
			began = time.Now()
		}
		if news.Answers || news.Refusal != "" || ctx.Err() != nil || time.Since(began) > servicePatience {
			return news
		}
	}
}

func sum(tried ...rendezvous.News) (status rendezvous.Status) {
	for _, news := range tried {
		status.Add(news)
	}
	return status
}

func (t triedServices) all() rendezvous.Status { return sum(slices.Concat(t.dht, t.mailboxes)...) }

// outcome is Works if any of a kind of service does.
func outcome(tried []rendezvous.News) (_ Outcome, unreached string) {
	switch status := sum(tried...); {
	case len(tried) == 0:
		return Untested, ""
	case status.Answers:
		return Works, ""
	case status.Refusal != "":
		return Fails, "it says " + plain.Quote(status.Refusal)
	default:
		return Fails, status.Unreached
	}
}

// judgeNamed finds fault with each service that the user named, though another may do.
func (t triedServices) judgeNamed(r *Report) {
	judge := func(news rendezvous.News, name string) {
		if !news.Answers {
			failure := diagnosis.Services{Fail: true, Unreached: news.Unreached, Refusal: news.Refusal}
			r.diagnose(diagnosis.Evidence{Step: diagnosis.AskingService, Server: name, Services: failure})
		}
	}
	if len(t.dht) > 0 && len(t.chosen.DHT) > 0 {
		judge(t.dht[0], "the DHT at "+strings.Join(t.chosen.DHT, " or "))
	}
	if named := t.chosen.Mailboxes(); len(named) == len(t.mailboxes) {
		for i, url := range named {
			judge(t.mailboxes[i], "the mailbox server at "+url)
		}
	}
}
