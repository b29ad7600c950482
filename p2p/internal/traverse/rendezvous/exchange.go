package rendezvous

import (
	"cmp"
	"io"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// checkEvery is how often the services are asked for news. They run by
	// themselves, and cannot wake their owner.
	checkEvery = 50 * time.Millisecond
	// maxOutbids is how often one record is numbered anew. Two guests at once must not bid for ever.
	maxOutbids = 3
)

// Exchange races the services for one player. Whichever brings a record first will do.
type Exchange struct {
	keys     *Keys
	services []Service
	random   io.Reader

	request Request
	mine    Record
	outbids int
	theirs  Record
	// heard is the number at which the call in theirs was first heard.
	heard  Number
	status Status
}

// Status sums up the services.
type Status struct {
	// Resolving says that one waits for its name's address.
	Resolving bool
	// Answers says that one is being heard from, ByUDP that one is over UDP, and Stored that one has taken the latest record.
	Answers, ByUDP, Stored bool
	// Searched says that each service has had its chance to give the other player's record, and Tried that one has.
	Searched, Tried bool
	// These are as in the [News] of the first that has any.
	Seen               netip.Addr
	Intercepted        bool
	Unreached, Refusal string
}

// Add takes one more service's news into the sum.
func (s *Status) Add(news News) {
	s.Resolving = s.Resolving || news.Resolving
	s.Answers = s.Answers || news.Answers
	s.ByUDP = s.ByUDP || news.ByUDP
	s.Searched = s.Searched && (news.Searched || news.Refusal != "")
	s.Tried = s.Tried || news.Searched
	s.Intercepted = s.Intercepted || news.Intercepted
	s.Seen = cmp.Or(s.Seen, news.Seen)
	s.Unreached = cmp.Or(s.Unreached, news.Unreached)
	s.Refusal = cmp.Or(s.Refusal, news.Refusal)
}

// NewExchange returns an exchange that is closed.
func NewExchange(keys *Keys, player rollback.Player, services []Service, random io.Reader) *Exchange {
	return &Exchange{keys: keys, services: services, random: random, mine: Record{From: player}}
}

// Open starts looking for the other player's record.
func (e *Exchange) Open() { e.ask(Request{Keys: e.keys, Player: e.mine.From}) }

// Close has the services fall silent.
func (e *Exchange) Close() { e.ask(Request{}) }

func (e *Exchange) ask(request Request) {
	e.request, e.status.Stored = request, false
	for _, service := range e.services {
		service.Ask(request)
	}
}

// Publish replaces this player's record. It fills in From, Number and Heard.
func (e *Exchange) Publish(record Record) {
	if newCall := record.Call != e.mine.Call; newCall && e.mine.From == rollback.Host {
		e.theirs, e.heard = Record{}, 0 // which answered the last
	}
	record.From, record.Number = e.mine.From, e.mine.Number+1
	e.mine, e.outbids = record, 0
	e.post()
}

func (e *Exchange) post() {
	e.mine.Heard = e.heard
	e.ask(Request{Keys: e.keys, Player: e.mine.From, Mine: e.keys.Seal(e.mine, e.random), Number: e.mine.Number})
}

// Check takes the services' news, and reports whether the other player has a newer record.
func (e *Exchange) Check(turn *pace.Turn) (newer bool) {
	turn.WakeBy(turn.Now.Add(checkEvery))
	status := Status{Searched: true}
	for _, service := range e.services {
		news := service.News()
		for _, box := range news.Boxes {
			newer = e.read(box) || newer
		}
		status.Add(news)
		status.Stored = status.Stored || (e.request.Number != 0 && news.Stored == e.request.Number)
	}
	e.status = status
	return newer
}

// read reports whether box holds a newer record of the other player's.
func (e *Exchange) read(box Box) (newer bool) {
	record, genuine := e.keys.Open(box)
	if !genuine || record.From == e.mine.From {
		return false
	}
	answersMine := e.mine.Call != 0 && record.Answers == e.mine.Call
	if !answersMine {
		e.outbid(record.Heard)
	}
	switch {
	case e.mine.From == rollback.Host && !answersMine:
		return false // it is an earlier guest's, or a replay
	case record.Call == e.theirs.Call:
		newer = record.Number > e.theirs.Number
	case record.Number > e.heard:
		newer, e.heard = true, record.Number
	}
	if newer {
		e.theirs = record
	}
	return newer
}

// outbid numbers this side's record past one that the other player holds in its place:
// an earlier guest's, or this program's own from before a crash.
func (e *Exchange) outbid(rival Number) {
	published := e.request.Number != 0
	switch {
	case rival < e.mine.Number || rival >= maxNumber:
	case !published:
		e.mine.Number = rival
	case e.outbids < maxOutbids:
		e.mine.Number = rival + 1
		e.outbids++
		e.post()
	}
}

// Theirs returns the other player's newest record. A host has only one that answers its present call. Its Call is zero until there is one.
func (e *Exchange) Theirs() Record { return e.theirs }

// Status returns how the services stood at the last Check.
func (e *Exchange) Status() Status { return e.status }
